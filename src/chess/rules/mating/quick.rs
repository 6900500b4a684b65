//! The test that is cheap enough for every game: it follows lines only while they are forced or blocked.

use super::steps::{ahead, step};
use crate::chess::rules::position::Identity;
use crate::chess::rules::{Bitboard, Color, Position, Role};

/// Real games need a handful.
const MAX_POSITIONS: usize = 64;

impl Position {
    /// Whether a quick test proves that no series of legal moves lets `color` mate. If that side's opponent
    /// resigns or runs out of time, the game is then drawn.
    ///
    /// It sees too little material, forced lines and walls of pawns. `false` proves nothing;
    /// [`Self::search_for_mate`] goes further.
    ///
    /// ```
    /// use chesstool::{Color, Position};
    ///
    /// let must_take_the_queen = Position::from_fen("7k/6Q1/8/8/8/8/8/K7 b - - 0 1")?;
    /// assert!(must_take_the_queen.cannot_mate(Color::White));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn cannot_mate(&self, color: Color) -> bool {
        if self.is_checkmate() {
            return self.turn == color;
        }
        self.leads_nowhere(color, &mut Vec::new())
    }

    /// Whether the quick test shows that neither side can mate, in a position that is no mate itself.
    #[inline]
    pub(crate) fn is_dead(&self) -> bool {
        // The side that has just given check is the less likely to be forced into anything.
        [!self.turn, self.turn].into_iter().all(|color| self.leads_nowhere(color, &mut Vec::new()))
    }

    /// A position among `seen` needs no second look, since any doubt ends the whole test.
    fn leads_nowhere(&self, winner: Color, seen: &mut Vec<Identity>) -> bool {
        if self.board.lacks_mating_material(winner) {
            return true;
        }
        let is_new_structure = seen.is_empty() || self.halfmoves == 0;
        if is_new_structure && self.looks_blocked() && !self.is_checkmate() && self.is_shut_in(winner) {
            return true;
        }
        if !self.check && self.has_room(self.turn) && self.has_room(!self.turn) || seen.len() == MAX_POSITIONS {
            return false;
        }
        // Most checks leave the king a step, after which both sides have room.
        if seen.is_empty() && self.king_moves().any(|step| self.after(step).has_room_for(winner)) {
            return false;
        }
        let identity = self.identity();
        if seen.contains(&identity) {
            return true;
        }
        seen.push(identity);
        let moves = self.legal_moves();
        if moves.is_empty() {
            return !self.check || self.turn == winner;
        }
        moves.into_iter().all(|played| self.after(played).leads_nowhere(winner, seen))
    }

    fn has_room_for(&self, winner: Color) -> bool {
        let is_open =
            !self.check && !self.board.lacks_mating_material(winner) && (self.halfmoves > 0 || !self.looks_blocked());
        is_open && self.has_room(self.turn) && self.has_room(!self.turn)
    }

    /// A knight, a rook or a queen that can move nearly always gets at a pawn.
    #[inline]
    fn looks_blocked(&self) -> bool {
        let steps = [Role::Knight, Role::Rook, Role::Queen].map(|role| step(Color::White, role, self.board.role(role)));
        let free_squares = (steps[0] | steps[1] | steps[2]) & !self.board.occupied();
        !free_squares.has_several() && !self.board.has_open_road()
    }

    /// Whether a side seems to have moves to spare.
    #[inline]
    fn has_room(&self, color: Color) -> bool {
        let (board, empty) = (&self.board, !self.board.occupied());
        let of = |role| step(color, role, board.pieces(color, role));
        let pieces = of(Role::Knight) | of(Role::Bishop) | of(Role::Rook) | of(Role::Queen);
        let is_safe = |&to: &_| board.attackers_through(to, !color, board.occupied()).is_empty();
        let spare: Bitboard = (pieces | ahead(color, board.pieces(color, Role::Pawn))) & empty;
        spare.has_several() || (of(Role::King) & empty).into_iter().filter(is_safe).nth(1).is_some()
    }
}
