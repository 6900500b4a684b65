//! A row together with the meaning of each of its cells.

use super::columns::MappedColumn;
use super::origin::Origin;
use super::row::{CellKind, Row};

pub(super) struct MappedRow<'a> {
    pub row: &'a Row,
    pub origin: Origin,
    pub columns: &'a [MappedColumn],
    /// For each cell, its index in `columns`.
    pub places: &'a [usize],
}

impl<'a> MappedRow<'a> {
    pub fn line(&self) -> u64 {
        self.row.line
    }

    pub fn get(&self, name: &str) -> Option<&'a [u8]> {
        self.row.get(name)
    }

    /// Each cell's column, and its value without the spaces around it.
    pub fn cells(&self) -> impl Iterator<Item = (&'a MappedColumn, &'a [u8])> + use<'a> {
        let columns = self.columns;
        self.places.iter().zip(self.row.cells()).map(move |(&place, cell)| (&columns[place], cell.value.trim_ascii()))
    }

    pub fn filled_cells(&self) -> impl Iterator<Item = (&'a MappedColumn, &'a [u8])> + use<'a> {
        self.cells().filter(|(column, value)| !value.is_empty() || column.kind == CellKind::Item)
    }
}
