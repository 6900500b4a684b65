//! Castling by the Chess960 rule, which covers standard castling as a special case.

use super::{Bitboard, Color, Move, MoveKind, Position, Role, Square, Wing, attacks};

/// Why castling is not allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CastlingFault {
    KingMoved,
    RookMoved,
    /// The king and the rooks have all moved, or the game started without the right.
    NoRight,
    Blocked {
        by: Square,
    },
    InCheck {
        by: Square,
    },
    Attacked {
        square: Square,
        by: Square,
    },
}

impl Position {
    /// The rooks with which a side still has the right to castle.
    #[inline(always)]
    pub(crate) fn castling_rooks(&self, color: Color) -> Bitboard {
        let unmoved = self.unmoved & self.board.color(color);
        if (unmoved & self.board.role(Role::King)).any() {
            unmoved & self.board.role(Role::Rook)
        } else {
            Bitboard::EMPTY
        }
    }

    /// The rook with which a side still has the right to castle on a wing, though it may not be able to now.
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        (self.castling_rooks(color) & wing.beside(self.board.king(color))).first()
    }

    /// Castling for the side to move, or why it is not allowed.
    #[inline(always)]
    pub(crate) fn castling(&self, wing: Wing) -> Result<Move, CastlingFault> {
        let king = self.board.king(self.turn);
        let unmoved = self.unmoved & self.board.color(self.turn);
        match (unmoved.contains(king), (unmoved & wing.beside(king)).first()) {
            (true, Some(rook)) if self.is_variant() => self.castling_in_variant(king, rook),
            (true, Some(rook)) => self.castling_with(king, rook),
            (true, None) => Err(CastlingFault::RookMoved),
            (false, _) if unmoved.any() => Err(CastlingFault::KingMoved),
            (false, _) => Err(CastlingFault::NoRight),
        }
    }

    /// The squares that the king crosses and lands on, unless a piece is in its way or in the rook's.
    #[inline(always)]
    pub(super) fn castling_path(&self, king: Square, rook: Square) -> Result<Bitboard, CastlingFault> {
        let wing = Wing::of(king, rook);
        let path = |from, to| attacks::between(from, to) | Bitboard::of(to);
        let king_path = path(king, wing.king_target(king.rank()));
        let others = self.board.occupied() ^ Bitboard::of(king) ^ Bitboard::of(rook);
        if let Some(by) = ((king_path | path(rook, wing.rook_target(king.rank()))) & others).first() {
            return Err(CastlingFault::Blocked { by });
        }
        Ok(king_path)
    }

    #[inline(always)]
    pub(super) fn castling_with(&self, king: Square, rook: Square) -> Result<Move, CastlingFault> {
        let king_path = self.castling_path(king, rook)?;
        let others = self.board.occupied() ^ Bitboard::of(king) ^ Bitboard::of(rook);
        if self.check {
            return Err(CastlingFault::InCheck { by: self.board.checkers(self.turn).lowest() });
        }
        // `others` leaves out the castling rook, because in Chess960 that rook may be all that shields the king's
        // target square.
        for square in king_path {
            if let Some(by) = self.board.attackers_through(square, !self.turn, others).first() {
                return Err(CastlingFault::Attacked { square, by });
            }
        }
        Ok(Move { from: king, to: rook, role: Role::King, kind: MoveKind::Castling })
    }
}
