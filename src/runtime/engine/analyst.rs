//! An engine's pass over a whole game.

use std::io;

use super::Engine;
use crate::chess::rules::{Move, Position, positions_along};
use crate::query::Advantage;
use crate::tasks::review::PositionAnalysis;

/// A game for an engine to analyse.
#[derive(Debug, Clone)]
pub(crate) struct Task {
    pub start: Position,
    pub moves: Vec<Move>,
    /// The value of the last position, if the game ended on the board.
    pub final_advantage: Option<Advantage>,
}

impl Engine {
    /// Returns an insight for each position, in the order of the game. The positions are searched from last to first,
    /// so that each search profits from what the engine has learnt about the later ones.
    pub(super) fn analyse(&mut self, task: &Task, on_position: impl Fn()) -> io::Result<Vec<PositionAnalysis>> {
        let Task { start, moves, final_advantage } = task;
        self.new_game(start)?;
        let positions = Vec::from_iter(positions_along(*start, moves.iter().copied()).map(|(position, _)| position));
        let mut analyses: Vec<PositionAnalysis> = Vec::new();
        for (ply, position) in positions.iter().enumerate().rev() {
            let settled = final_advantage.filter(|_| ply == moves.len());
            let mut evaluated = PositionAnalysis { advantage: settled, line: Vec::new() };
            if settled.is_none() && position.has_legal_move() {
                evaluated = self.search(&positions, &moves[..ply])?.evaluated;
                // Some engines play a forced move without a search. It takes the score of the position after it.
                if evaluated.advantage.is_none() && position.legal_moves().len() > 1 {
                    return Err(self.lacks_score(position));
                }
            }
            // If the engine's own choice was played, the next position's score is used. That search saw further, and
            // the engine's own move must not look like a mistake.
            if let Some(next) = analyses.last().filter(|_| evaluated.line.first() == Some(&moves[ply])) {
                let from_next = next.advantage.map(|advantage| match advantage {
                    Advantage::Mate(winner, left) if winner == position.turn() => Advantage::Mate(winner, left + 1),
                    other => other,
                });
                evaluated.advantage = from_next.or(evaluated.advantage);
                evaluated.line.splice(1.., next.line.iter().copied().take(30));
            }
            analyses.push(evaluated);
            on_position();
        }
        analyses.reverse();
        Ok(analyses)
    }
}
