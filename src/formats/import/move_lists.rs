//! Reading a line of bare moves as a row, for a command that must turn it into PGN.

use super::row::{CellKind, Row};
use crate::pgn::checks::line_prefix;

pub(super) fn read_row(row: &mut Row, line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let (fen, moves_at) = line_prefix(line, 0);
    row.push(b"start", fen.map_or(b"", |fen| fen.of(line)), CellKind::Plain);
    row.push(b"moves", &line[moves_at..], CellKind::List);
    row.is_move_list = true;
    !line.is_empty()
}
