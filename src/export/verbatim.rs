//! Copying games byte for byte, such that games which were not neighbours do not run together.

use std::io::{self, Write};

use crate::game::{GameView, line_ending};
use crate::pgn::{BYTE_ORDER_MARK, Closing, Cursor, has_blank_line, is_line_end};

/// Where a game's text lay in the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Provenance {
    pub source: usize,
    pub start: u64,
    pub end: u64,
}

/// How firmly a game's text ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finish {
    Closed,
    /// It has no result, so anything but a tag would continue it.
    OpenMoves,
    /// It has only tags, so even a tag would continue it, unless its name is a repeat.
    OpenTags,
}

impl Finish {
    pub const ALL: [Self; 3] = [Self::Closed, Self::OpenMoves, Self::OpenTags];

    pub fn of(game: &GameView<'_>) -> Self {
        match game.header.tags.last() {
            _ if game.closing != Closing::Missing || !game.is_game() => Self::Closed,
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
    provenance: Option<Provenance>,
    finish: Finish,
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
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Writes one game, after whatever must part it from the last.
    pub fn write(
        &mut self,
        out: &mut impl Write,
        text: &[u8],
        finish: Finish,
        provenance: Option<Provenance>,
    ) -> io::Result<()> {
        self.separate(out, text, provenance)?;
        let gap = Cursor::new(text, text.len()).gap();
        let newlines_lacking =
            if has_blank_line(gap) { 0 } else { 2 - usize::from(gap.iter().any(|&byte| is_line_end(byte))) };
        let newline = if newlines_lacking == 0 && finish == Finish::Closed { b"\n" } else { line_ending(text) };
        self.0 = Some(Tail { provenance, finish, newline, newlines_lacking, opening: opening(text) });
        out.write_all(text)
    }

    /// Writes the games of a batch. The first in a file brings its source's byte-order mark.
    pub fn write_all(&mut self, out: &mut impl Write, games: &Excerpts) -> io::Result<()> {
        if games.joiner.is_empty() {
            return Ok(());
        }
        if self.is_empty() && games.has_byte_order_mark {
            out.write_all(BYTE_ORDER_MARK)?;
        }
        self.separate(out, &games.bytes, games.first)?;
        *self = games.joiner;
        out.write_all(&games.bytes)
    }

    /// Says that the last game's text was continued by other means.
    pub fn note_continuation(&mut self) {
        if let Some(tail) = &mut self.0 {
            (tail.finish, tail.newlines_lacking) = (Finish::Closed, 2);
        }
    }

    fn separate(&self, out: &mut impl Write, next: &[u8], provenance: Option<Provenance>) -> io::Result<()> {
        let Some(tail) = self.0 else { return Ok(()) };
        if tail
            .provenance
            .zip(provenance)
            .is_some_and(|(last, next)| (last.source, last.end) == (next.source, next.start))
        {
            return Ok(());
        }
        (0..tail.newlines_lacking).try_for_each(|_| out.write_all(tail.newline))?;
        let would_continue = match tail.finish {
            Finish::Closed => false,
            Finish::OpenMoves => !next.starts_with(b"["),
            Finish::OpenTags => !next.starts_with(b"[") || opening(next) != tail.opening,
        };
        if would_continue { out.write_all(&[b"*", tail.newline, tail.newline].concat()) } else { Ok(()) }
    }
}

/// Games from one stretch of the input, already joined.
#[derive(Debug, Clone, Default)]
pub(crate) struct Excerpts {
    bytes: Vec<u8>,
    first: Option<Provenance>,
    joiner: Joiner,
    has_byte_order_mark: bool,
}

impl Excerpts {
    /// `is_marked` says that the source starts with a byte-order mark. Windows programs need the
    /// mark to know UTF-8, so it goes to the start of the output, and only there.
    pub fn push(&mut self, text: &[u8], finish: Finish, provenance: Provenance, is_marked: bool) {
        let text = if provenance.start == 0 { text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text) } else { text };
        self.first.get_or_insert(provenance);
        self.has_byte_order_mark |= is_marked;
        // Writing to memory cannot fail.
        let _ = self.joiner.write(&mut self.bytes, text, finish, Some(provenance));
    }
}
