//! Finding the move that a player means, backwards from its target square.

use super::attacks;
use super::{Approach, Bitboard, Move, MoveKind, Position, Role, Rules, Square};

/// A move other than castling, as far as a player describes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Intent {
    pub role: Role,
    /// The squares that the piece may come from. A pawn's origins also imply whether it captures.
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<Role>,
}

/// How many legal moves fit an [`Intent`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    None,
    One(Move),
    Several,
}

impl Position {
    /// The pieces that could make the intended move on an otherwise empty board.
    #[inline]
    pub(super) fn within_reach(&self, intent: Intent) -> Bitboard {
        let origins = |capture| attacks::origins(self.turn, Approach::of(intent.role, capture), intent.to);
        let mut reaching = origins(false) | origins(true);
        if self.is_variant() && intent.role == Role::Pawn {
            reaching |= self.first_rank_origin(intent.to);
        }
        reaching & self.board.pieces(self.turn, intent.role) & intent.origins
    }

    /// The intended move from `from`, which must be within reach, if it is pseudo-legal. The caller still has to check
    /// that the king is safe.
    #[inline]
    pub(super) fn unobstructed(&self, from: Square, intent: Intent) -> Option<Move> {
        let Intent { role, to, promotion, .. } = intent;
        let occupied = self.board.occupied();
        if self.board.color(self.turn).contains(to) || (attacks::between(from, to) & occupied).any() {
            return None;
        }
        let kind = match promotion {
            None if role != Role::Pawn => MoveKind::Plain,
            _ if role != Role::Pawn || promotion.is_some() != Bitboard::BACK_RANKS.contains(to) => return None,
            None if from.file() != to.file() && self.passed.contains(to) => MoveKind::EnPassant,
            _ if (from.file() != to.file()) != occupied.contains(to) => return None,
            None => MoveKind::Plain,
            Some(Role::Pawn) => return None,
            Some(Role::King) if self.rules() != Rules::Antichess => return None,
            Some(role) => MoveKind::Promotion(role),
        };
        Some(Move { from, to, role, kind })
    }

    /// The legal moves that fit `intent`.
    #[inline]
    pub(crate) fn candidates(&self, intent: Intent) -> impl Iterator<Item = Move> {
        let moves = self.within_reach(intent).into_iter().filter_map(move |from| self.unobstructed(from, intent));
        moves.filter(|&played| self.is_safe(played))
    }

    pub(crate) fn find(&self, intent: Intent) -> Found {
        let mut candidates = self.candidates(intent);
        match (candidates.next(), candidates.next()) {
            (None, _) => Found::None,
            (Some(played), None) => Found::One(played),
            _ => Found::Several,
        }
    }

    /// Whether a move, which may have come from any position, is legal in this one.
    pub(crate) fn is_legal(&self, played: Move) -> bool {
        let intent = Intent {
            role: played.role,
            origins: Bitboard::of(played.from),
            to: played.to,
            promotion: played.promotion(),
        };
        match played.wing() {
            Some(wing) => self.castling(wing) == Ok(played),
            None if played.kind == MoveKind::Drop => self.dropping(played.role, played.to) == Ok(played),
            None => self.find(intent) == Found::One(played) || self.null_move() == Some(played),
        }
    }
}
