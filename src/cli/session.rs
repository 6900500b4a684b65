//! One run of a command over its games, and the status that results.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::arguments::{OutputArgs, SkipArgs};
use super::console::Console;
use super::exit::{CommandResult, Exit, Failure};
use super::hints::explain_totals;
use super::listener::Messenger;
use super::outputs::{Outputs, Writes};
use super::plan::Reading;
use crate::finding::counted;
use crate::io::{Framing, GameWriter, Inputs, Output};
use crate::pipeline::{Copies, Delivery, Job, Plan, Totals, run_job};

pub(super) struct Session<'a> {
    plan: Plan,
    inputs: Inputs,
    outputs: Outputs<'a>,
    messenger: Messenger<'a>,
    totals: Totals,
    /// The files without games that only a notice has told of.
    unexplained_files: u64,
}

impl<'a> Session<'a> {
    /// Over the files that the arguments name. It fails rather than wait for someone to type one.
    pub fn open<'r>(
        command: &'static str,
        reading: impl Into<Reading<'r>>,
        console: &'a Console,
    ) -> Result<Self, Failure> {
        let reading = reading.into();
        let session = Self::over(Inputs::find(&reading.games.files), reading, console)?;
        if reading.games.files.is_empty() && io::stdin().is_terminal() {
            Err(Failure::NoInput(command))
        } else {
            Ok(session)
        }
    }

    pub fn over(inputs: Inputs, reading: Reading<'_>, console: &'a Console) -> Result<Self, Failure> {
        let plan = reading.resolve(console)?;
        let (outputs, messenger) = (Outputs::new(console, &plan), Messenger { console, rejects: None });
        Ok(Self { plan, inputs, outputs, messenger, totals: Totals::default(), unexplained_files: 0 })
    }

    pub fn console(&self) -> &'a Console {
        self.messenger.console
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn is_in_place(&self) -> bool {
        self.outputs.is_in_place
    }

    /// Opens the file for skipped games, if there is to be one.
    pub fn open_rejects(&mut self, skips: &SkipArgs, output: Option<&Path>) -> Result<(), Failure> {
        self.messenger.rejects = self.side_output("--rejects", skips.rejects.as_deref(), output)?;
        Ok(())
    }

    /// A second file of games, if there is to be one. It is opened before the output.
    pub fn side_output(
        &mut self,
        option: &str,
        path: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Option<GameWriter>, Failure> {
        path.map(|path| self.outputs.side(&mut self.inputs, option, path, output)).transpose()
    }

    /// The file at `path`, or else standard output.
    pub fn output(&mut self, path: Option<&Path>, writes: Writes<'_>) -> Result<Output, Failure> {
        self.outputs.main(&mut self.inputs, path, writes)
    }

    /// For a command that copies games, which an extension such as `.csv` cannot change.
    pub fn game_output(&mut self, output: &OutputArgs) -> Result<GameWriter, Failure> {
        if let Some(other @ ("json" | "jsonl" | "csv" | "parquet" | "arrow" | "epd" | "html")) =
            output.extension().as_deref()
        {
            let remedy = "`chesstool convert` takes the same selection and writes other formats";
            return Err(Failure::new(format!("this command writes PGN, not {other}; {remedy}")));
        }
        if self.plan.source.framing == Framing::Lines && output.extension().as_deref() == Some("pgn") {
            self.console().warning("with --lines, lines are copied; `chesstool convert --to pgn` makes PGN of them");
        }
        self.output(output.path(), Writes::Games).map(GameWriter::new)
    }

    /// Runs a job whose batches are only merged.
    pub fn gather<J: Job>(&mut self, job: J, mut merge: impl FnMut(J::Batch)) -> Result<Totals, Failure> {
        self.run(job, |delivery| {
            merge(delivery.batch);
            Ok::<_, Failure>(())
        })
    }

    pub fn run<J: Job, E: Into<Failure>>(
        &mut self,
        job: J,
        mut sink: impl FnMut(Delivery<'_, J::Batch>) -> Result<(), E>,
    ) -> Result<Totals, Failure> {
        let (console, needs, selection) = (self.messenger.console, job.needs(), &self.plan.selection);
        let mut fields = needs.fields.iter().chain(selection.fields());
        if let Some(field) = fields.find(|field| field.needs_player() && selection.players.is_empty()) {
            return Err(Failure::new(format!(
                "the field {field} is seen from one player's side, so it needs --player"
            )));
        }
        console.start_progress(self.inputs.stored_bytes());
        let totals: Result<_, Failure> =
            run_job(&self.inputs, self.plan.clone(), job, &mut self.messenger, &mut |delivery| {
                sink(delivery).map_err(Into::into)
            });
        console.hide_progress();
        self.totals = totals?;
        self.unexplained_files = if needs.shows_findings { 0 } else { self.totals.not_pgn_files };
        explain_totals(&self.totals, selection, console);
        if self.is_in_place()
            && needs.copies != Copies::Everything
            && selection.is_partial()
            && self.totals.selected > 0
        {
            console.warning(&format!(
                "the input is replaced by its selection alone: {}",
                counted(self.totals.selected, "game")
            ));
        }
        Ok(self.totals.clone())
    }

    /// For a report: says that some games were invalid, and gives the status for that.
    pub fn report_invalid(&self) -> Exit {
        if self.totals.invalid > 0 {
            let games = counted(self.totals.invalid, "game");
            self.messenger.console.tell(&format!("Found errors in {games}; `chesstool validate` explains them."));
        }
        Exit::errors_if(self.totals.invalid > 0)
    }

    /// Makes the outputs appear, unless one would replace an input and might have lost something.
    pub fn finish(self, outputs: impl IntoIterator<Item = Output>, exit: Exit) -> CommandResult {
        let totals = &self.totals;
        let losses = [
            (totals.unreadable_files + totals.not_pgn_files > 0, "not all of the input could be read"),
            (totals.skipped > 0, "games were skipped"),
            (!totals.hints.absent_tags.is_empty() && totals.games > 0, "a field is unknown"),
            (totals.selected == 0, "no game was selected"),
        ];
        if let Some((_, loss)) = losses.into_iter().find(|&(holds, _)| holds && self.is_in_place()) {
            return Err(Failure::new(format!("the input is left as it was, because {loss}")));
        }
        // A mistyped name for the input must not cost the old output.
        let has_read_nothing = totals.games == 0 && totals.unreadable_files + self.unexplained_files > 0;
        let outputs = self.messenger.rejects.map(|rejects| rejects.output).into_iter().chain(outputs);
        outputs.filter(|output| output.is_stdout() || !has_read_nothing).try_for_each(Output::commit)?;

        let has_errors = totals.skipped > 0 && !self.plan.on_skip.is_forgiven || self.unexplained_files > 0;
        Ok(if totals.unreadable_files > 0 { Exit::JobNotDone } else { exit.max(Exit::errors_if(has_errors)) })
    }
}
