//! The two sides of the board, on which a king may castle.

use super::{Bitboard, Square};

/// The side on which a king castles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wing {
    /// Short: the king ends on the g-file.
    King,
    /// Long: the king ends on the c-file.
    Queen,
}

impl Wing {
    pub(crate) const ALL: [Self; 2] = [Self::King, Self::Queen];

    pub(crate) fn of(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    pub(crate) fn king_target(self, rank: u8) -> Square {
        Square::at(if self == Self::King { 6 } else { 2 }, rank)
    }

    pub(crate) fn rook_target(self, rank: u8) -> Square {
        Square::at(if self == Self::King { 5 } else { 3 }, rank)
    }

    /// The squares of the king's rank that lie on this side of the king.
    pub(crate) fn beside(self, king: Square) -> Bitboard {
        let below = Bitboard(Bitboard::of(king).0 - 1);
        Bitboard::rank(king.rank()) & if self == Self::King { !(below | Bitboard::of(king)) } else { below }
    }

    /// The rook farthest from the king on this side.
    pub(crate) fn outermost(self, king: Square, rooks: Bitboard) -> Option<Square> {
        let rooks = rooks & self.beside(king);
        if self == Self::King { rooks.last() } else { rooks.first() }
    }
}
