//! An answer in the words that a player knows.

use super::Answer;
use crate::chess::notation::{numbered_line, san};
use crate::chess::rules::Color;
use crate::finding::counted;
use crate::game::arbiter::situation;
use crate::presentation::diagram::Diagram;
use crate::query::Advantage;
use crate::tasks::review::{PositionAnalysis, advantage_text};

/// How much of a line is shown under a board, and how much in a row of a list.
const PLIES_UNDER_A_BOARD: usize = 12;
const PLIES_IN_A_ROW: usize = 5;

/// A score in words, such as "White is slightly better".
fn assessment(advantage: Advantage) -> String {
    match advantage {
        Advantage::Mate(winner, moves) => format!("{winner} mates in {moves}"),
        Advantage::Centipawns(score) => {
            let leader = if score > 0 { Color::White } else { Color::Black };
            match score.unsigned_abs() {
                ..25 => "the position is level".to_owned(),
                25..75 => format!("{leader} is slightly better"),
                75..200 => format!("{leader} is clearly better"),
                200.. => format!("{leader} is winning"),
            }
        }
    }
}

impl Answer<'_> {
    pub fn diagram(&self) -> Diagram {
        Diagram { last_move: self.question.moves.last().copied(), ..Diagram::of(&self.position) }
    }

    /// Whose turn it is, or how the game has ended.
    pub fn situation(&self) -> String {
        situation(&self.position, self.question.ending())
    }

    /// For each line, its first move with its score, as in `Nf3: White is slightly better (+0.3)`, and then its moves.
    pub fn described_lines(&self) -> impl Iterator<Item = (String, String)> {
        self.found.lines.iter().map(|line| {
            let verdict = match line.advantage {
                Some(mate @ Advantage::Mate(..)) => assessment(mate),
                Some(score) => format!("{} ({})", assessment(score), advantage_text(score)),
                None if self.position.legal_moves().len() == 1 => "the only move".to_owned(),
                None => "the engine's choice, for which it gave no score".to_owned(),
            };
            (format!("{}: {verdict}", san(&self.position, line.line[0])), self.first_moves(line, PLIES_UNDER_A_BOARD))
        })
    }

    /// A sentence that says whether the position is solved, if it is a test.
    pub fn solution_sentence(&self) -> Option<String> {
        let expected = self.question.expectation.as_ref()?.words(&self.position);
        Some(format!("{}: the record expects {expected}.", if self.is_solved? { "Solved" } else { "Not solved" }))
    }

    /// How far the engine has searched, as in `depth 14, 100,000 nodes`.
    pub fn effort(&self) -> String {
        let parts = [
            self.found.depth.map(|depth| format!("depth {depth}")),
            self.found.nodes.map(|nodes| counted(nodes, "node")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// For each line, its score, its first move and a remark, for a list of positions. The remark says whether a test
    /// is solved, and otherwise shows how the line goes.
    pub fn rows(&self) -> Vec<[String; 3]> {
        let row = |line: &PositionAnalysis| {
            let score = line.advantage.map(advantage_text).unwrap_or_default();
            [score, san(&self.position, line.line[0]), self.first_moves(line, PLIES_IN_A_ROW)]
        };
        let mut rows = Vec::from_iter(self.found.lines.iter().map(row));
        match (rows.first_mut(), &self.question.expectation) {
            (None, _) => rows.push([String::new(), String::new(), self.situation()]),
            (Some([.., remark]), _) if self.is_solved == Some(true) => *remark = "solved".to_owned(),
            (Some([.., remark]), Some(expected)) => {
                *remark = format!("failed: expected {}", expected.words(&self.position))
            }
            (Some(_), None) => {}
        }
        rows
    }

    fn first_moves(&self, line: &PositionAnalysis, plies: usize) -> String {
        numbered_line(&self.position, &line.line[..plies.min(line.line.len())])
    }
}
