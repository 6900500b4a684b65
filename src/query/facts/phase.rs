//! The three phases of a game.

use crate::chess::rules::{Board, Role};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const NAMES: [&str; 3] = ["opening", "middlegame", "endgame"];

    #[inline(always)]
    pub fn of(board: &Board, move_number: u32) -> Self {
        match (board.occupied() & !board.role(Role::Pawn) & !board.role(Role::King)).len() {
            ..=6 => Self::Endgame,
            11.. if move_number <= 12 => Self::Opening,
            _ => Self::Middlegame,
        }
    }
}
