//! Copying games byte for byte, such that games which were not neighbours do not run together.

use std::io::{self, Write};

use crate::game::{GameView, line_ending};
use crate::pgn::{BYTE_ORDER_MARK, Closing, Cursor, has_blank_line, is_line_end};

/// What must be known of a game, beside its text, to copy it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub source: u32,
    pub start: u64,
    pub end: u64,
    pub finish: Finish,
    /// Its source starts with a byte-order mark. Windows programs need the mark to know UTF-8, so
    /// it goes to the start of the output, and only there.
    pub is_marked: bool,
}

impl Stamp {
    pub fn to_bytes(self) -> [u8; 24] {
        let rest = u64::from(self.source) << 32 | (self.finish as u64) << 8 | u64::from(self.is_marked);
        let words = [self.start, self.end, rest].map(u64::to_le_bytes);
        std::array::from_fn(|index| words[index / 8][index % 8])
    }

    pub fn from_bytes(bytes: &[u8; 24]) -> Self {
        let [start, end, rest] = std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        let finish = [Finish::Closed, Finish::OpenMoves, Finish::OpenTags, Finish::Unclosed][(rest >> 8 & 3) as usize];
        Self { source: (rest >> 32) as u32, start, end, finish, is_marked: rest & 1 == 1 }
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
    /// It ends inside a comment or a variation, which only a tag can close.
    Unclosed,
}

impl Finish {
    pub fn of(game: &GameView<'_>) -> Self {
        match game.header.tags.last() {
            _ if matches!(game.closing, Closing::UnclosedComment(_) | Closing::UnclosedVariation) => Self::Unclosed,
            _ if matches!(game.closing, Closing::Marker(..)) || !game.is_game() => Self::Closed,
            Some(last) if game.text[last.span.end..game.span.end].trim_ascii_start().is_empty() => Self::OpenTags,
            _ => Self::OpenMoves,
        }
    }
}

/// What was written last, as far as it bears on what may follow.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Joiner(Option<Tail>);

#[derive(Debug, Clone, Copy)]
struct Tail {
    stamp: Stamp,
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
    pub fn write(&mut self, out: &mut impl Write, text: &[u8], stamp: Stamp) -> io::Result<()> {
        let text = if stamp.start == 0 { text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text) } else { text };
        self.separate(out, text, stamp)?;
        let gap = Cursor::new(text, text.len()).gap();
        let newlines_lacking =
            if has_blank_line(gap) { 0 } else { 2 - usize::from(gap.iter().any(|&byte| is_line_end(byte))) };
        let newline = if newlines_lacking == 0 && stamp.finish == Finish::Closed { b"\n" } else { line_ending(text) };
        self.0 = Some(Tail { stamp, newline, newlines_lacking, opening: opening(text) });
        out.write_all(text)
    }

    pub fn write_all(&mut self, out: &mut impl Write, games: &Excerpts) -> io::Result<()> {
        let Some(first) = games.first else { return Ok(()) };
        self.separate(out, &games.bytes, first)?;
        *self = games.joiner;
        out.write_all(&games.bytes)
    }

    /// Says that the last game's text was continued by so many bytes.
    pub fn note_continuation(&mut self, bytes: u64) {
        if let Some(tail) = &mut self.0 {
            tail.stamp.end += bytes;
            (tail.stamp.finish, tail.newlines_lacking) = (Finish::Closed, 2);
        }
    }

    fn separate(&self, out: &mut impl Write, next: &[u8], stamp: Stamp) -> io::Result<()> {
        let Some(tail) = self.0 else { return out.write_all(if stamp.is_marked { BYTE_ORDER_MARK } else { b"" }) };
        if (tail.stamp.source, tail.stamp.end) == (stamp.source, stamp.start) {
            return Ok(());
        }
        (0..tail.newlines_lacking).try_for_each(|_| out.write_all(tail.newline))?;
        let is_tagged = next.trim_ascii_start().starts_with(b"[");
        let parting: &[u8] = match tail.stamp.finish {
            Finish::Unclosed if !is_tagged => b"[Event \"?\"]",
            Finish::OpenMoves if !is_tagged => b"*",
            Finish::OpenTags if !is_tagged || opening(next) != tail.opening => b"*",
            _ => return Ok(()),
        };
        out.write_all(&[parting, tail.newline, tail.newline].concat())
    }
}

/// Games from one stretch of the input, already joined.
#[derive(Debug, Clone, Default)]
pub(crate) struct Excerpts {
    bytes: Vec<u8>,
    first: Option<Stamp>,
    joiner: Joiner,
}

impl Excerpts {
    pub fn push(&mut self, text: &[u8], stamp: Stamp) {
        self.first.get_or_insert(stamp);
        // Writing to memory cannot fail. Only the joiner of the whole output knows where that starts.
        let _ = self.joiner.write(&mut self.bytes, text, Stamp { is_marked: false, ..stamp });
    }
}
