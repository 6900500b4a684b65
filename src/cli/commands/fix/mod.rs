//! The `fix` command, which repairs games and edits their tags.

mod diff;
mod edit_options;
mod job;
mod remarks;

use std::collections::BTreeSet;
use std::io::Write;

use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::finding::printable;
use crate::runtime::io::{Framing, GameWriter};
use crate::tasks::repair::{FixSettings, Repairs};
use diff::DiffWriter;
use edit_options::{EditArgs, warn_of_unmatched};
use job::Fix;
use remarks::{Listing, RemarkCounts, worded};

/// Repair what can be proved, and edit tags, leaving every other byte alone
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "fix games.pgn --diff",
    "fix games.pgn -o games.pgn",
    "fix scoresheets.pgn --guess -o mended.pgn",
    "fix games.pgn --rename 'Fischer,R=Fischer, Robert James' --derive ECO=eco --remove Annotator",
]))]
pub(crate) struct Arguments {
    /// Show the changes as a diff, instead of writing the games
    #[arg(long)]
    diff: bool,
    /// Also make the likely repairs; each is listed, and leaves a comment
    #[arg(long)]
    guess: bool,

    /// List every repair, and not only those that change a move or a result
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    edits: EditArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let settings = FixSettings {
        language: arguments.games.text.lang,
        repairs: if arguments.guess { Repairs::ProvedAndGuessed } else { Repairs::Proved },
        tag_edits: arguments.edits.resolve()?,
    };
    // Repairs are made to PGN, so with `--lines` each line is first turned into PGN.
    let framing = if arguments.games.input.lines { Framing::Rows } else { Framing::Pgn };
    let mut session = Session::open("fix", Reading { framing, ..Reading::from(&arguments.games) }, console)?;

    arguments.edits.rename_file.iter().for_each(|path| session.protect("--rename-file", path));
    let mut writer = if arguments.diff {
        GameWriter::new(session.output(arguments.output.path(), Writes::Other("diff"))?)
    } else {
        session.game_output(&arguments.output, Writes::Copies)?
    };

    let mut diffs = DiffWriter::new(console.paint(arguments.output.path()));
    let mut counts = RemarkCounts::new(match (arguments.all, console.is_quiet || arguments.diff) {
        (true, _) => Listing::Everything,
        (false, true) => Listing::Guesses,
        (false, false) => Listing::Changes,
    });
    let mut unmatched: BTreeSet<_> = settings.tag_edits.options().collect();
    let totals = session.run(Fix { settings, as_diff: arguments.diff }, |delivery| {
        let batch = delivery.batch;
        let file = printable(delivery.file);
        counts.changed_games += batch.changed;
        batch.fixer.matched.iter().for_each(|option| _ = unmatched.remove(option));
        let mut lines = Vec::new();
        for (location, number, remark) in batch.remarks {
            if counts.add(remark.kind, console) {
                let at = delivery.origin.plus(location);
                lines.push(format!(
                    "{file}:{}:{}: {}",
                    at.line,
                    at.column,
                    worded(&remark, delivery.number_base + number)
                ));
            }
        }
        if !lines.is_empty() {
            console.print_to_stderr(&lines.join("\n"));
        }
        if arguments.diff {
            writer.output.write_all(diffs.render(&file, delivery.origin.line, batch.hunks).as_bytes())
        } else {
            writer.write(&batch.games, delivery.overflow)
        }
    })?;

    writer.output.flush()?;
    if totals.selected > 0 && counts.unedited == 0 {
        warn_of_unmatched(&unmatched, console);
    }
    let exit = session.finish([writer.output], Exit::errors_if(counts.errors + counts.unedited > 0))?;
    counts.routine_summary().inspect(|summary| console.tell(summary));
    console.tell(&counts.summary(if arguments.diff { "Would change" } else { "Changed" }, arguments.guess));
    Ok(exit)
}
