//! A run of wrong move numbers, and what it means.

use super::MoveNumber;
use crate::chess::rules::Position;
use crate::finding::{Edit, Span, excerpt};

/// Consecutive wrong move numbers in one line of play, which are reported as one fault.
#[derive(Debug, Clone)]
pub(super) struct NumberRun {
    /// How many variations enclose the run.
    pub depth: usize,
    pub first: MoveNumber,
    pub first_move: Span,
    pub ply: usize,
    pub position: Position,
    /// How many moves ahead the numbers already were before the run.
    pub earlier_lead: i64,
    /// The least and the greatest number of moves by which the run's numbers are ahead.
    pub leads: (i64, i64),
    pub has_wrong_side: bool,
    pub len: usize,
    /// The true number of the run's last move.
    pub last_move_number: u32,
    /// Whether the run starts with the first number of a game that has a set-up position.
    pub opens_set_up_game: bool,
    /// An explanation, if the numbers are right but their variation stands in the wrong place.
    pub misplacement: Option<String>,
    pub edits: Vec<Edit>,
}

/// What comes after a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RunEnd {
    RightNumber,
    /// The end of the line, or numbers that are wrong by another amount.
    NoRightNumber,
}

impl NumberRun {
    /// How many moves ahead the run's numbers are, if that never changes and their dots all suit the side to move.
    pub fn steady_lead(&self) -> Option<i64> {
        (self.leads.0 == self.leads.1 && !self.has_wrong_side).then_some(self.leads.0)
    }

    pub fn is_numbered_from_elsewhere(&self) -> bool {
        self.opens_set_up_game && self.steady_lead().is_some()
    }

    pub fn shows_gap(&self) -> bool {
        self.leads.0 > self.earlier_lead && self.misplacement.is_none() && !self.is_numbered_from_elsewhere()
    }

    /// The run's first number and move as they are written, such as `5. O-O`.
    pub fn quoted(&self, text: &[u8]) -> String {
        format!("{} {}", excerpt(self.first.span.of(text)), excerpt(self.first_move.of(text)))
    }

    pub fn describe(&self, text: &[u8], run_end: RunEnd) -> String {
        let side = self.position.turn();
        let due = i64::from(self.position.move_number()) + self.earlier_lead;
        let word = excerpt(self.first_move.of(text));
        let number = excerpt(self.first.span.of(text));
        let lost = self.leads.0 - self.earlier_lead;
        let meaning = match &self.misplacement {
            _ if run_end == RunEnd::RightNumber => String::new(),
            _ if self.is_numbered_from_elsewhere() => ", by the FEN tag's count".to_owned(),
            Some(misplacement) => format!(": {misplacement}"),
            None if self.shows_gap() && self.len == 1 => ": a move may be missing before it".to_owned(),
            None if self.shows_gap() && lost == 1 => {
                "; the numbers stay ahead, so a move is missing before it".to_owned()
            }
            None if self.shows_gap() => "; the numbers stay ahead, so moves are missing before it".to_owned(),
            None if self.leads.1 < self.earlier_lead && self.len > 1 => {
                "; the numbers stay behind, so a move or its number is given twice".to_owned()
            }
            None => String::new(),
        };
        format!("{word} is numbered `{number}`, but is {side}'s move {due}{meaning}")
    }
}
