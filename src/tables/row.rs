//! A row, whatever its table's format.

use std::io;

use crate::finding::Span;
use crate::pgn::MAX_GAME_BYTES;

/// About how much of a table one task turns into games.
pub(super) const BLOCK_BYTES: usize = 256 << 10;

/// A longer row is refused, and is never held whole. As PGN, it must stay within the limit on a game.
pub(super) const MAX_ROW_BYTES: usize = MAX_GAME_BYTES / 2;
/// So much of a row that is too long is kept, to be shown.
pub(super) const HEAD_BYTES: usize = 1 << 10;

pub(super) fn too_long() -> String {
    format!("this row takes more than {} MiB", MAX_ROW_BYTES >> 20)
}

/// A table being read. It does no more than part the rows, and leaves the rest to other threads.
pub(crate) trait Rows {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>>;
}

pub(crate) trait Block: Send {
    /// Fills `row` with each of its rows in turn.
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&Row));
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    Plain,
    /// Its items stand between spaces.
    List,
    /// A part of an object, whose name is its path: `players.white.rating`.
    Nested,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Cell<'a> {
    pub name: &'a [u8],
    pub value: &'a [u8],
    pub kind: CellKind,
}

/// A null is a blank cell.
#[derive(Debug, Default)]
pub(crate) struct Row {
    /// Its line in a file of lines, and otherwise its number.
    pub(super) line: u64,
    /// Why it cannot be read.
    pub(super) fault: Option<String>,
    text: Vec<u8>,
    cells: Vec<(Span, Span, CellKind)>,
}

impl Row {
    pub(super) fn restart(&mut self, line: u64) {
        (self.line, self.fault) = (line, None);
        self.text.clear();
        self.cells.clear();
    }

    /// What could not be read is kept as the only cell, to be shown and to go to `--rejects`.
    pub(super) fn refuse(&mut self, fault: String, raw: &[u8]) {
        self.restart(self.line);
        self.push(b"Row", raw, CellKind::Plain);
        self.fault = Some(fault);
    }

    pub(super) fn push(&mut self, name: &[u8], value: &[u8], kind: CellKind) {
        self.push_with(name, kind, |text| text.extend_from_slice(value));
    }

    pub(super) fn push_with(&mut self, name: &[u8], kind: CellKind, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.text.len();
        self.text.extend_from_slice(name);
        let middle = self.text.len();
        write(&mut self.text);
        self.cells.push((Span::new(start, middle), Span::new(middle, self.text.len()), kind));
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.cells.iter().map(|&(name, value, kind)| Cell {
            name: name.of(&self.text),
            value: value.of(&self.text),
            kind,
        })
    }

    /// Unless it is blank.
    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        let cell = self.cells().find(|cell| cell.name == name.as_bytes())?;
        Some(cell.value.trim_ascii()).filter(|value| !value.is_empty())
    }
}
