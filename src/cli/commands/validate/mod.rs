//! The `validate` command, which replays games and reports their faults.

mod job;
mod printer;

use super::explain::parse_code;
use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::session::Session;
use crate::finding::{Code, Severity};
use job::{Format, Validate};
use printer::Printer;

/// Replay every move, say how each game ended, and explain each fault
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "validate games.pgn",
    "validate --format short --allow missing-result archive/",
    "validate --format json --each lichess_db.pgn.zst",
]))]
pub(crate) struct Arguments {
    /// The format to write [default: by the extension of -o, or text]
    #[arg(long)]
    format: Option<Format>,

    /// Report on every game, with its result and ending
    #[arg(long)]
    each: bool,

    /// In text, show every finding, not just the first few of each code
    #[arg(long)]
    all: bool,

    /// Also check the standard's export format, and fail on any finding
    #[arg(long)]
    strict: bool,

    /// Silence a code; `chesstool explain` lists them
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = parse_code)]
    allow: Vec<Code>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

/// How many findings of each code the text format shows without `--all`.
const FIRST_FEW: u64 = 5;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let format = arguments.output.format(arguments.format).unwrap_or(Format::Text);
    let max_shown = if format == Format::Text && !arguments.all { FIRST_FEW } else { u64::MAX };
    let mut session = Session::open("validate", &arguments.games, console)?;
    let mut out = session.output(arguments.output.path(), Writes::Other(&format_name(&format)))?;

    let mut printer =
        Printer::new(format, max_shown, console.paint(arguments.output.path()), session.plan().shard_index());
    let least = if arguments.strict { Severity::Note } else { Severity::Warning };
    let job = Validate { format, least, max_shown, each: arguments.each, allowed: arguments.allow.clone() };
    let totals = session.run(job, |delivery| printer.print(&mut out, delivery))?;
    printer.summarise(&mut out, &totals, console)?;

    let least_fatal = if arguments.strict { Severity::Note } else { Severity::Error };
    let has_failed = printer.tally.codes().any(|(code, _)| code.severity() >= least_fatal);
    session.finish([out], Exit::errors_if(has_failed))
}
