//! Findings as replay makes them: placed by offset, and carrying their repairs.

use crate::chess::rules::Position;
use crate::finding::Certainty;
use crate::finding::{Code, Edit, Finding, Location, Severity, Span};
use crate::pgn::checks::fault_summary::FaultSummary;

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// One repair, to be made whole or not at all.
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

    /// That of its least certain edit.
    pub fn certainty(&self) -> Option<Certainty> {
        self.edits.iter().map(|edit| edit.certainty).min()
    }

    pub fn summary(&self) -> FaultSummary {
        FaultSummary { code: self.code, certainty: self.certainty(), start: self.span.start as u32 }
    }

    /// The message and the help, on one line.
    pub fn explanation(&self) -> String {
        self.help.iter().fold(self.message.clone(), |message, help| format!("{message} ({help})"))
    }

    pub fn finding(&self, location: Location) -> Finding {
        Finding { code: self.code, message: self.message.clone(), help: self.help.clone(), location }
    }
}

/// The faults of one game, down to the severity that is wanted.
#[derive(Debug, Clone)]
pub(crate) struct Faults {
    pub list: Vec<Fault>,
    /// Those past the most that are kept of each code.
    pub omitted: Vec<FaultSummary>,
    least: Severity,
    max_per_code: usize,
    /// Of the warnings, only the traces of a wrong or missing move are wanted.
    pub wants_only_traces: bool,
    /// By code: how many the list holds.
    kept: [usize; Code::ALL.len()],
    /// A bit for each code that [`Self::report_once`] has reported.
    reported: u64,
}

impl Faults {
    pub fn new(least: Severity, max_per_code: usize) -> Self {
        Self {
            list: Vec::new(),
            omitted: Vec::new(),
            least,
            max_per_code,
            wants_only_traces: false,
            kept: [0; _],
            reported: 0,
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        if !self.list.is_empty() {
            self.forget_from(0);
        }
        self.reported = 0;
    }

    /// Drops the faults that start at `offset` or later.
    #[cold]
    pub fn forget_from(&mut self, offset: usize) {
        for fault in self.list.extract_if(.., |fault| fault.span.start >= offset) {
            self.kept[fault.code as usize] -= 1;
        }
        self.omitted.retain(|fault| (fault.start as usize) < offset);
    }

    #[inline(always)]
    pub fn wants(&self, severity: Severity) -> bool {
        severity >= self.least
    }

    /// For a warning that takes work to look for.
    #[inline(always)]
    pub fn wants_warning(&self, code: Code) -> bool {
        self.wants(Severity::Warning) && (!self.wants_only_traces || code.may_betray_a_move())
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
        if self.wants(code.severity()) {
            self.push(|| finish(Fault::new(code, span, describe())));
        }
    }

    #[cold]
    #[inline(never)]
    pub fn push(&mut self, make: impl FnOnce() -> Fault) {
        let fault = make();
        let kept = &mut self.kept[fault.code as usize];
        if *kept < self.max_per_code {
            *kept += 1;
            self.list.push(fault);
        } else {
            self.omitted.push(fault.summary());
        }
    }

    #[inline(always)]
    pub fn report(&mut self, code: Code, span: Span, describe: impl FnOnce() -> String) {
        self.report_with(code, span, describe, |fault| fault);
    }

    /// Whether [`Self::report_once`] would now say nothing.
    pub fn has_reported(&self, code: Code) -> bool {
        self.reported & 1 << code as u32 != 0
    }

    /// For a habit that runs through a game, and is one fault however often it shows.
    pub fn report_once(&mut self, code: Code, span: Span, describe: impl FnOnce() -> String) {
        if !self.has_reported(code) {
            self.reported |= 1 << code as u32;
            self.report(code, span, describe);
        }
    }
}
