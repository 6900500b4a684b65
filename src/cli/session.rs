//! One run of a command over its games, and the status that results.

use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::arguments::{OutputArgs, PositionArgs, SkipArgs};
use super::console::Console;
use super::exit::{CommandResult, Exit, Failure};
use super::hints::{explain_totals, suggest_index};
use super::listener::ConsoleListener;
use super::outputs::{Outputs, Writes};
use super::plan::Reading;
use super::reference::Reference;
use crate::chess::rules::Position;
use crate::finding::counted;
use crate::query::Property;
use crate::runtime::io::{Framing, GameWriter, Input, Inputs, Output, is_same_output};
use crate::runtime::pipeline::{Copies, Delivery, Job, Plan, Totals, count_selected, run_job};

/// A larger input is not read an extra time just to give a progress bar its length.
const MAX_BYTES_COUNTED: u64 = 1 << 30;

/// One run of a command. It opens the outputs, runs a job over the inputs, and decides from the totals whether the
/// outputs are kept and what the exit status is.
pub(super) struct Session<'a> {
    plan: Plan,
    inputs: Inputs,
    outputs: Outputs<'a>,
    listener: ConsoleListener<'a>,
    totals: Totals,
    /// How many files held no game and were reported only by a notice, not among the job's own findings.
    unexplained_files: u64,
}

impl<'a> Session<'a> {
    /// Opens a session on the files that the arguments name. If there are none and standard input is a terminal, this
    /// fails rather than wait for someone to type the input.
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

    /// Opens a session on the positions that were typed, or else on the files. With `--moves` and no input at all, the
    /// position is the usual start.
    pub fn open_or_typed(
        command: &'static str,
        source: &[String],
        position: &PositionArgs,
        reading: Reading<'_>,
        console: &'a Console,
    ) -> Result<Self, Failure> {
        let has_no_input = || io::stdin().is_terminal() || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
        let rules = reading.games.input.rules.usual;
        let lines = match position.typed_fens(source, rules) {
            Some(lines) if !lines.trim().is_empty() => lines,
            Some(_) => Position::start_of(rules).fen(),
            None if source.is_empty() && position.moves.is_some() && has_no_input() => Position::start_of(rules).fen(),
            None => return Self::open(command, reading, console),
        };
        Self::over(Inputs::argument("FEN", &lines), Reading { framing: Framing::Positions, ..reading }, console)
    }

    pub fn over(inputs: Inputs, reading: Reading<'_>, console: &'a Console) -> Result<Self, Failure> {
        let plan = reading.resolve(console)?;
        let outputs = Outputs::new(console, &plan);
        let listener = ConsoleListener::new(console);
        Ok(Self { plan, inputs, outputs, listener, totals: Totals::default(), unexplained_files: 0 })
    }

    pub fn console(&self) -> &'a Console {
        self.listener.console
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn is_in_place(&self) -> bool {
        self.outputs.replaced_input.is_some()
    }

    /// Keeps the outputs that are opened later from replacing a file that an option reads.
    pub fn protect(&mut self, option: &'static str, path: &Path) {
        self.outputs.protect(option, path);
    }

    /// Finds the files of games that an option names for comparison, and keeps the outputs from replacing them. Call
    /// this before opening any output.
    pub fn reference(&mut self, option: &'static str, paths: &[PathBuf]) -> Reference {
        let mut inputs = if paths.is_empty() { Inputs(Vec::new()) } else { Inputs::find(paths) };
        // A file that is an input and merely lies in such a folder would otherwise be compared with itself.
        inputs.0.retain(|input| !matches!(input, Input::InFolder(path, _) if self.inputs.include(path)));
        // A file that is named twice, or also through its folder, counts once.
        let mut seen = std::collections::HashSet::new();
        inputs.0.retain(|input| match input {
            Input::File(path) | Input::InFolder(path, _) => path.canonicalize().map_or(true, |real| seen.insert(real)),
            _ => true,
        });
        for input in &inputs.0 {
            if let Input::File(path) | Input::InFolder(path, _) = input {
                self.protect(option, path);
            }
        }
        Reference { option, inputs, rules: self.plan.rules, ignores_indexes: self.plan.ignores_indexes }
    }

    /// Takes `--limit` out of the selection, for a command that applies it to its output.
    pub fn take_limit(&mut self) -> Option<u64> {
        self.plan.selection.limit.take()
    }

    /// Leaves the progress bar to a command whose work takes far longer than its reading. Returns how many games are
    /// selected, if the bar would be seen and the input can be read twice.
    pub fn take_over_progress(&mut self) -> io::Result<Option<u64>> {
        self.listener.shows_progress = false;
        let is_worth_counting = self.console().shows_progress()
            && self.inputs.stored_bytes().is_some_and(|bytes| bytes <= MAX_BYTES_COUNTED);
        is_worth_counting.then(|| count_selected(&self.inputs, &self.plan)).transpose()
    }

    /// Records that the command compared text that is not UTF-8, after the pipeline had run.
    pub fn note_compared_other_encoding(&mut self) {
        self.totals.compared_other_encoding |= !self.plan.accepts_replacement();
    }

    /// Opens the file for skipped games, if there is to be one.
    pub fn open_rejects(&mut self, skips: &SkipArgs, output: Option<&Path>) -> Result<(), Failure> {
        self.listener.rejects = self.side_output("--rejects", skips.rejects.as_deref(), output)?;
        Ok(())
    }

    /// Opens a second file of games, if `path` names one. Call this before opening the main output.
    pub fn side_output(
        &mut self,
        option: &str,
        path: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Option<GameWriter>, Failure> {
        path.map(|path| self.outputs.side(&mut self.inputs, option, path, output)).transpose()
    }

    /// Opens the main output: the file at `path`, or standard output if there is no path.
    pub fn output(&mut self, path: Option<&Path>, writes: Writes<'_>) -> Result<Output, Failure> {
        self.outputs.main(&mut self.inputs, path, writes)
    }

    /// Opens the main output of a command that copies games. Such a command cannot write another format, so an
    /// extension such as `.csv` is refused.
    pub fn game_output(&mut self, output: &OutputArgs, writes: Writes<'_>) -> Result<GameWriter, Failure> {
        if let Some(other @ ("json" | "jsonl" | "csv" | "parquet" | "arrow" | "html")) = output.extension().as_deref() {
            let remedy = "`chesstool convert` takes the same selection and writes other formats";
            return Err(Failure::new(format!("this command writes PGN, not {other}; {remedy}")));
        }
        if self.plan.source.framing == Framing::Lines && output.extension().as_deref() == Some("pgn") {
            self.console().warning("with --lines, lines are copied; `chesstool convert --to pgn` makes PGN of them");
        }
        Ok(GameWriter::named(self.output(output.path(), writes)?, output.extension().as_deref()))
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
        let console = self.listener.console;
        let needs = job.needs();
        let selection = &self.plan.selection;
        let mut fields = needs.fields.iter().chain(selection.fields());
        if let Some(field) = fields.find(|field| field.has(Property::NeedsPlayer) && selection.players.is_empty()) {
            return Err(Failure::new(format!(
                "the field {field} is seen from one player's side, so it needs --player"
            )));
        }
        if self.is_in_place() && selection.is_partial() && needs.copies != Copies::Everything {
            return Err(Failure::drops_games(""));
        }
        self.listener.may_name_encoding = !self.inputs.are_several() && !self.is_in_place();
        if self.listener.shows_progress {
            console.start_progress(self.inputs.stored_bytes());
        }
        let started = Instant::now();
        let totals: Result<_, Failure> =
            run_job(&self.inputs, self.plan.clone(), job, &mut self.listener, &mut |delivery| {
                sink(delivery).map_err(Into::into)
            });
        if self.listener.shows_progress {
            console.hide_progress();
        }
        console.count_unnamed_games();
        self.totals = totals?;
        self.unexplained_files = if needs.shows_findings { 0 } else { self.totals.not_pgn_files };
        explain_totals(&self.totals, selection, console);
        suggest_index(&self.totals, started.elapsed(), console);
        Ok(self.totals.clone())
    }

    /// Tells the user if some games were invalid, and returns the matching exit status. Commands that write reports
    /// call this.
    pub fn report_invalid(&self) -> Exit {
        if self.totals.invalid > 0 {
            let games = counted(self.totals.invalid, "game");
            self.listener.console.tell(&format!("Found errors in {games}; `chesstool validate` explains them."));
        }
        Exit::errors_if(self.totals.invalid > 0 && !self.plan.on_skip.is_forgiven)
    }

    /// Why the job that has run was given no game, in words for the reader of a page.
    pub fn why_no_games(&self) -> &'static str {
        match self.totals {
            Totals { games: 0, .. } => "There is nothing to show, because the file has no games.",
            Totals { selected: 0, .. } => "There is nothing to show, because no game matches what was asked for.",
            _ => "There is nothing to show, because every game has an error or is of another variant.",
        }
    }

    pub fn has_selected_none(&self) -> bool {
        self.totals.selected == 0
    }

    /// Commits the outputs and returns the final exit status. Nothing is committed if the job has failed and an output
    /// would replace a file.
    pub fn finish(mut self, outputs: impl IntoIterator<Item = Output>, exit: Exit) -> CommandResult {
        let rejects = self.listener.rejects.take().map(|rejects| rejects.output);
        let mut outputs = Vec::from_iter(rejects.into_iter().chain(outputs));
        outputs.iter_mut().try_for_each(Output::complete)?;
        if let Some(loss) = self.possible_loss(&outputs).filter(|_| self.is_in_place()) {
            return Err(Failure::new(format!("the input is left as it was, because {loss}")));
        }
        let totals = &self.totals;
        let console = self.console();
        let has_failed = totals.unreadable_files > 0;
        // A mistyped name for the input must not leave an empty output either.
        let has_read_nothing = totals.games == 0 && totals.unreadable_files + self.unexplained_files > 0;
        if has_failed && outputs.iter().any(Output::replaces_file) {
            console.error("not all of the input could be read, so no file is written or replaced");
        } else if !has_read_nothing {
            outputs.into_iter().try_for_each(Output::commit)?;
        }
        if totals.compared_other_encoding {
            console.error("text that is not UTF-8 had to be compared, so this answer may be wrong");
        }
        let has_gaps = totals.skipped + totals.disproved_results > 0 && !self.plan.on_skip.is_forgiven;
        let has_errors = has_gaps || totals.compared_other_encoding || self.unexplained_files > 0;
        Ok(if has_failed { Exit::JobNotDone } else { exit.max(Exit::errors_if(has_errors)) })
    }

    /// Why the outputs may lack something that the input has.
    fn possible_loss(&self, outputs: &[Output]) -> Option<&'static str> {
        let totals = &self.totals;
        let is_another_file = |file: &String| {
            self.outputs.replaced_input.as_ref().is_some_and(|own| !is_same_output(own, Path::new(file)))
        };
        let losses = [
            (self.listener.files_not_utf8.iter().any(is_another_file), "it would get text in a second encoding"),
            (totals.unreadable_files + totals.not_pgn_files > 0, "not all of the input could be read"),
            (totals.skipped > 0, "games were skipped"),
            (totals.erased_traces > 0, "the traces of wrong moves would be erased; `chesstool fix` keeps them"),
            (!totals.hints.absent_tags.is_empty() && totals.games > 0, "a field is unknown"),
            (totals.selected == 0, "no game was selected"),
            (outputs.iter().any(Output::has_lost_reader), "a pipe closed before it had taken all of its games"),
        ];
        losses.into_iter().find_map(|(holds, loss)| holds.then_some(loss))
    }
}
