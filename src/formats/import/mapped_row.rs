//! A row together with the meaning of each of its cells.

use super::columns::{Columns, MappedColumn, Meaning};
use super::origin::Origin;
use super::row::{CellKind, Row};
use crate::chess::notation::{Language, whole_move};
use crate::pgn::syntax::KnownTag;

pub(super) struct MappedRow<'a> {
    pub row: &'a Row,
    pub origin: Origin,
    pub columns: &'a [MappedColumn],
    /// For each cell, its index in `columns`.
    pub places: &'a [usize],
    /// Whether the row is a position, perhaps with the one move that is played from it, rather than a game.
    pub is_position: bool,
}

impl<'a> MappedRow<'a> {
    pub fn new(row: &'a Row, columns: &'a [MappedColumn], places: &'a [usize]) -> Self {
        let game = Self { row, origin: Origin::of(row), columns, places, is_position: false };
        Self { is_position: game.looks_like_position(), ..game }
    }

    /// A row of a table of games may lack its moves by accident, and its `fen` must not then pass for a position.
    fn looks_like_position(&self) -> bool {
        let is_moves = |column: &MappedColumn| matches!(column.meaning, Meaning::Moves(_));
        let may_hold_one_move =
            |column: &MappedColumn| column.kind == CellKind::Plain && ["san", "uci"].contains(&column.name.as_str());
        self.origin == Origin::Unknown
            && self.cells().any(|(column, _)| column.holds_positions)
            && self.columns.iter().all(|column| !is_moves(column) || may_hold_one_move(column))
            && self.cells().all(|(column, value)| !is_moves(column) || !value.contains(&b' '))
    }

    /// Whether the row names a game's players, and has no cell for its moves but perhaps one that counts them.
    pub fn is_bare_result(&self, columns: &Columns) -> bool {
        let is_count = |value: &[u8]| !value.is_empty() && value.iter().all(u8::is_ascii_digit);
        let names_a_player = |column| columns.gives(column, KnownTag::White) || columns.gives(column, KnownTag::Black);
        columns.takes_results()
            && !self.is_position
            && self.cells().all(|(column, value)| !matches!(column.meaning, Meaning::Moves(_)) || is_count(value))
            && self.cells().any(|(column, _)| names_a_player(column))
    }

    /// Whether a column that is not known to hold moves starts with two of them, or with a tag.
    pub fn has_stray_moves(&self, language: &Language) -> bool {
        let holds_moves = |value: &[u8]| {
            let words = value.split(|byte| b" .,[]\"'".contains(byte));
            let moves = words.filter(|word| !word.iter().all(u8::is_ascii_digit)).take(2);
            value.starts_with(b"[Event ") || moves.filter(|word| whole_move(word, language).is_some()).count() == 2
        };
        self.cells().any(|(column, value)| column.meaning == Meaning::Other && holds_moves(value))
    }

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
