//! Why a side cannot mate, so that a ruling can explain it.

use crate::chess::rules::{Color, Move, Position};

/// A forced line that is longer than this is probably a cycle.
const MAX_FORCED_MOVES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Material,
    /// The game ends in stalemate, or in a mate by the other side.
    GameOver,
    Walls,
    /// There is no single cause: each line fails in its own way.
    EveryLine,
}

impl Position {
    /// Explains why `color` cannot mate, which the caller must already know. Returns the forced moves from this
    /// position, and the obstacle in the position after them.
    pub(crate) fn obstacle_to_mate(&self, color: Color) -> (Vec<Move>, Obstacle) {
        let mut position = *self;
        let mut forced = Vec::new();
        while forced.len() <= MAX_FORCED_MOVES {
            match position.legal_moves()[..] {
                _ if position.board.lacks_mating_material(color) => return (forced, Obstacle::Material),
                [] => return (forced, Obstacle::GameOver),
                _ if position.walls_prevent_mate(color) => return (forced, Obstacle::Walls),
                [only] => position = position.after_in_chess(*forced.push_mut(only)),
                _ => break,
            }
        }
        (Vec::new(), Obstacle::EveryLine)
    }
}
