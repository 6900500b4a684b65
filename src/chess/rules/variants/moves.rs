//! The legal moves of a variant's position, and why another move is not legal.

use crate::chess::rules::{
    Bitboard, CastlingFault, Color, Illegal, Intent, Move, MoveKind, Position, Role, Rules, Square, Wing, attacks,
};

/// What a pawn may become in any variant. Only antichess allows the king.
const PROMOTIONS: [Option<Role>; 5] =
    [Some(Role::Queen), Some(Role::Rook), Some(Role::Bishop), Some(Role::Knight), Some(Role::King)];

impl Position {
    /// Every legal move. The king's come first, since they are the likeliest answer to a check.
    pub(in crate::chess::rules) fn variant_moves(&self) -> impl Iterator<Item = Move> {
        let of_role = move |role| {
            self.board.pieces(self.turn, role).into_iter().flat_map(move |from| self.moves_from(role, from))
        };
        let on_board = Role::ALL.into_iter().rev().flat_map(of_role);
        let castlings = Wing::ALL.into_iter().filter_map(|wing| self.castling(wing).ok());
        let drops_of = move |(role, _)| self.drop_targets(role).into_iter().map(move |to| Move::dropping(role, to));
        let drops = self.variant.pocket(self.turn).flat_map(drops_of);
        on_board.chain(drops).filter(|&played| self.is_allowed_in_variant(played)).chain(castlings)
    }

    #[inline(never)]
    pub(in crate::chess::rules) fn has_move_in_variant(&self) -> bool {
        if !self.rules().moves_as_in_chess() {
            return self.variant_moves().next().is_some();
        }
        let is_double_check = || self.attackers_of_king(self.turn).has_several();
        let can_drop =
            || self.variant.pocket(self.turn).any(|(role, _)| self.drop_targets(role).any()) && !is_double_check();
        self.goal_reached().is_none() && (self.has_move_on_board() || can_drop())
    }

    /// The pseudo-legal moves of one piece, apart from castling.
    fn moves_from(&self, role: Role, from: Square) -> impl Iterator<Item = Move> {
        let us = self.turn;
        let mut targets = attacks::of(us, role, from, self.board.occupied()) & !self.board.color(us);
        if role == Role::Pawn {
            let step = Bitboard::of(from).shift(us.forward());
            targets |= step | step.shift(us.forward());
        }
        targets.into_iter().flat_map(move |to| {
            let promotes = role == Role::Pawn && to.rank() == us.own_rank(7);
            let promotions: &[Option<Role>] = if promotes { &PROMOTIONS } else { &[None] };
            let intents =
                promotions.iter().map(move |&promotion| Intent { role, origins: Bitboard::of(from), to, promotion });
            intents
                .filter(|&intent| self.within_reach(intent).any())
                .filter_map(move |intent| self.unobstructed(from, intent))
        })
    }

    /// The squares on which a piece could be dropped. Against a check, only those that block it are of use.
    fn drop_targets(&self, role: Role) -> Bitboard {
        let blocks = |checker| attacks::between(self.board.king(self.turn), checker);
        let useful = self.attackers_of_king(self.turn).first().map_or(Bitboard::FULL, blocks);
        useful & !self.board.occupied() & !(Bitboard::BACK_RANKS & Bitboard::all_if(role == Role::Pawn))
    }

    /// The drop of a piece from the pocket, if it is pseudo-legal.
    #[inline(always)]
    pub(crate) fn unchecked_drop(&self, role: Role, to: Square) -> Result<Move, Illegal> {
        match role {
            _ if self.rules() != Rules::Crazyhouse => Err(Illegal::NoDrops),
            _ if self.variant.pockets[self.turn as usize][role as usize] == 0 => Err(Illegal::NotInPocket { role }),
            _ if self.board.occupied().contains(to) => Err(Illegal::DropOnPiece { to }),
            Role::Pawn if Bitboard::BACK_RANKS.contains(to) => Err(Illegal::PawnDroppedOnBackRank),
            _ => Ok(Move::dropping(role, to)),
        }
    }

    /// The drop of a piece from the pocket, or why it is not allowed.
    pub(crate) fn dropping(&self, role: Role, to: Square) -> Result<Move, Illegal> {
        let played = self.unchecked_drop(role, to)?;
        if self.check && !self.is_allowed_in_variant(played) { Err(self.why_unsafe(played)) } else { Ok(played) }
    }

    /// Castling with a rook that has the right, or why it is not allowed.
    #[inline(never)]
    pub(in crate::chess::rules) fn castling_in_variant(
        self,
        king: Square,
        rook: Square,
    ) -> Result<Move, CastlingFault> {
        let us = self.turn;
        if self.goal_reached().is_some() {
            return Err(CastlingFault::NoRight);
        }
        let king_path = self.castling_path(king, rook)?;
        if let Some(by) = self.attackers_of_king(us).first() {
            return Err(CastlingFault::InCheck { by });
        }
        // In atomic the king's last square may be safe although the squares before it are not, so the rook must count
        // as a shield until it has moved.
        let played = Move { from: king, to: rook, role: Role::King, kind: MoveKind::Castling };
        let without_king = self.board.occupied() ^ Bitboard::of(king);
        for square in king_path {
            let attackers = if square == played.to() {
                self.after_in_variant(played).attackers_of_king(us)
            } else {
                self.attackers_of_king_on(square, us, without_king)
            };
            if let Some(by) = attackers.first() {
                return Err(CastlingFault::Attacked { square, by });
            }
        }
        Ok(played)
    }

    /// The variant's own rule that a pseudo-legal move breaks, if it is not simply that the king is left in check.
    pub(in crate::chess::rules) fn variant_rule_against(&self, played: Move) -> Option<Illegal> {
        let us = self.turn;
        let after = self.after(played);
        let checkers = after.attackers_of_king(us);
        match self.rules() {
            Rules::Antichess => Some(Illegal::CaptureIsCompulsory),
            Rules::RacingKings if checkers.is_empty() => Some(Illegal::GivesCheck),
            Rules::Atomic if self.is_capture(played) => match checkers.first() {
                _ if played.role == Role::King => Some(Illegal::KingCaptures),
                None => Some(Illegal::BlowsUpOwnKing { king: self.board.king(us) }),
                Some(by) => (!self.attackers_of_king(us).contains(by)).then_some(Illegal::BlastUncovers { by }),
            },
            _ => None,
        }
    }

    /// The square from which a pawn of the horde could reach `to` by advancing two squares from the first rank.
    pub(in crate::chess::rules) fn first_rank_origin(&self, to: Square) -> Bitboard {
        let applies = self.rules() == Rules::Horde && self.turn == Color::White && to.rank() == 2;
        Bitboard::of(to).shift(-16) & Bitboard::all_if(applies)
    }
}
