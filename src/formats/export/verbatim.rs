//! Copying games byte for byte, such that games which were not neighbours do not run together.

use std::io::{self, Write};

use crate::chess::notation::Language;
use crate::finding::Span;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{
    BYTE_ORDER_MARK, Closing, Cursor, LeadingText, MAX_DOUBTFUL_COMMENT_BYTES, has_blank_line, hidden_lines,
    is_line_end, line_ending,
};

/// What must be known of a game, beside its text, to copy it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Provenance {
    pub source: u32,
    pub start: u64,
    pub end: u64,
    pub finish: Finish,
    /// Its source starts with a byte-order mark. Windows programs need the mark to know UTF-8, so
    /// it goes to the start of the output, and only there.
    pub is_marked: bool,
    /// Its text is not the source's.
    pub is_rewritten: bool,
}

impl Provenance {
    pub fn to_bytes(self) -> [u8; 24] {
        let rest = u64::from(self.source) << 32 | (self.finish as u64) << 8 | u64::from(self.is_marked);
        let words = [self.start, self.end, rest].map(u64::to_le_bytes);
        std::array::from_fn(|index| words[index / 8][index % 8])
    }

    pub fn from_bytes(bytes: &[u8; 24]) -> Self {
        let [start, end, rest] = std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        let finish = Finish::ALL[(rest >> 8 & 0xff) as usize % Finish::ALL.len()];
        Self { source: (rest >> 32) as u32, start, end, finish, is_marked: rest & 1 == 1, is_rewritten: false }
    }
}

/// How firmly a game's text ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finish {
    Closed,
    /// It has no result, so anything but a tag would continue it.
    OpenMoves,
    /// It has only tags, so even a tag would continue it, unless its name is a repeat.
    OpenTags,
    /// It ends inside a variation, which only a tag can close.
    OpenVariation,
    /// It ends inside a comment, which a tag closes unless a `}` is the next brace.
    OpenComment,
    /// It is a line among lines that are each a game.
    Line,
}

impl Finish {
    const ALL: [Self; 6] =
        [Self::Closed, Self::OpenMoves, Self::OpenTags, Self::OpenVariation, Self::OpenComment, Self::Line];

    pub fn of(game: &GameView<'_>) -> Self {
        let has_only_tags = || {
            let movetext = game.header.tags.last().map(|last| Span::new(last.span.end, game.span.end));
            movetext.is_some_and(|movetext| {
                hidden_lines(game.text, movetext).all(|line| b"%;".contains(&game.text[line.start]))
            })
        };
        match game.closing {
            Closing::Marker(..) | Closing::CutOff(_) => Self::Closed,
            Closing::UnclosedComment(_) => Self::OpenComment,
            Closing::UnclosedVariation => Self::OpenVariation,
            Closing::Missing if !game.is_game() && last_brace(game.span.of(game.text)) == Some(b'{') => {
                Self::OpenComment
            }
            Closing::Missing if !game.is_game() => Self::Closed,
            Closing::Missing if has_only_tags() => Self::OpenTags,
            Closing::Missing => Self::OpenMoves,
        }
    }
}

fn last_brace(text: &[u8]) -> Option<u8> {
    memchr::memrchr2(b'{', b'}', text).map(|at| text[at])
}

/// What was written last, as far as it bears on what may follow.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Joiner {
    tail: Option<LastWritten>,
    /// For so many more bytes, a `}` as the next brace would close a comment that an earlier game left open.
    open_comment_reach: usize,
}

#[derive(Debug, Clone, Copy)]
struct LastWritten {
    provenance: Provenance,
    newline: &'static [u8],
    /// How many more make a blank line.
    newlines_lacking: usize,
    opening: u64,
}

/// The first eight bytes of the first word, such as `[Event`.
fn opening(text: &[u8]) -> u64 {
    text.iter()
        .take(8)
        .take_while(|byte| !byte.is_ascii_whitespace())
        .fold(0, |word, &byte| word << 8 | u64::from(byte))
}

impl Joiner {
    /// Writes one game, after whatever must part it from the last.
    pub fn write(&mut self, out: &mut impl Write, text: &[u8], provenance: Provenance) -> io::Result<()> {
        let text = if provenance.start == 0 { text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text) } else { text };
        let gap = Cursor::new(text, text.len()).gap();
        let wanted = if provenance.finish == Finish::Line { 1 } else { 2 };
        let newlines_lacking =
            if has_blank_line(gap) { 0 } else { wanted - usize::from(gap.iter().any(|&byte| is_line_end(byte))) };
        let newline =
            if newlines_lacking == 0 && provenance.finish == Finish::Closed { b"\n" } else { line_ending(text) };
        let after = Self {
            tail: Some(LastWritten { provenance, newline, newlines_lacking, opening: opening(text) }),
            open_comment_reach: if provenance.finish == Finish::OpenComment { MAX_DOUBTFUL_COMMENT_BYTES } else { 0 },
        };
        // Whoever rewrote a game has seen the one before it, unless that came in another batch.
        self.join(out, text, Provenance { is_rewritten: false, ..provenance }, after)
    }

    pub fn write_all(&mut self, out: &mut impl Write, games: &Excerpts) -> io::Result<()> {
        games.first.map_or(Ok(()), |first| self.join(out, &games.bytes, first, games.joiner))
    }

    /// Says that the last game's text was continued by so many bytes.
    pub fn note_continuation(&mut self, bytes: u64) {
        if let Some(tail) = &mut self.tail {
            tail.provenance.end += bytes;
            (tail.provenance.finish, tail.newlines_lacking) = (Finish::Closed, 2);
        }
    }

    /// Writes text that starts with the game `first`, and by itself would leave a joiner as `after`.
    fn join(&mut self, out: &mut impl Write, mut text: &[u8], first: Provenance, mut after: Self) -> io::Result<()> {
        match self.tail {
            None => out.write_all(if first.is_marked { BYTE_ORDER_MARK } else { b"" })?,
            Some(tail) => {
                let first_brace = memchr::memchr2(b'{', b'}', &text[..text.len().min(self.open_comment_reach)]);
                let would_close = first_brace.is_some_and(|at| text[at] == b'}');
                if would_close || !tail.runs_on_into(first) {
                    (0..tail.newlines_lacking).try_for_each(|_| out.write_all(tail.newline))?;
                    if would_close {
                        out.write_all(&[b"% {", tail.newline, tail.newline].concat())?;
                    }
                    text = tail.close(out, text, &mut after)?;
                }
                if first_brace.is_none() {
                    let left = self.open_comment_reach.saturating_sub(text.len());
                    after.open_comment_reach = after.open_comment_reach.max(left);
                }
            }
        }
        *self = after;
        out.write_all(text)
    }
}

impl LastWritten {
    /// Whether the two may stand together as they did in their source.
    fn runs_on_into(self, next: Provenance) -> bool {
        let is_firm = self.provenance.finish == Finish::Closed && self.newlines_lacking < 2;
        (self.provenance.source, self.provenance.end) == (next.source, next.start) && (is_firm || !next.is_rewritten)
    }

    /// Writes what keeps `next` from being read as part of the last game. Returns the rest of `next`.
    fn close<'t>(self, out: &mut impl Write, next: &'t [u8], after: &mut Joiner) -> io::Result<&'t [u8]> {
        if matches!(self.provenance.finish, Finish::Closed | Finish::Line) {
            return Ok(next);
        }
        let leading_text = LeadingText::read(&mut Cursor::new(next, 0), &Language::ENGLISH);
        let (before, game) = next.split_at(leading_text.span.end);
        let (is_tagged, is_bare) = (game.starts_with(b"["), before.trim_ascii().is_empty());
        let line = |text: &[u8]| [text, self.newline].concat();
        match self.provenance.finish {
            Finish::OpenTags if is_tagged && is_bare && opening(next) == self.opening => Ok(next),
            Finish::OpenTags => out.write_all(&line(&line(b"*"))).map(|()| next),
            _ if is_tagged && is_bare => Ok(next),
            Finish::Closed | Finish::Line | Finish::OpenMoves => out.write_all(&line(&line(b"*"))).map(|()| next),
            Finish::OpenVariation | Finish::OpenComment => {
                // Only a tag will do, and text before it must not be taken for moves.
                let stays_open = !leading_text.leads_to_game && !before.contains(&b'}');
                if !stays_open && (!is_tagged || before.contains(&b'}')) {
                    out.write_all(&line(b"[Event \"?\"]"))?;
                }
                hidden_lines(next, leading_text.span)
                    .try_for_each(|hidden| out.write_all(&line(&[b"% ", hidden.of(next)].concat())))?;
                if let (true, Some(tail)) = (stays_open, &mut after.tail) {
                    (tail.provenance.finish, tail.newlines_lacking) = (self.provenance.finish, 0);
                }
                out.write_all(self.newline).map(|()| game)
            }
        }
    }
}

/// Games from one stretch of the input, already joined.
#[derive(Debug, Clone, Default)]
pub(crate) struct Excerpts {
    bytes: Vec<u8>,
    first: Option<Provenance>,
    joiner: Joiner,
}

impl Excerpts {
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    pub fn push(&mut self, text: &[u8], provenance: Provenance) {
        self.first.get_or_insert(provenance);
        // Writing to memory cannot fail. Only the joiner of the whole output knows where that starts.
        let _ = self.joiner.write(&mut self.bytes, text, Provenance { is_marked: false, ..provenance });
    }
}
