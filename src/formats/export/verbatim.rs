//! Copying games byte for byte, such that games which were not neighbours do not run together.

use std::io::{self, Write};

use crate::chess::notation::Language;
use crate::finding::Span;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{
    BYTE_ORDER_MARK, Closing, Cursor, LeadingText, MAX_DOUBTFUL_COMMENT_BYTES, has_blank_line, hidden_lines,
    is_line_end, line_ending,
};

/// Where a game came from and how its text ends, which must be known to copy it safely.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Provenance {
    pub source: u32,
    pub start: u64,
    pub end: u64,
    pub finish: TextEnd,
    /// Whether the game's source starts with a byte-order mark. Windows programs need the mark to recognise UTF-8, so
    /// it is written at the start of the output, and only there.
    pub is_marked: bool,
    /// Whether the game's text has been changed since it was read.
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
        let finish = TextEnd::ALL[(rest >> 8 & 0xff) as usize % TextEnd::ALL.len()];
        Self { source: (rest >> 32) as u32, start, end, finish, is_marked: rest & 1 == 1, is_rewritten: false }
    }
}

/// How a game's text ends, which decides what may follow it without being read as part of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextEnd {
    Closed,
    /// The game has no result after its moves, so anything but a tag would continue it.
    OpenMoves,
    /// The game has only tags, so even a tag would continue it, unless the game already has a tag of that name.
    OpenTags,
    /// The game ends inside a variation, which only a tag can close.
    OpenVariation,
    /// The game ends inside a comment. A tag closes the comment, unless the next brace is a `}`.
    OpenComment,
    /// The game is one line of a file that has a game on each line.
    Line,
    /// The game is a line of FEN or EPD.
    Position,
}

impl TextEnd {
    const ALL: [Self; 7] = [
        Self::Closed,
        Self::OpenMoves,
        Self::OpenTags,
        Self::OpenVariation,
        Self::OpenComment,
        Self::Line,
        Self::Position,
    ];

    fn is_line(self) -> bool {
        matches!(self, Self::Line | Self::Position)
    }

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

/// Writes games one after another, and puts between them whatever is needed to keep them apart.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Joiner {
    tail: Option<LastWritten>,
    /// For this many more bytes, a `}` as the next brace would close a comment that an earlier game left open.
    open_comment_reach: usize,
}

#[derive(Debug, Clone, Copy)]
struct LastWritten {
    provenance: Provenance,
    newline: &'static [u8],
    /// How many more line ends are needed before an unrelated game can follow.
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
    /// Writes one game, after whatever is needed to separate it from the previous one.
    pub fn write(&mut self, out: &mut impl Write, text: &[u8], provenance: Provenance) -> io::Result<()> {
        let text = if provenance.start == 0 { text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text) } else { text };
        let gap = Cursor::new(text, text.len()).gap();
        let wanted = if provenance.finish.is_line() { 1 } else { 2 };
        let newlines_lacking =
            if has_blank_line(gap) { 0 } else { wanted - usize::from(gap.iter().any(|&byte| is_line_end(byte))) };
        let newline =
            if newlines_lacking == 0 && provenance.finish == TextEnd::Closed { b"\n" } else { line_ending(text) };
        let after = Self {
            tail: Some(LastWritten { provenance, newline, newlines_lacking, opening: opening(text) }),
            open_comment_reach: if provenance.finish == TextEnd::OpenComment { MAX_DOUBTFUL_COMMENT_BYTES } else { 0 },
        };
        // The code that rewrote this game has already allowed for the game before it, unless that was in another batch.
        // `write_all` deals with that case.
        self.join(out, text, Provenance { is_rewritten: false, ..provenance }, after)
    }

    pub fn write_all(&mut self, out: &mut impl Write, games: &CopiedGames) -> io::Result<()> {
        games.first.map_or(Ok(()), |first| self.join(out, &games.bytes, first, games.joiner))
    }

    /// Records that this many more bytes of the last game have been written directly to the output.
    pub fn note_continuation(&mut self, bytes: u64) {
        if let Some(tail) = &mut self.tail {
            tail.provenance.end += bytes;
            tail.provenance.finish = TextEnd::Closed;
            tail.newlines_lacking = 2;
        }
    }

    /// Writes the text of one or more games, of which `first` is the first. `after` is the state that a new joiner
    /// would have after writing only this text.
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
    /// Whether `next` directly followed this game in their source, and can do so again with nothing put between them.
    fn runs_on_into(self, next: Provenance) -> bool {
        let is_firm = self.provenance.finish == TextEnd::Closed && self.newlines_lacking < 2;
        (self.provenance.source, self.provenance.end) == (next.source, next.start) && (is_firm || !next.is_rewritten)
    }

    /// Writes what keeps `next` from being read as part of the last game. Returns the rest of `next`.
    fn close<'t>(self, out: &mut impl Write, next: &'t [u8], after: &mut Joiner) -> io::Result<&'t [u8]> {
        if self.provenance.finish == TextEnd::Closed || self.provenance.finish.is_line() {
            return Ok(next);
        }
        let leading_text = LeadingText::read(&mut Cursor::new(next, 0), &Language::ENGLISH);
        let (before, game) = next.split_at(leading_text.span.end);
        let is_tagged = game.starts_with(b"[");
        let is_bare = before.trim_ascii().is_empty();
        let line = |text: &[u8]| [text, self.newline].concat();
        match self.provenance.finish {
            TextEnd::OpenTags if is_tagged && is_bare && opening(next) == self.opening => Ok(next),
            TextEnd::OpenTags => out.write_all(&line(&line(b"*"))).map(|()| next),
            _ if is_tagged && is_bare => Ok(next),
            TextEnd::Closed | TextEnd::Line | TextEnd::Position | TextEnd::OpenMoves => {
                out.write_all(&line(&line(b"*"))).map(|()| next)
            }
            TextEnd::OpenVariation | TextEnd::OpenComment => {
                // Only a tag can end the open game, and the text before that tag must not be taken for moves.
                let stays_open = !leading_text.leads_to_game && !before.contains(&b'}');
                if !stays_open && (!is_tagged || before.contains(&b'}')) {
                    out.write_all(&line(b"[Event \"?\"]"))?;
                }
                hidden_lines(next, leading_text.span)
                    .try_for_each(|hidden| out.write_all(&line(&[b"% ", hidden.of(next)].concat())))?;
                if let (true, Some(tail)) = (stays_open, &mut after.tail) {
                    tail.provenance.finish = self.provenance.finish;
                    tail.newlines_lacking = 0;
                }
                out.write_all(self.newline).map(|()| game)
            }
        }
    }
}

/// The text of the games that are copied from one chunk of the input, already joined.
#[derive(Debug, Clone, Default)]
pub(crate) struct CopiedGames {
    bytes: Vec<u8>,
    first: Option<Provenance>,
    joiner: Joiner,
}

impl CopiedGames {
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    /// All the text, and the provenance of its first game.
    pub fn first(&self) -> Option<(&[u8], Provenance)> {
        Some((&self.bytes, self.first?))
    }

    pub fn push(&mut self, text: &[u8], provenance: Provenance) {
        const USUAL_BYTES: usize = 64 << 10;
        if self.first.is_none() {
            self.first = Some(provenance);
            // Growing from nothing would move the first games several times.
            self.bytes.reserve(USUAL_BYTES);
        }
        // Writing to memory cannot fail. The byte-order mark is left to the joiner of the whole output, which alone
        // knows whether this game comes first.
        let _ = self.joiner.write(&mut self.bytes, text, Provenance { is_marked: false, ..provenance });
    }
}
