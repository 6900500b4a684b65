//! A compact form of a fault, with just enough to count it.

use crate::finding::{Certainty, Code, Severity};

#[derive(Debug, Clone, Copy)]
pub(crate) struct FaultSummary {
    pub code: Code,
    /// The certainty of the fault's repair, if it has one.
    pub certainty: Option<Certainty>,
    pub(super) start: u32,
}

impl FaultSummary {
    pub fn is_error(self) -> bool {
        self.code.severity() == Severity::Error
    }

    /// Whether the fault is a sign of a wrong or missing move, which no repair can remove without guessing.
    pub fn is_trace(self) -> bool {
        self.code.may_betray_a_move() && self.certainty.is_none_or(Certainty::is_guess)
    }
}
