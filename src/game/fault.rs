//! Findings as replay makes them: placed by offset, and carrying their repairs.

use crate::finding::{Code, Edit, Finding, Location, Severity, Span};
use crate::rules::Position;

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// Empty unless the repair can be proved.
    pub edits: Vec<Edit>,
    /// For a fault about a move: its ply, and the position in which it is played.
    pub at_move: Option<(usize, Position)>,
}

impl Fault {
    pub fn new(code: Code, span: Span, message: String) -> Self {
        Self { code, span, message, help: None, edits: Vec::new(), at_move: None }
    }

    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    pub fn edits(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.edits.extend(edits);
        self
    }

    pub fn edit(self, edit: Edit) -> Self {
        self.edits([edit])
    }

    pub fn at_move(mut self, ply: usize, position: &Position) -> Self {
        self.at_move = Some((ply, *position));
        self
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }

    pub fn finding(&self, location: Location) -> Finding {
        Finding { code: self.code, message: self.message.clone(), help: self.help.clone(), location }
    }
}

/// The faults of one game, down to the severity that is wanted.
#[derive(Debug, Clone)]
pub(super) struct Faults {
    pub list: Vec<Fault>,
    least: Severity,
    /// A bit for each code that [`Self::report_once`] has reported.
    reported: u64,
}

impl Faults {
    pub fn new(least: Severity) -> Self {
        Self { list: Vec::new(), least, reported: 0 }
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.reported = 0;
    }

    #[inline(always)]
    pub fn wants(&self, severity: Severity) -> bool {
        severity >= self.least
    }

    /// `describe` gives the message and `finish` adds to the fault; neither runs unless it is wanted.
    #[inline(always)]
    pub fn report_with(
        &mut self,
        code: Code,
        span: Span,
        describe: impl FnOnce() -> String,
        finish: impl FnOnce(Fault) -> Fault,
    ) {
        #[cold]
        #[inline(never)]
        fn push(list: &mut Vec<Fault>, make: impl FnOnce() -> Fault) {
            list.push(make());
        }
        if self.wants(code.severity()) {
            push(&mut self.list, || finish(Fault::new(code, span, describe())));
        }
    }

    #[inline(always)]
    pub fn report(&mut self, code: Code, span: Span, describe: impl FnOnce() -> String) {
        self.report_with(code, span, describe, |fault| fault);
    }

    /// For a habit that runs through a game, and is one fault however often it shows.
    pub fn report_once(&mut self, code: Code, span: Span, describe: impl FnOnce() -> String) {
        if self.reported & 1 << code as u32 == 0 {
            self.reported |= 1 << code as u32;
            self.report(code, span, describe);
        }
    }
}
