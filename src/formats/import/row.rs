//! A row, whatever its table's format.

use std::io;

use super::doubts::Doubts;
use crate::finding::Span;
use crate::pgn::syntax::MAX_GAME_BYTES;

/// About how much of a table one task turns into games.
pub(super) const BLOCK_BYTES: usize = 256 << 10;

/// A longer row is refused, and is never held whole. As PGN, it must stay within the limit on a game.
pub(super) const MAX_ROW_BYTES: usize = MAX_GAME_BYTES / 2;
/// So much of a row that is too long is kept, to be shown.
pub(super) const HEAD_BYTES: usize = 1 << 10;

/// Whether a cell is blank, or has a word that programs write for a null.
pub(super) fn is_null(cell: &[u8]) -> bool {
    ["", "na", "n/a", "nan", "nat", "none", "null", "<na>"]
        .iter()
        .any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
}

pub(super) fn too_long() -> String {
    format!("this row takes more than {} MiB", MAX_ROW_BYTES >> 20)
}

/// A table being read. It does no more than part the rows, and leaves the rest to other threads.
pub(crate) trait Rows {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>>;

    /// What is doubtful about the table before any row has been read.
    fn doubts(&self) -> Doubts {
        Doubts::default()
    }
}

pub(crate) trait Block: Send {
    /// Fills `row` with each of its rows in turn.
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&mut Row));

    /// The names of the columns that the table has, and that were not read because the job needs none of them.
    fn unread_columns(&self) -> &[String] {
        &[]
    }
}

/// A member of an object is a cell too, whose name is its path: `players.white.rating`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum CellKind {
    Plain,
    /// A list of texts, each with a space after it.
    List,
    /// A list that also holds numbers or nulls. A null is the word `null`.
    MixedList,
    /// Stands for an object or a list within a list. The cells of such an object follow it.
    Item,
    /// A member of an object within a list.
    InItem,
}

impl CellKind {
    pub fn is_in_list_of_objects(self) -> bool {
        matches!(self, Self::Item | Self::InItem)
    }

    /// Whether it is a list with anything but text in it.
    pub fn holds_more_than_text(self) -> bool {
        matches!(self, Self::MixedList | Self::Item)
    }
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
    /// It is a line of bare moves, and no part of a table.
    pub(super) is_move_list: bool,
    text: Vec<u8>,
    cells: Vec<(Span, Span, CellKind)>,
}

impl Row {
    pub(super) fn restart(&mut self, line: u64) {
        self.line = line;
        self.fault = None;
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

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.cells.iter().map(|&(name, value, kind)| Cell {
            name: name.of(&self.text),
            value: value.of(&self.text),
            kind,
        })
    }

    /// The value of the cell with this name, unless it is blank.
    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        let cell = self.cells().find(|cell| cell.name == name.as_bytes())?;
        Some(cell.value.trim_ascii()).filter(|value| !value.is_empty())
    }
}
