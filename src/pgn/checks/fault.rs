//! Faults, which are findings as the replay produces them: located by byte offset, and carrying their repairs.

use crate::chess::rules::Position;
use crate::finding::{Certainty, Code, Edit, Finding, Location, Severity, Span};
use crate::pgn::checks::fault_summary::FaultSummary;

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// The edits of one repair. Either all of them are applied or none.
    pub edits: Vec<Edit>,
    /// The ply of the move and the position in which it is played, if the fault is about a move.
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

    /// The certainty of the repair, which is that of its least certain edit. `None` if there is no repair.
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
    /// The faults that exceed the limit for their code, and are only counted.
    pub omitted: Vec<FaultSummary>,
    least: Severity,
    max_per_code: usize,
    /// Whether the only warnings wanted are those that suggest a wrong or missing move.
    pub wants_only_traces: bool,
    /// How many faults of each code `list` holds.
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

    /// Whether a warning with this code is wanted. Ask before a check that is costly.
    #[inline(always)]
    pub fn wants_warning(&self, code: Code) -> bool {
        self.wants(Severity::Warning) && (!self.wants_only_traces || code.may_betray_a_move())
    }

    /// Reports a fault. `describe` gives the message, and `finish` adds any help or repair. Neither is called unless
    /// the fault's severity is wanted.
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
        self.keep(make());
    }

    /// This is apart from [`Self::push`], which is compiled again for each of its callers.
    #[inline(never)]
    fn keep(&mut self, fault: Fault) {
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

    /// Whether [`Self::report_once`] has already reported this code in this game.
    pub fn has_reported(&self, code: Code) -> bool {
        self.reported & 1 << code as u32 != 0
    }

    /// Reports only the first fault with this code in a game. This suits a habit that runs through the whole game.
    pub fn report_once(&mut self, code: Code, span: Span, describe: impl FnOnce() -> String) {
        if !self.has_reported(code) {
            self.reported |= 1 << code as u32;
            self.report(code, span, describe);
        }
    }
}
