//! What a click on the board means. A row of the screen may show two squares, so a click may mean either.

use crate::chess::rules::{Bitboard, Move, Position, Square};

fn moves_from(position: &Position, from: Option<Square>) -> impl Iterator<Item = Move> {
    position.legal_moves().into_iter().filter(move |played| Some(played.from()) == from)
}

/// The selected piece with the squares that get a dot.
pub(super) fn dots(position: &Position, selected: Option<Square>) -> Option<(Square, Bitboard)> {
    let targets = moves_from(position, selected).map(|played| Bitboard::of(position.dot_of(played)));
    Some((selected?, targets.fold(Bitboard::EMPTY, |all, one| all | one)))
}

/// The piece of the side to move that stands on one of these squares.
pub(super) fn piece_among(position: &Position, mut squares: Vec<Square>) -> Result<Option<Square>, &'static str> {
    squares.retain(|&square| position.board.color(position.turn()).contains(square));
    if squares.len() > 1 {
        squares.retain(|&square| moves_from(position, Some(square)).next().is_some());
    }
    if squares.len() > 1 { Err("That is between two pieces; click on one.") } else { Ok(squares.pop()) }
}

/// The moves of the selected piece to one of these squares. There are several only if a pawn promotes.
pub(super) fn moves_onto(
    position: &Position,
    selected: Option<Square>,
    squares: &[Square],
) -> Result<Vec<Move>, &'static str> {
    let is_meant = |played: &Move| squares.contains(&position.dot_of(*played)) || squares.contains(&played.to);
    let moves = Vec::from_iter(moves_from(position, selected).filter(is_meant));
    let has_one_target = moves.iter().all(|played| played.to == moves[0].to);
    if has_one_target { Ok(moves) } else { Err("That is between two squares; click on a dot.") }
}
