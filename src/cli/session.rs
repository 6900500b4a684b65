//! One run of a command over its games: the inputs, the output, and the status that results.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::CommandFactory;

use super::arguments::{GameArgs, OutputArgs, SkipArgs};
use super::file_names::check_extension;
use super::listener::{GameWriter, Messenger};
use super::{Cli, Console, Exit, Failure, Outcome};
use crate::export::Column;
use crate::finding::{Severity, listed};
use crate::game::Options;
use crate::io::{
    Copies, Delivery, FileState, Framing, Inputs, Job, Output, Packing, Plan, Totals, is_archive, is_replaceable,
    is_same_output,
};
use crate::query::{Field, nearest};
use crate::report::{counted, grouped};

/// What a command writes, which decides whether it may replace its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Writes<'a> {
    /// The games that it read.
    Games,
    /// PGN that is something else.
    NewGames,
    /// The format of this name.
    Other(&'a str),
}

pub(super) struct Session<'a> {
    pub plan: Plan,
    inputs: Inputs,
    messenger: Messenger<'a>,
    forgives_skips: bool,
    is_in_place: bool,
    has_side_output: bool,
    totals: Totals,
}

/// Fails with the command's usage if it would otherwise wait for someone to type a file.
pub(super) fn require_input(command: &str, files: &[std::path::PathBuf]) -> Result<(), Failure> {
    if !files.is_empty() || !io::stdin().is_terminal() {
        return Ok(());
    }
    let mut cli = Cli::command();
    cli.build();
    let help = cli.find_subcommand_mut(command).map(|command| command.render_help().ansi().to_string());
    Err(Failure::Rendered(help.unwrap_or_default(), Exit::JobNotDone))
}

impl<'a> Session<'a> {
    pub fn open(command: &str, games: &GameArgs, console: &'a Console) -> Result<Self, Failure> {
        let session = Self::over(Inputs::find(&games.files), games, console)?;
        require_input(command, &games.files).map(|()| session)
    }

    /// Over other inputs than the files of `games`.
    pub fn over(inputs: Inputs, games: &GameArgs, console: &'a Console) -> Result<Self, Failure> {
        let plan = Plan {
            options: Options { language: games.text.lang, ..Options::new(Severity::Error) },
            framing: Framing::Pgn,
            encoding: games.text.encoding,
            selection: games.selection.resolve(games.text.lang, console)?,
            shard: games.selection.shard,
            keeps_rejects: false,
        };
        let messenger = Messenger { console, rejects: None, shows_findings: false };
        Ok(Self {
            plan,
            inputs,
            messenger,
            forgives_skips: false,
            is_in_place: false,
            has_side_output: false,
            totals: Totals::default(),
        })
    }

    pub fn shows_findings(&mut self) {
        self.messenger.shows_findings = true;
    }

    pub fn allow_skips(&mut self, skips: &SkipArgs, output: Option<&Path>) -> Result<(), Failure> {
        self.messenger.rejects = self.side_output("--rejects", skips.rejects.as_deref(), output)?;
        (self.forgives_skips, self.plan.keeps_rejects) = (skips.skip_invalid, skips.rejects.is_some());
        // Advice is worth its time only where someone will read it.
        self.plan.options.advise = !skips.skip_invalid;
        Ok(())
    }

    /// A second file of games, which may be neither an input nor the output. It is opened before that.
    pub fn side_output(
        &mut self,
        option: &str,
        path: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Option<GameWriter>, Failure> {
        let Some(path) = path else { return Ok(None) };
        self.leave_out(Some(path));
        if self.inputs.include(path) || output.is_some_and(|output| is_same_output(output, path)) {
            return Err(Failure::new(format!(
                "{option} needs a file of its own, and {} is already read or written",
                path.display()
            )));
        }
        check_extension(Some(path), "pgn", self.messenger.console);
        let mut side = self.messenger.console.output(Some(path).filter(|path| *path != Path::new("-")))?;
        side.outlive_reader();
        self.has_side_output = true;
        Ok(Some(GameWriter::new(side)))
    }

    /// Keeps the search of a folder from taking an output for an input.
    fn leave_out(&mut self, output: Option<&Path>) {
        if let Some(path) = self.inputs.leave_out(output).filter(|path| path.metadata().is_ok_and(|old| old.len() > 0))
        {
            self.messenger.console.warning(&format!(
                "{} is the output, so its games are not read, and are replaced; to take them in, name it beside its folder",
                path.display()
            ));
        }
    }

    /// Why an input may not be replaced by the output, if it may not.
    fn objection_to_replacing(&self, path: &Path, writes: Writes<'_>) -> io::Result<Option<&'static str>> {
        let objections = [
            (writes != Writes::Games, "the output is not its games"),
            (!is_replaceable(path), "it would be written to while it is read"),
            (is_archive(path)?, "it is an archive, and the output is not"),
            (self.plan.shard.is_some(), "--shard would keep only a part of it"),
            (self.plan.encoding.is_some(), "a wrong --encoding would garble it for good"),
            (Packing::of_file(path)? != Packing::of_name(path), "its compression would change"),
        ];
        Ok(objections.into_iter().find_map(|(holds, objection)| holds.then_some(objection)))
    }

    /// The file at `path`, or else standard output.
    pub fn output(&mut self, path: Option<&Path>, writes: Writes<'_>) -> Result<Output, Failure> {
        self.leave_out(path);
        let replaced = path.filter(|path| self.inputs.include(path));
        if let Some(path) = replaced
            && let Some(objection) = self.objection_to_replacing(path, writes)?
        {
            return Err(Failure::new(format!("{} is an input, and will not be replaced: {objection}", path.display())));
        }
        let format = if let Writes::Other(format) = writes { format } else { "pgn" };
        let is_named_as_pgn =
            |path: &&Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        if let Some(path) = path.filter(|path| format != "pgn" && is_named_as_pgn(path)) {
            return Err(Failure::new(format!("this output is not PGN, so it is not written to {}", path.display())));
        }
        check_extension(path, format, self.messenger.console);
        let mut output = self.messenger.console.output(path)?;
        if let Some(path) = replaced {
            output.require_unchanged(FileState::of(path)?);
            self.is_in_place = true;
        }
        if self.has_side_output {
            output.outlive_reader();
        }
        Ok(output)
    }

    /// For a command that copies games, which an extension such as `.csv` cannot change.
    pub fn game_output(&mut self, output: &OutputArgs) -> Result<GameWriter, Failure> {
        match output.extension().as_deref() {
            Some(other @ ("json" | "jsonl" | "csv" | "parquet" | "epd" | "html")) => Err(Failure::new(format!(
                "this command writes PGN, not {other}; `chesstool convert` takes the same selection and writes other formats"
            ))),
            _ => self.output(output.path(), Writes::Games).map(GameWriter::new),
        }
    }

    /// Runs a job whose batches are only merged.
    pub fn gather<J: Job>(&mut self, job: J, mut merge: impl FnMut(J::Batch)) -> Result<Totals, Failure> {
        self.run(job, |delivery| {
            merge(delivery.batch);
            Ok(())
        })
    }

    pub fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    pub fn run<J: Job>(
        &mut self,
        job: J,
        mut sink: impl FnMut(Delivery<'_, J::Batch>) -> io::Result<()>,
    ) -> Result<Totals, Failure> {
        let (console, needs) = (self.messenger.console, job.needs());
        let mut fields = needs.fields.iter().chain(self.plan.selection.fields());
        if let Some(field) = fields.find(|field| field.needs_player() && self.plan.selection.players.is_empty()) {
            return Err(Failure::new(format!(
                "the field {field} is seen from one player's side, so it needs --player"
            )));
        }
        console.start_progress(self.inputs.stored_bytes());
        let totals = crate::io::run(&self.inputs, self.plan.clone(), job, &mut self.messenger, &mut sink);
        console.hide_progress();
        self.totals = totals?;
        self.explain_totals();
        if self.is_in_place
            && needs.copies != Copies::Everything
            && self.plan.selection.is_partial()
            && self.totals.selected > 0
        {
            console.tell(&format!(
                "The input is replaced by its selection alone: {}.",
                counted(self.totals.selected, "game")
            ));
        }
        Ok(self.totals.clone())
    }

    fn explain_totals(&mut self) {
        let (console, totals, selection) = (self.messenger.console, &mut self.totals, &self.plan.selection);
        if totals.games == 0 {
            totals.unseen_fields.clear();
        }
        let mut named = Vec::new();
        for name in totals.unseen_fields.iter().map(Field::name) {
            let is_known = crate::pgn::KnownTag::from_name(name.as_bytes()).is_some();
            let near = nearest(name, Field::known_names())
                .or_else(|| nearest(name, Column::own_names()))
                .filter(|near| !is_known || near.eq_ignore_ascii_case(name) && near.starts_with(char::is_lowercase));
            if !named.contains(&name) {
                console.warning(&format!(
                    "no game has a {name} tag{}",
                    near.map_or(String::new(), |near| format!("; did you mean {near}?"))
                ));
                named.push(name);
            }
        }
        if !selection.players.is_empty() && totals.player_games == 0 && totals.games > 0 {
            let near = listed(totals.near_names.names().map(|name| format!("\"{name}\"")), "or");
            console.warning(&format!(
                "no game has that player{}",
                if near.is_empty() { near } else { format!("; did you mean {near}?") }
            ));
        } else if selection.is_partial() && totals.selected == 0 {
            console.tell(&format!("No game was selected, of {} read.", counted(totals.games, "game")));
        }
        if totals.skipped > 0 {
            console.tell(&format!("Skipped {} of {}.", counted(totals.skipped, "game"), grouped(totals.selected)));
        }
    }

    /// For a report: says that some games were invalid, and gives the status for that.
    pub fn report_invalid(&self) -> Exit {
        if self.totals.invalid > 0 {
            self.messenger.console.tell(&format!(
                "Found errors in {}; `chesstool validate` explains them.",
                counted(self.totals.invalid, "game")
            ));
        }
        Exit::errors_if(self.totals.invalid > 0)
    }

    /// Makes the outputs appear, unless one would replace an input and might have lost something.
    pub fn finish(self, outputs: impl IntoIterator<Item = Output>, exit: Exit) -> Outcome {
        let totals = &self.totals;
        let loss = match () {
            () if totals.unreadable_files + totals.not_pgn_files > 0 => Some("not all of the input could be read"),
            () if totals.skipped > 0 => Some("games were skipped"),
            () if !totals.unseen_fields.is_empty() => Some("a field is unknown"),
            () if totals.selected == 0 => Some("no game was selected"),
            () => None,
        };
        if let Some(loss) = loss.filter(|_| self.is_in_place) {
            return Err(Failure::new(format!("the input is left as it was, because {loss}")));
        }
        // A mistyped name for the input must not cost the old output.
        let has_read_nothing = totals.games == 0
            && (totals.unreadable_files > 0 || totals.not_pgn_files > 0 && !self.messenger.shows_findings);
        let outputs = self.messenger.rejects.map(|rejects| rejects.output).into_iter().chain(outputs);
        outputs.filter(|output| output.is_stdout() || !has_read_nothing).try_for_each(Output::commit)?;
        let has_errors =
            totals.skipped > 0 && !self.forgives_skips || totals.not_pgn_files > 0 && !self.messenger.shows_findings;
        Ok(if totals.unreadable_files > 0 { Exit::JobNotDone } else { exit.max(Exit::errors_if(has_errors)) })
    }
}
