//! An engine's pass over a whole game.

use std::io;

use super::Engine;
use crate::chess::rules::{Move, Position, positions_along};
use crate::query::Advantage;
use crate::tasks::review::Insight;

#[derive(Debug, Clone)]
pub(crate) struct Task {
    pub start: Position,
    pub moves: Vec<Move>,
    /// If the game ended on the board.
    pub final_advantage: Option<Advantage>,
}

impl Engine {
    /// For each position from the start. It goes backwards, so that each search profits from what came of it.
    pub(super) fn analyse(&mut self, task: &Task, on_position: impl Fn()) -> io::Result<Vec<Insight>> {
        let Task { start, moves, final_advantage } = task;
        self.new_game(start)?;
        let positions = Vec::from_iter(positions_along(*start, moves.iter().copied()).map(|(position, _)| position));
        let mut insights: Vec<Insight> = Vec::new();
        for (ply, position) in positions.iter().enumerate().rev() {
            let settled = final_advantage.filter(|_| ply == moves.len());
            let mut insight = Insight { advantage: settled, line: Vec::new() };
            if settled.is_none() && position.has_legal_move() {
                insight = self.search(&positions, &moves[..ply])?.insight;
                // Some engines play a forced move without a search. It takes the score of the position after it.
                if insight.advantage.is_none() && position.legal_moves().len() > 1 {
                    return Err(self.lacks_score(position));
                }
            }
            // Where its own move was played, the search after it saw further; and such a move is no error.
            if let Some(next) = insights.last().filter(|_| insight.line.first() == Some(&moves[ply])) {
                let from_next = next.advantage.map(|advantage| match advantage {
                    Advantage::Mate(winner, left) if winner == position.turn() => Advantage::Mate(winner, left + 1),
                    other => other,
                });
                insight.advantage = from_next.or(insight.advantage);
                insight.line.splice(1.., next.line.iter().copied().take(30));
            }
            insights.push(insight);
            on_position();
        }
        insights.reverse();
        Ok(insights)
    }
}
