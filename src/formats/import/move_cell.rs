//! The cell of a row that holds its moves.

use std::borrow::Cow;

use super::columns::{MappedColumn, Meaning};
use super::mapped_row::MappedRow;
use super::origin::Origin;
use super::row::{CellKind, is_null};
use crate::chess::rules::Color;
use crate::pgn::syntax::{GameResult, before_final_result};

/// The column that holds a row's moves, if it has one, and the text of those moves.
type ChosenMoves<'a> = (Option<&'a MappedColumn>, Cow<'a, [u8]>);

/// Chooses the best-ranked column that holds moves in this row.
pub(super) fn choose<'a>(row: &MappedRow<'a>) -> Result<ChosenMoves<'a>, &'static str> {
    if row.is_position && row.cells().all(|(column, value)| !column.holds_positions || is_null(value)) {
        return Err("this row has no position");
    }
    // A blank cell counts as a game without moves only if something else in the row confirms that.
    let is_said_empty = |column: &MappedColumn| {
        column.kind == CellKind::List || row.origin == Origin::Lichess || row.get("plies") == Some(b"0")
    };
    let is_blank = |column: &MappedColumn, value| !column.kind.holds_more_than_text() && holds_nothing(value);
    let candidates = row.cells().filter_map(|(column, value)| match column.meaning {
        Meaning::Moves(rank) => Some((is_blank(column, value), rank, column, value)),
        _ => None,
    });
    let chosen = candidates
        .filter(|&(is_blank, _, column, _)| !is_blank || is_said_empty(column))
        .min_by_key(|&(is_blank, rank, ..)| (is_blank, rank));
    match chosen {
        None if row.is_position => Ok((None, Cow::Borrowed(b""))),
        None => Err("this row has no moves"),
        Some((true, _, column, _)) => Ok((Some(column), Cow::Borrowed(b""))),
        Some((_, _, column, _)) if column.kind.holds_more_than_text() => Err(NOT_ONLY_TEXT),
        Some((_, _, column, value)) => Ok((Some(column), without_list_syntax(value)?)),
    }
}

const NOT_ONLY_TEXT: &str = "this row's list of moves holds something that is not text, such as a null";

/// Whether a cell is null, or only a number such as a count of moves. `0000` is a null move, not a number.
pub(super) fn holds_nothing(cell: &[u8]) -> bool {
    is_null(cell) || cell != b"0000" && cell.iter().all(u8::is_ascii_digit)
}

/// Removes the brackets, quotes and commas of a list that was saved in CSV, such as `["e4", "e5"]`, `['e4' 'e5']` or
/// `[e4, e5]`.
fn without_list_syntax(moves: &[u8]) -> Result<Cow<'_, [u8]>, &'static str> {
    let is_list = match moves {
        [b'[', b'"' | b'\'', .., b']'] => true,
        [b'[', inside @ .., b']'] => !inside.iter().any(|byte| b"\"[{".contains(byte)),
        _ => false,
    };
    if !is_list {
        return Ok(moves.into());
    }
    let words = Vec::from_iter(moves.iter().map(|byte| if b"[]\"',".contains(byte) { b' ' } else { *byte }));
    let has_null = words.split(u8::is_ascii_whitespace).any(|word| !word.is_empty() && is_null(word));
    if has_null { Err(NOT_ONLY_TEXT) } else { Ok(words.into()) }
}

/// Whether the text is only moves and their numbers, so that its words can be counted.
pub(super) fn is_bare(moves: &[u8]) -> bool {
    !moves.iter().any(|byte| b"[{(;$%".contains(byte))
}

/// The result with which the moves end.
pub(super) fn closing_marker(moves: &[u8]) -> Option<GameResult> {
    let start = before_final_result(moves)
        .map(<[u8]>::len)
        .unwrap_or_else(|| moves.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1));
    GameResult::from_tag(&moves[start..])
}

/// If bare moves end in `#`, finds the winner by counting the plies, without a replay. The game must start from the
/// usual position.
pub(super) fn result_of_mate(moves: &[u8]) -> Option<GameResult> {
    let moves = before_final_result(moves).unwrap_or(moves).trim_ascii_end();
    if !moves.ends_with(b"#") || !is_bare(moves) {
        return None;
    }
    let is_move = |word: &&[u8]| {
        word.iter().any(u8::is_ascii_digit) && word.iter().any(u8::is_ascii_lowercase)
            || memchr::memchr(b'-', word).is_some()
    };
    let plies = moves.split(u8::is_ascii_whitespace).filter(is_move).count();
    Some(GameResult::Win(if plies % 2 == 1 { Color::White } else { Color::Black }))
}
