//! Whether a position shows anything that a search has not yet seen.
//!
//! A guess alone would try every shuffle of the idle pieces before a king took the long way round a wall. To prefer
//! what is new cures that (Lipovetzky and Geffner, "Best-First Width Search", 2017).

use crate::chess::rules::{Bitboard, Board, Color, Move, Role};

const ROW_BITS: u32 = 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum News {
    /// The piece that moved has never stood there.
    Square,
    /// It has, but never while some other piece stood where it now does.
    Pair,
    Nothing,
}

/// For a piece on a square in one stage of the search, the squares on which each kind of piece was seen with it.
/// Two may share a row, which only changes the order of the search.
pub(super) struct Novelty(Vec<[[u64; 6]; 2]>);

impl Novelty {
    pub fn new() -> Self {
        Self(vec![[[0; 6]; 2]; 1 << ROW_BITS])
    }

    #[inline(always)]
    pub fn observe(&mut self, stage: u32, board: &Board, mover: Color, played: Move) -> News {
        let role = played.promotion().unwrap_or(played.role);
        let feature = stage << 10 | (mover as u32) << 9 | (role as u32) << 6 | played.to.index() as u32;
        let row = &mut self.0[(feature.wrapping_mul(0x9e37_79b9) >> (32 - ROW_BITS)) as usize];
        let (is_first, mut unseen) = (row[0][Role::King as usize] == 0, Bitboard::EMPTY);
        for (color, row) in Color::ALL.into_iter().zip(row) {
            for (role, seen) in Role::ALL.into_iter().zip(row) {
                unseen |= board.pieces(color, role) & !Bitboard(*seen);
                *seen |= board.pieces(color, role).0;
            }
        }
        match (is_first, unseen.any()) {
            (true, _) => News::Square,
            (_, true) => News::Pair,
            _ => News::Nothing,
        }
    }
}
