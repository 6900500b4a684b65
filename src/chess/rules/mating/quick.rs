//! The test that is cheap enough for every game. It follows a line only while the moves are forced or the position is
//! blocked.

use super::steps::{ahead, step};
use crate::chess::rules::position::Identity;
use crate::chess::rules::{Bitboard, Color, Position, Role};

/// The most positions that the test expands. Real games need only a handful.
const MAX_POSITIONS: usize = 64;

impl Position {
    /// Whether a quick test proves that no series of legal moves lets `color` mate. If that side's opponent
    /// resigns or runs out of time, the game is then drawn.
    ///
    /// The test recognises insufficient material, forced lines and pawn walls. `false` proves nothing;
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
        self.no_line_mates(color, &mut Vec::new())
    }

    /// Whether the quick test shows that neither side can mate. The position must not be checkmate itself.
    #[inline]
    pub(in crate::chess::rules) fn is_dead(&self) -> bool {
        // The side that has just moved is tested first. It is the less likely to be forced into anything, so its test
        // tends to fail sooner.
        [!self.turn, self.turn].into_iter().all(|color| self.no_line_mates(color, &mut Vec::new()))
    }

    /// Whether every line from here is proved not to end in a mate by `winner`. A position that is already in `seen`
    /// needs no second look, since any doubt about it ends the whole test.
    fn no_line_mates(&self, winner: Color, seen: &mut Vec<Identity>) -> bool {
        if self.board.lacks_mating_material(winner) {
            return true;
        }
        let is_new_structure = seen.is_empty() || self.halfmoves == 0;
        if is_new_structure && self.looks_blocked() && !self.is_checkmate() && self.walls_prevent_mate(winner) {
            return true;
        }
        if !self.check && self.has_spare_moves(self.turn) && self.has_spare_moves(!self.turn)
            || seen.len() == MAX_POSITIONS
        {
            return false;
        }
        // A shortcut: most checks leave the king a step after which both sides have spare moves.
        if seen.is_empty() && self.king_moves().any(|step| self.after_in_chess(step).stays_open_for(winner)) {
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
        moves.into_iter().all(|played| self.after_in_chess(played).no_line_mates(winner, seen))
    }

    fn stays_open_for(&self, winner: Color) -> bool {
        let is_open =
            !self.check && !self.board.lacks_mating_material(winner) && (self.halfmoves > 0 || !self.looks_blocked());
        is_open && self.has_spare_moves(self.turn) && self.has_spare_moves(!self.turn)
    }

    /// A cheap guess at whether the position is blocked. A knight, rook or queen that can move can nearly always reach
    /// a pawn and take it.
    #[inline]
    fn looks_blocked(&self) -> bool {
        if self.board.has_unblocked_pawn() {
            return false;
        }
        let steps = [Role::Knight, Role::Rook, Role::Queen].map(|role| step(Color::White, role, self.board.role(role)));
        let free_squares = (steps[0] | steps[1] | steps[2]) & !self.board.occupied();
        !free_squares.has_several()
    }

    /// Whether a side seems to have moves to spare.
    #[inline(always)]
    fn has_spare_moves(&self, color: Color) -> bool {
        let pushes = ahead(color, self.board.pieces(color, Role::Pawn)) & !self.board.occupied();
        pushes.has_several() || self.has_other_spare_moves(color)
    }

    #[inline(never)]
    fn has_other_spare_moves(&self, color: Color) -> bool {
        let board = &self.board;
        let empty = !self.board.occupied();
        let of = |role| step(color, role, board.pieces(color, role));
        let pieces = of(Role::Knight) | of(Role::Bishop) | of(Role::Rook) | of(Role::Queen);
        let is_safe = |&to: &_| board.attackers_through(to, !color, board.occupied()).is_empty();
        let spare: Bitboard = (pieces | ahead(color, board.pieces(color, Role::Pawn))) & empty;
        spare.has_several() || (of(Role::King) & empty).into_iter().filter(is_safe).nth(1).is_some()
    }
}
