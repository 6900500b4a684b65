//! Whether a position shows anything that a search has not yet seen.
//!
//! Guided only by its heuristic, the search would try every shuffle of the idle pieces before it walked a king the long
//! way round a wall. Preferring novel positions prevents that (Lipovetzky and Geffner, "Best-First Width Search",
//! 2017).

use crate::chess::rules::{Bitboard, Board, Color, Move, Role};

const ROW_BITS: u32 = 14;

/// What is new about a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NoveltyKind {
    /// The piece that moved has not been seen on its new square before.
    Square,
    /// The piece has been seen on that square, but never together with some other piece on its present square.
    Pair,
    Nothing,
}

/// A hash table with a row for each piece, square and stage of the search. The row holds the squares on which each kind
/// of piece was seen at the same time. Two keys may share a row, which changes only the order of the search.
pub(super) struct Novelty(Vec<[[u64; 6]; 2]>);

impl Novelty {
    pub fn new() -> Self {
        Self(vec![[[0; 6]; 2]; 1 << ROW_BITS])
    }

    #[inline(always)]
    pub fn observe(&mut self, stage: u32, board: &Board, mover: Color, played: Move) -> NoveltyKind {
        let role = played.promotion().unwrap_or(played.role);
        let feature = stage << 10 | (mover as u32) << 9 | (role as u32) << 6 | played.to.index() as u32;
        let row = &mut self.0[(feature.wrapping_mul(0x9e37_79b9) >> (32 - ROW_BITS)) as usize];
        let is_first = row[0][Role::King as usize] == 0;
        let mut unseen = Bitboard::EMPTY;
        for (color, row) in Color::ALL.into_iter().zip(row) {
            for (role, seen) in Role::ALL.into_iter().zip(row) {
                unseen |= board.pieces(color, role) & !Bitboard(*seen);
                *seen |= board.pieces(color, role).0;
            }
        }
        match (is_first, unseen.any()) {
            (true, _) => NoveltyKind::Square,
            (_, true) => NoveltyKind::Pair,
            _ => NoveltyKind::Nothing,
        }
    }
}
