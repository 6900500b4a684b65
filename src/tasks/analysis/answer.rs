//! What an engine has found in a position.

use super::Question;
use crate::chess::rules::{Move, Position};
use crate::tasks::review::PositionAnalysis;

#[derive(Debug, Clone, Default)]
pub(crate) struct BestLines {
    /// The lines, best first, each with at least one move. There are none if the game is over.
    pub lines: Vec<PositionAnalysis>,
    /// The depth of the best line, if the engine has told it.
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl BestLines {
    /// Puts the line of the move that the engine has chosen first. A weakened engine may choose a move for which it has
    /// given no line. That move then has no score, and takes the place of the last line.
    pub fn put_first(&mut self, chosen: Move) {
        let own = match self.lines.iter().position(|line| line.line[0] == chosen) {
            Some(index) => self.lines.remove(index),
            None => {
                self.lines.pop();
                PositionAnalysis { advantage: None, line: vec![chosen] }
            }
        };
        self.lines.insert(0, own);
    }
}

/// A question together with the engine's lines.
pub(crate) struct Answer<'a> {
    pub question: &'a Question,
    pub position: Position,
    pub found: BestLines,
    /// `None` if the record expects nothing.
    pub is_solved: Option<bool>,
}

impl<'a> Answer<'a> {
    pub fn new(question: &'a Question, found: BestLines) -> Self {
        let position = question.position();
        let is_solved = question
            .expectation
            .as_ref()
            .map(|expected| found.lines.first().is_some_and(|best| expected.is_met_by(best, position.turn())));
        Self { question, position, found, is_solved }
    }
}
