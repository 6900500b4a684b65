//! What a move does in a variant, and whether the variant allows it.

use crate::chess::rules::{Bitboard, Color, Move, MoveKind, Position, Role, Rules, Square, attacks};

impl Position {
    /// The position after a move that is known to be pseudo-legal.
    #[inline(never)]
    pub(in crate::chess::rules) fn after_in_variant(self, played: Move) -> Self {
        self.variant_successor(played)
    }

    /// The same as [`Self::after_in_variant`], for a loop that is compiled as one piece.
    #[inline(always)]
    pub(in crate::chess::rules) fn variant_successor(&self, played: Move) -> Self {
        let us = self.turn;
        let mut next = Self { variant: self.variant, ..self.after_unexamined(played) };
        match self.rules() {
            // A null move is written as a king's, but a side may have no king.
            _ if played.is_null() => {
                next.board = self.board;
                next.halfmoves = self.halfmoves.wrapping_add(1);
            }

            Rules::Atomic if self.is_capture(played) => next.explode(played.to),
            // A pawn that advances two squares from the first rank cannot be taken en passant.
            Rules::Horde if played.from.rank() == 0 => next.passed = Bitboard::EMPTY,
            _ => {}
        }
        next.check = next.attackers_of_king(!us).any();
        self.update_holdings(played, &mut next);
        next
    }

    /// Updates the pockets or the count of checks in `next`, which is otherwise the position after the move.
    #[inline(always)]
    pub(in crate::chess::rules) fn update_holdings(&self, played: Move, next: &mut Self) {
        match self.rules() {
            Rules::Crazyhouse => self.update_pockets(played, next),
            Rules::ThreeCheck => next.variant.checks_given[self.turn as usize] += u8::from(next.check),
            _ => {}
        }
    }

    #[inline(always)]
    fn update_pockets(&self, played: Move, next: &mut Self) {
        let pocket = &mut next.variant.pockets[self.turn as usize];
        let promoted = self.variant.promoted;
        if played.kind == MoveKind::Drop {
            pocket[played.role as usize] -= 1;
            next.halfmoves *= u32::from(played.role != Role::Pawn);
            return;
        }
        // This has no branch, since the processor cannot predict whether a move captures. The sum is the number of the
        // role that is taken, and is 0 for a pawn, en passant too.
        let target = Bitboard::of(played.to) & !promoted;
        let mut taken = 0;
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            taken += role as usize * usize::from((self.board.role(role) & target).any());
        }
        pocket[taken.min(Role::Queen as usize)] += u8::from(self.is_capture(played));
        let is_promoted = promoted.contains(played.from) | played.promotion().is_some();
        let touched = Bitboard::of(played.from) | Bitboard::of(played.to);
        next.variant.promoted = promoted & !touched | Bitboard::of(played.to) & Bitboard::all_if(is_promoted);
    }

    /// Removes the piece on a square, and every piece but the pawns around it.
    #[inline(always)]
    fn explode(&mut self, center: Square) {
        let around = attacks::reach(Color::White, Role::King, center) & !self.board.role(Role::Pawn);
        let blast = around | Bitboard::of(center);
        self.board.clear_all(blast);
        self.unmoved &= !blast;
    }

    /// The pieces that give check to a side, by the position's own rules.
    #[inline(always)]
    pub(crate) fn attackers_of_king(&self, color: Color) -> Bitboard {
        match self.board.pieces(color, Role::King).first() {
            Some(king) => self.attackers_of_king_on(king, color, self.board.occupied()),
            None => Bitboard::EMPTY,
        }
    }

    /// The pieces that would give check to a king of `color` on a square, if only `occupied` blocked them.
    #[inline(always)]
    pub(super) fn attackers_of_king_on(&self, square: Square, color: Color, occupied: Bitboard) -> Bitboard {
        let is_immune = match self.rules() {
            Rules::Antichess => true,
            // Taking a king beside one's own would blow up both. And without an enemy king the game is won already.
            Rules::Atomic => {
                (self.board.pieces(!color, Role::King) & !attacks::reach(color, Role::King, square)).is_empty()
            }
            _ => false,
        };
        if is_immune { Bitboard::EMPTY } else { self.board.attackers_through(square, !color, occupied) }
    }

    /// Whether a pseudo-legal move is legal.
    #[inline(never)]
    pub(in crate::chess::rules) fn is_allowed_in_variant(self, played: Move) -> bool {
        self.goal_reached().is_none() && self.allows(played, &self.after_in_variant(played))
    }

    /// Whether a pseudo-legal move that leads to `after` is legal, given that the game goes on.
    #[inline(always)]
    pub(in crate::chess::rules) fn allows(&self, played: Move, after: &Self) -> bool {
        let us = self.turn;
        let obeys_own_rule = match self.rules() {
            Rules::Antichess => return self.is_capture(played) || !self.can_capture(),
            // A king that captures blows itself up, so this also keeps kings from capturing.
            Rules::Atomic => after.board.pieces(us, Role::King).any(),
            Rules::RacingKings => !after.check,
            _ => true,
        };
        // A drop cannot uncover a check.
        obeys_own_rule && (played.kind == MoveKind::Drop && !self.check || after.attackers_of_king(us).is_empty())
    }

    /// Whether the side to move attacks any piece, or could capture en passant.
    #[inline(always)]
    fn can_capture(&self) -> bool {
        let us = self.turn;
        let prey = self.board.color(!us);
        let pawns = self.board.pieces(us, Role::Pawn);
        let leftwards = (pawns & !Bitboard::file(0)).shift(us.forward() - 1);
        let rightwards = (pawns & !Bitboard::file(7)).shift(us.forward() + 1);
        let mut attacked = (leftwards | rightwards) & (prey | self.passed);
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
            for from in self.board.pieces(us, role) {
                attacked |= attacks::of(us, role, from, self.board.occupied()) & prey;
            }
        }
        attacked.any()
    }
}
