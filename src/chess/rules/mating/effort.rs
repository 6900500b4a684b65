//! The search's heuristic: an estimate of how far a position is from a helpmate.
//!
//! The estimate only orders the search, so it cannot make an answer wrong. The weights were tuned to make searches
//! node the fewest positions.

use super::steps::{around, front_span, step};
use crate::chess::rules::{Bitboard, Board, Color, Role, Square, attacks};

const CORNERS: Bitboard = Bitboard(0x8100_0000_0000_0081);

/// The effort needed to get the pieces that a mate needs, and to get rid of those that would prevent it.
#[inline(always)]
pub(super) fn material_effort(board: &Board, winner: Color) -> u32 {
    let own = |role| board.pieces(winner, role);
    let theirs = |role| board.pieces(!winner, role);
    let their_majors = theirs(Role::Queen) | theirs(Role::Rook);
    let to_arm = if (own(Role::Queen) | own(Role::Rook)).any() {
        u32::from(own(Role::Queen).is_empty()) + 3 * minors_and_majors(board, !winner).len()
    } else if own(Role::Pawn).any() {
        12 + 2 * promotion(board, winner) + board.role(Role::Pawn).len() + 5 * their_majors.len()
    } else {
        // A minor piece mates only beside a blocker that cannot parry its check.
        let blockers = theirs(Role::Knight)
            | theirs(Role::Bishop) & !shades_of(own(Role::Bishop))
            | theirs(Role::Rook) & Bitboard::all_if(own(Role::Knight).any());
        let must_promote = blockers.is_empty() && theirs(Role::Pawn).any();
        26 + 5 * their_majors.len() + if must_promote { 9 + 2 * promotion(board, !winner) } else { 0 }
    };
    to_arm + theirs(Role::Queen).len()
}

/// The effort needed to bring the pieces into a mating net.
#[inline(always)]
pub(super) fn net_effort(board: &Board, winner: Color) -> u32 {
    let king = board.king(!winner);
    let own = |role| board.pieces(winner, role);
    let majors = own(Role::Queen) | own(Role::Rook);
    let attacked = attacked(board, winner);
    let open = (around(king) & !board.color(!winner) | Bitboard::of(king)) & !attacked;
    let to_corner = if majors.is_empty() && minors_and_majors(board, winner).any() {
        let corners = CORNERS & (shades_of(own(Role::Bishop)) | Bitboard::all_if(own(Role::Knight).any()));
        5 * nearest(corners, king) + 2 * nearest(minors_and_majors(board, !winner), king)
    } else {
        let to_edge = |at: u8| u32::from(at.min(7 - at));
        2 * to_edge(king.file()).min(to_edge(king.rank()))
    };
    let approach = nearest(own(Role::King), king) + nearest(own(Role::Knight), king) + nearest(majors, king);
    3 * open.len() + to_corner + approach
}

#[inline(always)]
fn minors_and_majors(board: &Board, color: Color) -> Bitboard {
    board.color(color) & !board.role(Role::King) & !board.role(Role::Pawn)
}

/// The distance in king steps from `to` to the nearest square of `set`, or 0 if the set is empty.
#[inline(always)]
fn nearest(set: Bitboard, to: Square) -> u32 {
    set.into_iter().map(|square| square.distance(to)).min().unwrap_or(0).into()
}

#[inline(always)]
fn shades_of(bishops: Bitboard) -> Bitboard {
    let if_held = |shade: Bitboard| shade & Bitboard::all_if((bishops & shade).any());
    if_held(Bitboard::DARK) | if_held(!Bitboard::DARK)
}

/// The least effort needed to promote one of a side's pawns: the pawn's steps, plus a penalty for each piece in its
/// way.
#[inline(always)]
fn promotion(board: &Board, color: Color) -> u32 {
    let mut least = 40;
    for pawn in board.pieces(color, Role::Pawn) {
        let road = front_span(color, Bitboard::of(pawn));
        least = least.min(road.len() + (road & board.occupied()).len() + 6 * (road & board.role(Role::Pawn)).len());
    }
    least
}

/// The squares that a side attacks, as if the other side's king were not on the board.
#[inline(always)]
fn attacked(board: &Board, by: Color) -> Bitboard {
    let occupied = board.occupied() & !board.pieces(!by, Role::King);
    let own = |role| board.pieces(by, role);
    let mut all =
        step(by, Role::Pawn, own(Role::Pawn)) | step(by, Role::Knight, own(Role::Knight)) | around(board.king(by));
    for from in own(Role::Bishop) | own(Role::Queen) {
        all |= attacks::bishop(from, occupied);
    }
    for from in own(Role::Rook) | own(Role::Queen) {
        all |= attacks::rook(from, occupied);
    }
    all
}
