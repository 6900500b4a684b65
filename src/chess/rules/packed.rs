//! Moves and positions in few bytes, as an index stores them.

use super::{Bitboard, Board, Color, Move, MoveKind, Position, Role, Square};

/// A move in 16 bits: six for each square, and four for the piece or the kind of move. It can be unpacked without its
/// position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PackedMove(pub u16);

/// The piece and the kind of move that each code of four bits stands for.
const MOVE_CODES: [(Role, MoveKind); 13] = [
    (Role::Pawn, MoveKind::Plain),
    (Role::Knight, MoveKind::Plain),
    (Role::Bishop, MoveKind::Plain),
    (Role::Rook, MoveKind::Plain),
    (Role::Queen, MoveKind::Plain),
    (Role::King, MoveKind::Plain),
    (Role::Pawn, MoveKind::EnPassant),
    (Role::Pawn, MoveKind::Promotion(Role::Knight)),
    (Role::Pawn, MoveKind::Promotion(Role::Bishop)),
    (Role::Pawn, MoveKind::Promotion(Role::Rook)),
    (Role::Pawn, MoveKind::Promotion(Role::Queen)),
    (Role::King, MoveKind::Castling),
    (Role::King, MoveKind::Null),
];

impl PackedMove {
    /// Stands where a game has no further move.
    pub const NONE: Self = Self(u16::MAX);

    #[inline]
    pub fn of(played: Move) -> Self {
        let code = match played.kind {
            MoveKind::Plain => played.role as u16,
            MoveKind::EnPassant => 6,
            MoveKind::Promotion(role) => 6 + role as u16,
            MoveKind::Castling => 11,
            MoveKind::Null => 12,
            MoveKind::Drop => unreachable!("only moves of chess are packed"),
        };
        Self(code << 12 | (played.to.index() as u16) << 6 | played.from.index() as u16)
    }

    #[inline]
    pub fn unpacked(self) -> Option<Move> {
        let &(role, kind) = MOVE_CODES.get(usize::from(self.0 >> 12))?;
        Some(Move { from: Square::from_index(self.0 as u8), to: Square::from_index((self.0 >> 6) as u8), role, kind })
    }
}

/// What tells apart two positions with the same pieces and the same side to move: the castling rights, and the file of
/// a legal capture en passant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PackedRights(pub u8);

impl PackedRights {
    /// Stands for rights that one byte cannot hold, such as castling with a rook that is not in a corner.
    pub const UNKNOWN: Self = Self(u8::MAX);

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        const CORNERS: u64 = 0x8100_0000_0000_0081;
        let rooks = (position.castling_rooks(Color::White) | position.castling_rooks(Color::Black)).0;
        if rooks & !CORNERS != 0 {
            return Self::UNKNOWN;
        }
        let castling = (rooks & 1 | rooks >> 6 & 2 | rooks >> 54 & 4 | rooks >> 60 & 8) as u8;
        Self(castling | position.en_passant().map_or(0, |square| square.file() + 1) << 4)
    }
}

impl Position {
    pub(crate) const PACKED_WORDS: usize = 7;

    /// The position without its move counters.
    pub(crate) fn to_words(self) -> [u64; Self::PACKED_WORDS] {
        let [white, first, second, third] = self.board.packed().map(|set| set.0);
        let flags = self.turn as u64 | u64::from(self.chess960) << 1;
        [white, first, second, third, self.unmoved.0, self.passed.0, flags]
    }

    pub(crate) fn from_words([white, first, second, third, unmoved, passed, flags]: [u64; Self::PACKED_WORDS]) -> Self {
        let board = Board::unpacked([white, first, second, third].map(Bitboard));
        let turn = Color::ALL[flags as usize & 1];
        Self {
            board,
            unmoved: Bitboard(unmoved),
            passed: Bitboard(passed),
            turn,
            check: board.is_in_check(turn),
            chess960: flags & 2 != 0,
            ..Self::new()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPECIAL_MOVES: &str = "r3k2r/1P6/8/3pP3/8/2N2B2/3Q4/R3K2R w KQkq d6 0 1";

    #[test]
    fn every_kind_of_move_is_unpacked_as_it_was() {
        let position = Position::from_fen(SPECIAL_MOVES).unwrap();
        for played in position.legal_moves().into_iter().chain(position.null_move()) {
            assert_eq!(PackedMove::of(played).unpacked(), Some(played));
        }
        assert_eq!(PackedMove::NONE.unpacked(), None);
    }

    #[test]
    fn a_position_is_unpacked_as_it_was() {
        for fen in [SPECIAL_MOVES, "1r2k1r1/8/8/8/8/8/4R3/1R2K3 b Bgb - 0 1"] {
            let position = Position::from_fen(fen).unwrap();
            let unpacked = Position::from_words(position.to_words());
            assert_eq!((unpacked, unpacked.is_check()), (position, position.is_check()));
        }
    }

    #[test]
    fn each_right_changes_the_packed_rights() {
        let rights = ["KQkq d6", "KQkq -", "Qkq -", "Kkq -", "KQq -", "KQk -", "- -"]
            .map(|rights| PackedRights::of(&Position::from_fen(&SPECIAL_MOVES.replace("KQkq d6", rights)).unwrap()).0);
        assert_eq!(std::collections::BTreeSet::from(rights).len(), rights.len());
    }
}
