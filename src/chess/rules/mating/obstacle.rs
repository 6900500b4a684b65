//! Why a side cannot mate, for those who must explain it.

use crate::chess::rules::{Color, Move, Position};

/// Past so many, a line that is forced is more likely one that goes round.
const MAX_FORCED_MOVES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Material,
    /// A mate by the other side, or stalemate.
    GameOver,
    Walls,
    /// No one cause: each line fails in its own way.
    EveryLine,
}

impl Position {
    /// For a side that cannot mate: the moves that are forced, and the obstacle that then stands.
    pub(crate) fn obstacle_to_mate(&self, color: Color) -> (Vec<Move>, Obstacle) {
        let (mut position, mut forced) = (*self, Vec::new());
        while forced.len() <= MAX_FORCED_MOVES {
            match position.legal_moves()[..] {
                _ if position.board.lacks_mating_material(color) => return (forced, Obstacle::Material),
                [] => return (forced, Obstacle::GameOver),
                _ if position.is_shut_in(color) => return (forced, Obstacle::Walls),
                [only] => position = position.after(*forced.push_mut(only)),
                _ => break,
            }
        }
        (Vec::new(), Obstacle::EveryLine)
    }
}
