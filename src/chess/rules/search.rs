//! Finding the move that a player means, backwards from its target square.

use super::attacks::{self, SquareTables};
use super::{Approach, Bitboard, Color, History, Move, MoveKind, Piece, Position, Role, Square};

/// A move other than castling, as far as a player describes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Intent {
    pub role: Role,
    /// The squares that the piece may come from. A pawn's origins also imply whether it captures.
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
        (origins(false) | origins(true)) & self.board.pieces(self.turn, intent.role) & intent.origins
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
            Some(Role::Pawn | Role::King) => return None,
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
            None => self.find(intent) == Found::One(played) || self.null_move() == Some(played),
        }
    }

    /// The fast path for playing a move: writes the new position to `next` and records the move in `history`. The move
    /// must be legal, exactly one piece must have a clear path, and the move must capture if and only if it says so.
    /// Otherwise the result is `None`, and the caller falls back on [`Self::find`].
    ///
    /// `us` is the side to move, passed in so that it is a constant. Nearly every move in a
    /// database goes through here, so the branches are few and rarely taken.
    #[inline(always)]
    pub(crate) fn play_plain(
        &self,
        us: Color,
        intent: PlainIntent,
        next: &mut Self,
        history: &mut History,
    ) -> Option<Move> {
        let PlainIntent { role, to, .. } = intent;
        let before = &self.board;
        let occupied = self.board.occupied();
        let at_target = SquareTables::of(to);
        let mut mover = at_target.plain_origins(us, intent.approach) & before.pieces(us, role) & intent.origins;
        if mover.has_several() {
            for from in mover {
                let is_blocked = (at_target.between(from) & occupied).any();
                mover ^= Bitboard(u64::from(is_blocked) << from.index());
            }
            if mover.has_several() {
                return None;
            }
        }
        let from = mover.first()?;
        let target = Bitboard::of(to);
        let path = at_target.between(from);
        let captures = Bitboard::all_if(intent.captures);
        if (path & occupied | target & (before.color(us) | before.color(!us) ^ captures)).any() {
            return None;
        }

        // This does the same as `after`, but reuses the values that were computed above.
        let touched = mover | target;
        let is_pawn = Bitboard::all_if(role == Role::Pawn);
        next.board = before.rearranged(touched, to, Piece { color: us, role });
        next.unmoved = self.unmoved & !touched;
        next.passed = path & is_pawn;
        next.halfmoves = (self.halfmoves + 1) & !(is_pawn | captures).0 as u32;
        next.fullmoves = self.fullmoves + u32::from(us == Color::Black);
        next.turn = !us;
        next.chess960 = self.chess960;

        let played = Move::plain(role, from, to);
        history.push(self, played);

        // `next` is not read here, which leaves the compiler free to write it as vectors.
        let at_their_king = SquareTables::of(before.king(!us));
        next.check = (at_their_king.attackers(us, role) & target).any()
            & (at_their_king.between(to) & occupied & !mover).is_empty();
        let behind = at_their_king.beyond(from) & before.color(us)
            | SquareTables::of(before.king(us)).beyond(from) & before.color(!us);
        let sliders = before.role(Role::Bishop) | before.role(Role::Rook) | before.role(Role::Queen);
        let needs_closer_look =
            (behind & sliders | before.role(Role::King) & mover | Bitboard(self.check.into())).any();
        if needs_closer_look && !next.settle_checks(us) {
            history.pop();
            return None;
        }
        Some(played)
    }

    /// Works out `check` in full after a move by `us`, and returns whether the king of `us` is safe.
    #[inline(always)]
    fn settle_checks(&mut self, us: Color) -> bool {
        // `black_box` hides where `self` came from, so that the compiler does not keep the position in registers for
        // the sake of this rare branch.
        let this = std::hint::black_box(self);
        this.check = this.board.checkers(!us).any();
        this.board.checkers(us).is_empty()
    }
}
