//! A position's Zobrist hash, as Polyglot opening books define it.

use super::key_numbers::KEY_NUMBERS;
use super::{Color, Position, Role, Wing, attacks};

const FIRST_CASTLING_RIGHT: usize = 768;
const FIRST_EN_PASSANT_FILE: usize = 772;
const WHITE_TO_MOVE: usize = 780;

impl Position {
    /// The Zobrist hash that Polyglot opening books use. It will never change.
    ///
    /// It covers the pieces, the side to move, the castling rights, and the en passant file if a pawn
    /// stands ready to capture there, pinned or not. It leaves out the counters.
    ///
    /// ```
    /// assert_eq!(chesstool::Position::new().key(), 0x463b_9618_1691_fc9c);
    /// ```
    pub fn key(&self) -> u64 {
        let mut key = self.turn.pick(KEY_NUMBERS[WHITE_TO_MOVE], 0);
        for color in Color::ALL {
            for role in Role::ALL {
                let first = 64 * (2 * role as usize + color.pick(1, 0));
                self.board
                    .pieces(color, role)
                    .into_iter()
                    .for_each(|square| key ^= KEY_NUMBERS[first + square.index()]);
            }
            for rook in self.castling_rooks(color) {
                let wing = Wing::of(self.board.king(color), rook);
                key ^= KEY_NUMBERS[FIRST_CASTLING_RIGHT + 2 * color as usize + wing as usize];
            }
        }
        let pawns = self.board.pieces(self.turn, Role::Pawn);
        let open = self.passed.first().filter(|&square| (attacks::reach(!self.turn, Role::Pawn, square) & pawns).any());
        key ^ open.map_or(0, |square| KEY_NUMBERS[FIRST_EN_PASSANT_FILE + usize::from(square.file())])
    }

    /// Like the [key](Self::key), but the en passant file counts only if the capture is legal. Positions that are
    /// equal, or that [repeat](Self::repeats), always share this hash, so use it for a hash table of positions.
    pub fn repetition_key(&self) -> u64 {
        let key = Self { passed: self.en_passant().map_or(super::Bitboard::EMPTY, super::Bitboard::of), ..*self }.key();
        if !self.is_variant() {
            return key;
        }
        let mix = |key: u64, word: u64| (key ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        self.variant.words().into_iter().fold(key, mix)
    }
}
