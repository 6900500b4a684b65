//! Reading games that the input is only compared with, such as those of `dedupe --against`.

use std::io;
use std::time::Instant;

use super::arguments::GameArgs;
use super::console::Console;
use super::exit::Failure;
use super::hints::suggest_index;
use super::listener::ConsoleListener;
use super::plan::Reading;
use crate::chess::rules::Rules;
use crate::runtime::io::Inputs;
use crate::runtime::pipeline::{Delivery, Job, Plan, Totals, run_job};

/// The files that an option names for comparison. They are read whole, as UTF-8 and in English, because the options for
/// reading and selecting describe the command's own input.
pub(super) struct Reference {
    pub option: &'static str,
    pub inputs: Inputs,
    /// The rules of games that name none. They are the input's, or else a game would differ from its own copy.
    pub rules: Rules,
    pub ignores_indexes: bool,
}

impl Reference {
    pub fn is_empty(&self) -> bool {
        self.inputs.0.is_empty()
    }

    /// Runs a job over the games. It fails unless every file can be read, since a game that the reference has would
    /// otherwise pass for one that it lacks.
    pub fn run<J: Job>(
        &self,
        job: J,
        console: &Console,
        mut sink: impl FnMut(Delivery<'_, J::Batch>) -> io::Result<()>,
    ) -> Result<Totals, Failure> {
        let whole = Reading::from(&GameArgs::default()).resolve(console)?;
        let plan = Plan { rules: self.rules, ignores_indexes: self.ignores_indexes, ..whole };
        let started = Instant::now();
        let mut listener = ConsoleListener::new(console);
        console.start_progress(self.inputs.stored_bytes());
        let totals = run_job(&self.inputs, plan, job, &mut listener, &mut sink);
        console.hide_progress();
        console.count_unnamed_games();
        let totals = totals?;
        if totals.unreadable_files + totals.not_pgn_files > 0 {
            return Err(Failure::new(format!("not all of {} could be read, so nothing is compared", self.option)));
        }
        suggest_index(&totals, started.elapsed(), console);
        Ok(totals)
    }
}
