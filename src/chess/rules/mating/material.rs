//! Whether a side has enough material to mate.

use crate::chess::rules::{Bitboard, Board, Color, Role};

impl Board {
    /// Whether the material rules out any mate by `color`, even with the opponent's help.
    #[inline]
    pub fn lacks_mating_material(&self, color: Color) -> bool {
        let ours = self.color(color) & !self.role(Role::King);
        let knights = self.role(Role::Knight);
        let bishops = self.role(Role::Bishop);
        if (ours & self.pawns_and_majors()).any() {
            false
        } else if (ours & knights).any() {
            // A lone knight can mate only if an enemy piece blocks a flight square. A queen will not do, because from
            // there it could take the knight.
            !ours.has_several() && (self.color(!color) & !self.role(Role::King) & !self.role(Role::Queen)).is_empty()
        } else {
            let share_a_shade = (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
            ours.is_empty() || share_a_shade && (knights | self.role(Role::Pawn)).is_empty()
        }
    }
}
