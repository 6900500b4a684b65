//! An engine's pass over a whole game, and its search of one position.

use std::io;

use super::Engine;
use super::client::SearchResult;
use crate::chess::rules::{Move, Position, positions_along};
use crate::query::Advantage;
use crate::tasks::analysis::{BestLines, Question};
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
    /// Searches the position of a question, unless the game is over there. The engine first forgets its earlier
    /// searches, so that the answer does not depend on which engine of a pool gets which position.
    pub fn answer(&mut self, question: &Question) -> io::Result<BestLines> {
        if question.final_ending().is_some() {
            return Ok(BestLines::default());
        }
        let Question { start, moves, .. } = question;
        self.new_game(start)?;
        let positions = Vec::from_iter(positions_along(*start, moves.iter().copied()).map(|(position, _)| position));
        let SearchResult { chosen, mut found } = self.scored_search(&positions, moves)?;
        found.put_first(chosen);
        Ok(found)
    }

    /// The few best lines after so many plies of a game. There are none if the engine cannot give more than one.
    pub fn rival_lines(&mut self, task: &Task, ply: usize) -> io::Result<Vec<PositionAnalysis>> {
        const RIVALS: u8 = 3;
        let moves = &task.moves[..ply];
        let positions =
            Vec::from_iter(positions_along(task.start, moves.iter().copied()).map(|(position, _)| position));
        if !positions[ply].has_legal_move() || !self.ask_for_lines(RIVALS)? {
            return Ok(Vec::new());
        }
        let found = self.search(&positions, moves)?.found;
        self.ask_for_lines(1)?;
        Ok(found.lines)
    }

    /// Fails if there is no score, unless the move is forced. Some engines play such a move without a search.
    fn scored_search(&mut self, positions: &[Position], moves: &[Move]) -> io::Result<SearchResult> {
        let position = &positions[moves.len()];
        let result = self.search(positions, moves)?;
        if result.found.lines[0].advantage.is_none() && position.legal_moves().len() > 1 {
            return Err(self.lacks_score(position));
        }
        Ok(result)
    }

    /// Returns an analysis of each position, in the order of the game. The positions are searched from last to first,
    /// so that each search profits from what the engine has learnt about the later ones.
    pub fn analyse(&mut self, task: &Task, on_position: impl Fn()) -> io::Result<Vec<PositionAnalysis>> {
        let Task { start, moves, final_advantage } = task;
        self.new_game(start)?;
        let positions = Vec::from_iter(positions_along(*start, moves.iter().copied()).map(|(position, _)| position));
        let mut analyses: Vec<PositionAnalysis> = Vec::new();
        for (ply, position) in positions.iter().enumerate().rev() {
            let settled = final_advantage.filter(|_| ply == moves.len());
            let mut evaluated = PositionAnalysis { advantage: settled, line: Vec::new() };
            if settled.is_none() && position.has_legal_move() {
                evaluated = self.scored_search(&positions, &moves[..ply])?.found.lines.swap_remove(0);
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
