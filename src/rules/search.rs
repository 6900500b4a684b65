//! Finding the move that a player means, backwards from its target square.

use super::{Approach, Bitboard, Color, Move, MoveKind, Piece, Position, Role, Square, attacks};

/// A move other than castling, as far as a player describes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Intent {
    pub role: Role,
    /// Where the piece may stand. For a pawn, this also says whether it captures.
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<Role>,
}

/// An [`Intent`] that claims to be neither a promotion nor en passant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PlainIntent {
    pub role: Role,
    pub approach: Approach,
    pub origins: Bitboard,
    pub to: Square,
    pub captures: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    None,
    One(Move),
    Several,
}

impl Position {
    /// The pieces that could do as intended if the board held nothing else.
    #[inline]
    pub(super) fn within_reach(&self, intent: Intent) -> Bitboard {
        let origins = |capture| attacks::origins(self.turn, Approach::of(intent.role, capture), intent.to);
        (origins(false) | origins(true)) & self.board.pieces(self.turn, intent.role) & intent.origins
    }

    /// The move from a square within reach, if only the king's safety is left to check.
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
            Some(Role::Pawn | Role::King) => return None,
            Some(role) => MoveKind::Promotion(role),
        };
        Some(Move { from, to, role, kind })
    }

    /// The legal moves that do as intended.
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
            None => self.find(intent) == Found::One(played) || self.null_move() == Some(played),
        }
    }

    /// Plays the move into `next`, if it is the usual kind: legal, with one piece that has a clear
    /// path, and capturing just if it says so. `None` leaves the matter to [`Self::find`].
    ///
    /// `us` is the side to move, passed in so that it is a constant. Nearly every move in a
    /// database goes through here, so the branches are few and rarely taken.
    #[inline(always)]
    pub(crate) fn play_plain(&self, us: Color, intent: PlainIntent, next: &mut Self) -> Option<Move> {
        let PlainIntent { role, to, .. } = intent;
        let (before, occupied) = (&self.board, self.board.occupied());
        let mut movers = attacks::plain_origins(us, intent.approach, to) & before.pieces(us, role) & intent.origins;
        if movers.has_several() {
            for from in movers {
                let is_blocked = (attacks::between(to, from) & occupied).any();
                movers ^= Bitboard(u64::from(is_blocked) << from.index());
            }
            if movers.has_several() {
                return None;
            }
        }
        let (from, target) = (movers.first()?, Bitboard::of(to));
        let prey = Bitboard(target.0 * u64::from(intent.captures));
        let obstacles = (attacks::between(to, from) | target) & occupied;
        if (obstacles ^ prey | target & before.color(us)).any() {
            return None;
        }

        let played = Move::plain(role, from, to);
        *next = self.advanced(us, played, before.rearranged(movers | target, to, Piece { color: us, role }));
        let (board, our_king, their_king) = (&next.board, before.king(us), before.king(!us));
        let may_be_exposed = self.check | (role == Role::King) | before.sliders_behind(our_king, from, !us).any();
        if may_be_exposed && board.checkers(us).any() {
            return None;
        }
        next.check = if before.sliders_behind(their_king, from, us).any() {
            board.checkers(!us).any()
        } else {
            let is_clear = (attacks::between(their_king, to) & board.occupied()).is_empty();
            attacks::reach(!us, role, their_king).contains(to) & is_clear
        };
        Some(played)
    }
}
