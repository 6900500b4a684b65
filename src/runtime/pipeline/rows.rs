//! Finding the rows in the PGN that was made from a table, so that the parser stays within one row at a time.

use std::cell::Cell;

use crate::pgn::syntax::RowFrame;

/// Finds the row around an offset. It remembers the last row that it found, since a row may be long and hold many
/// games.
pub(super) struct RowFinder<'t> {
    text: &'t [u8],
    last: Cell<RowFrame>,
}

impl<'t> RowFinder<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, last: Cell::default() }
    }

    pub fn row_at(&self, at: usize) -> RowFrame {
        if !(self.last.get().pgn.start..self.last.get().pgn.end).contains(&at) {
            self.last.set(RowFrame::around(self.text, at));
        }
        self.last.get()
    }

    /// The line number of the row at an offset. An offset at the very end of a row's text still belongs to that row.
    pub fn line_at(&self, at: usize) -> u64 {
        self.row_at(at.saturating_sub(1)).line
    }
}
