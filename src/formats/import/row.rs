//! A row, whatever its table's format.

use std::io;

use super::doubts::TableDoubts;
use crate::finding::Span;
use crate::formats::table_cell::TableCell;
use crate::pgn::syntax::MAX_GAME_BYTES;
use crate::query::{FieldType, Shape};

/// About how much of a table one task turns into games.
pub(super) const BLOCK_BYTES: usize = 256 << 10;

/// A longer row is refused, and is never held whole. As PGN, it must stay within the limit on a game.
pub(super) const MAX_ROW_BYTES: usize = MAX_GAME_BYTES / 2;
/// How much of an overlong row is kept, to be shown to the user.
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

/// A table that is being read. The reader only splits it into blocks of rows, and other threads parse those.
pub(crate) trait Rows {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>>;

    /// What is doubtful about the table before any row has been read.
    fn doubts(&self) -> TableDoubts {
        TableDoubts::default()
    }
}

/// Consecutive rows of a table, which one task turns into games.
pub(crate) trait Block: Send {
    /// Fills `row` with each row of the block in turn, and calls `take` with it.
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&mut Row));

    /// The names of the columns that the table has, and that were not read because the job needs none of them.
    fn unread_columns(&self) -> &[String] {
        &[]
    }
}

/// What a cell holds. Each member of a nested object is a cell too, named by its path, such as `players.white.rating`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum CellKind {
    Plain,
    /// A list of texts, each with a space after it.
    List,
    /// A list that also holds numbers or nulls. A null is the word `null`.
    MixedList,
    /// A placeholder for an object or a list within a list. The cells of such an object follow the placeholder.
    Item,
    /// A member of an object within a list.
    InItem,
}

impl CellKind {
    pub fn is_in_list_of_objects(self) -> bool {
        matches!(self, Self::Item | Self::InItem)
    }

    /// Whether the cell is a list with anything but text in it.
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

/// The named cells of one row. A null is held as a blank cell.
#[derive(Debug, Default)]
pub(crate) struct Row {
    /// The row's line number if the file is read by lines, and otherwise its number in the table.
    pub(super) line: u64,
    /// Why the row cannot be read, if it cannot.
    pub(super) fault: Option<String>,
    /// Whether the row is a line of bare moves rather than part of a table.
    pub(super) is_move_list: bool,
    /// The row's cells with the types that its file gives them, if the file has types and the cells are to be kept.
    pub(super) typed_cells: Option<Vec<TableCell>>,
    text: Vec<u8>,
    cells: Vec<(Span, Span, CellKind)>,
}

impl Row {
    pub(super) fn restart(&mut self, line: u64) {
        self.line = line;
        self.fault = None;
        self.typed_cells = None;
        self.text.clear();
        self.cells.clear();
    }

    /// Marks the row as unreadable. Its raw text becomes its only cell, so that it can be shown and go to `--rejects`.
    pub(super) fn refuse(&mut self, fault: String, raw: &[u8]) {
        self.restart(self.line);
        self.push(b"Row", raw, CellKind::Plain);
        self.fault = Some(fault);
    }

    pub(super) fn push(&mut self, name: &[u8], value: &[u8], kind: CellKind) {
        self.push_with(name, kind, |text| text.extend_from_slice(value));
        if let Some(cells) = &mut self.typed_cells {
            let name = String::from_utf8_lossy(name).into_owned();
            cells.push(TableCell {
                name,
                shape: Shape::One(FieldType::Text),
                value: String::from_utf8_lossy(value).into(),
            });
        }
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

    /// The row's cells as JSON, for a command that copies them to its own table. Without types, every cell is text.
    pub(super) fn kept_cells(&mut self) -> String {
        let as_text = |cell: Cell<'_>| {
            let text = if cell.kind == CellKind::Plain { cell.value } else { cell.value.trim_ascii() };
            TableCell {
                name: String::from_utf8_lossy(cell.name).into_owned(),
                shape: Shape::One(FieldType::Text),
                value: (!text.is_empty()).then(|| String::from_utf8_lossy(text)).into(),
            }
        };
        let cells = self
            .typed_cells
            .take()
            .unwrap_or_else(|| self.cells().filter(|cell| !cell.kind.is_in_list_of_objects()).map(as_text).collect());
        serde_json::to_string(&cells).unwrap_or_default()
    }

    /// The value of the cell with this name, unless it is blank.
    pub(super) fn get(&self, name: &str) -> Option<&[u8]> {
        let cell = self.cells().find(|cell| cell.name == name.as_bytes())?;
        Some(cell.value.trim_ascii()).filter(|value| !value.is_empty())
    }
}
