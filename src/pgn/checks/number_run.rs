//! A run of wrong move numbers, and what it means.

use super::Number;
use crate::chess::rules::Position;
use crate::finding::{Edit, Span, excerpt};

/// Wrong numbers that follow each other in one line of play, which are one fault.
#[derive(Debug, Clone)]
pub(super) struct Run {
    /// How many variations are open around it.
    pub depth: usize,
    pub first: Number,
    pub first_move: Span,
    pub ply: usize,
    pub position: Position,
    /// By how much the numbers before it were ahead already.
    pub earlier_lead: i64,
    /// The least and the most by which its numbers are ahead.
    pub leads: (i64, i64),
    pub has_wrong_side: bool,
    pub len: usize,
    /// The true number of the last move in it.
    pub last_move_number: u32,
    /// It starts the game, which is set up.
    pub opens_set_up_game: bool,
    /// Why its variation's numbers are right, and the variation's place is not.
    pub misplacement: Option<String>,
    pub edits: Vec<Edit>,
}

/// What comes after a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sequel {
    RightNumber,
    /// The end of the line, or numbers that are wrong by another amount.
    NoRightNumber,
}

impl Run {
    /// By how much its numbers are ahead, if that never changes.
    pub fn steady_lead(&self) -> Option<i64> {
        (self.leads.0 == self.leads.1 && !self.has_wrong_side).then_some(self.leads.0)
    }

    pub fn is_numbered_from_elsewhere(&self) -> bool {
        self.opens_set_up_game && self.steady_lead().is_some()
    }

    pub fn shows_gap(&self) -> bool {
        self.leads.0 > self.earlier_lead && self.misplacement.is_none() && !self.is_numbered_from_elsewhere()
    }

    /// `5. O-O`, as it is written.
    pub fn quoted(&self, text: &[u8]) -> String {
        format!("{} {}", excerpt(self.first.span.of(text)), excerpt(self.first_move.of(text)))
    }

    pub fn describe(&self, text: &[u8], sequel: Sequel) -> String {
        let (side, due) = (self.position.turn(), i64::from(self.position.move_number()) + self.earlier_lead);
        let (word, number) = (excerpt(self.first_move.of(text)), excerpt(self.first.span.of(text)));
        let lost = self.leads.0 - self.earlier_lead;
        let meaning = match &self.misplacement {
            _ if sequel == Sequel::RightNumber => String::new(),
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
