//! Playing the ordinary moves that make up nearly all of a database.

use super::attacks::SquareTables;
use super::{Approach, Bitboard, Color, History, Move, Piece, Position, Role, Square};

/// An [`Intent`](super::Intent) that claims to be neither a promotion nor en passant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PlainIntent {
    pub role: Role,
    pub approach: Approach,
    pub origins: Bitboard,
    pub to: Square,
    pub captures: bool,
}

/// A written move that has a [`PlainIntent`], with everything worked out that does not depend on the position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PlainMove {
    /// For each side, the squares from which the piece could make the move on an empty board.
    origins: [Bitboard; 2],
    to: Square,
    role: Role,
    /// Each of these is -1 for true and 0 for false, so that it widens to a mask.
    captures: i8,
    is_pawn: i8,
    keeps_clock: i8,
    pub says_check: bool,
    /// The NAG that signs such as `?!` after the move stand for, or 0.
    pub nag: u8,
}

impl PlainMove {
    /// A move that no piece can make.
    pub const NONE: Self = Self {
        origins: [Bitboard::EMPTY; 2],
        to: Square::A1,
        role: Role::Pawn,
        captures: 0,
        is_pawn: 0,
        keeps_clock: 0,
        says_check: false,
        nag: 0,
    };

    #[inline(always)]
    pub fn new(PlainIntent { role, approach, origins, to, captures }: PlainIntent, says_check: bool, nag: u8) -> Self {
        let is_pawn = role == Role::Pawn;
        Self {
            origins: Color::ALL.map(|color| SquareTables::of(to).plain_origins(color, approach) & origins),
            to,
            role,
            captures: -i8::from(captures),
            is_pawn: -i8::from(is_pawn),
            keeps_clock: -i8::from(!is_pawn && !captures),
            says_check,
            nag,
        }
    }
}

/// The tables of the two kings' squares, which are looked up again only when a king moves.
#[derive(Clone, Copy)]
pub(crate) struct KingTables([&'static SquareTables; 2]);

impl KingTables {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        Self([Color::White, Color::Black].map(
            #[inline(always)]
            |color| SquareTables::of(position.board.king(color)),
        ))
    }
}

fn mask(flag: i8) -> Bitboard {
    Bitboard(flag as u64)
}

impl Position {
    /// Prepares a position to be passed to [`Self::play_plain`] as the one after this, which leaves these fields alone.
    #[inline(always)]
    pub(crate) fn prepare_next(&self, next: &mut Self) {
        next.turn = !self.turn;
        next.chess960 = self.chess960;
    }

    /// Plays the move into `next` and `history` if it is of the usual kind: it is legal, just one piece has a clear
    /// path, and it captures exactly if it says so. `None` leaves the matter to [`Self::find`].
    ///
    /// `us` is the side to move, passed in so that it is a constant. Nearly every move in a database goes through
    /// here, so the branches are few and rarely taken.
    #[inline(always)]
    pub(crate) fn play_plain(
        &self,
        us: Color,
        plain: &PlainMove,
        kings: &mut KingTables,
        next: &mut Self,
        history: &mut History,
    ) -> Option<Move> {
        let PlainMove { role, to, .. } = *plain;
        let before = &self.board;
        let occupied = before.occupied();
        let at_target = SquareTables::of(to);
        let mut mover = plain.origins[us as usize] & before.pieces(us, role);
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
        let prey = target & mask(plain.captures);
        if ((path | target) & occupied ^ prey | prey & before.color(us)).any() {
            return None;
        }

        // This does what `after` does, from values that are already at hand.
        let touched = mover | target;
        next.board = before.rearranged(touched, to, Piece { color: us, role });
        next.unmoved = self.unmoved & !touched;
        next.passed = path & mask(plain.is_pawn);
        next.halfmoves = (self.halfmoves + 1) & plain.keeps_clock as u32;
        next.fullmoves = self.fullmoves + u32::from(us == Color::Black);
        let played = Move::plain(role, from, to);
        history.push(self, played);

        // `next` is not read here, which leaves the compiler free to write it as vectors.
        let at_their_king = kings.0[!us as usize];
        let unreached = !at_their_king.attackers(us, role) & target;
        next.check = (unreached | at_their_king.between(to) & occupied & !mover).is_empty();
        let behind =
            at_their_king.beyond(from) & before.color(us) | kings.0[us as usize].beyond(from) & before.color(!us);
        let sliders = before.role(Role::Bishop) | before.role(Role::Rook) | before.role(Role::Queen);
        let needs_closer_look =
            (behind & sliders | before.role(Role::King) & mover | Bitboard(self.check.into())).any();
        if needs_closer_look && !next.settle_checks(us, kings) {
            history.pop();
            return None;
        }
        Some(played)
    }

    /// Like [`Self::play_plain`], in a variant.
    #[inline(always)]
    pub(crate) fn play_plain_in_variant(
        &self,
        plain: &PlainMove,
        next: &mut Self,
        history: &mut History,
    ) -> Option<Move> {
        if !self.rules().moves_as_in_chess() {
            return self.play_if_allowed(self.plain_candidate(plain)?, next, history);
        }
        if self.goal_reached().is_some() {
            return None;
        }
        self.prepare_next(next);
        let played = self.play_plain(self.turn, plain, &mut KingTables::of(self), next, history)?;
        next.variant = self.variant;
        self.update_holdings(played, next);
        Some(played)
    }

    /// The pseudo-legal move that `plain` names, if just one piece has a clear path and it captures exactly if it says
    /// so.
    #[inline(always)]
    fn plain_candidate(&self, plain: &PlainMove) -> Option<Move> {
        let us = self.turn;
        let occupied = self.board.occupied();
        let at_target = SquareTables::of(plain.to);
        let pieces = plain.origins[us as usize] & self.board.pieces(us, plain.role);
        let movers = pieces.filter(|from| (at_target.between(from) & occupied).is_empty());
        let target = Bitboard::of(plain.to);
        let prey = target & mask(plain.captures);
        let fits = !movers.has_several() && (target & occupied ^ prey | prey & self.board.color(us)).is_empty();
        Some(Move::plain(plain.role, movers.first().filter(|_| fits)?, plain.to))
    }

    /// In a variant, plays a pseudo-legal move into `next` and `history`, and returns it if it is legal.
    #[inline(always)]
    pub(crate) fn play_if_allowed(&self, played: Move, next: &mut Self, history: &mut History) -> Option<Move> {
        *next = self.variant_successor(played);
        (self.goal_reached().is_none() && self.allows(played, next)).then(|| {
            history.push(self, played);
            played
        })
    }

    /// Works out `check` in full after a move by `us`, and says whether their own king is safe.
    #[inline(always)]
    fn settle_checks(&mut self, us: Color, kings: &mut KingTables) -> bool {
        // This hides where `self` came from, so that it is not kept in registers for this rare branch.
        let this = std::hint::black_box(self);
        kings.0[us as usize] = SquareTables::of(this.board.king(us));
        this.check = this.board.checkers(!us).any();
        this.board.checkers(us).is_empty()
    }
}
