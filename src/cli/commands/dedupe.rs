//! The `dedupe` command, which drops repeated games.

use std::path::PathBuf;

use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::session::Session;
use crate::finding::{counted, grouped};
use crate::runtime::pipeline::{Catalogue, Job, Survey};

/// Drop repeated games, keeping the fullest moves and notes, and every tag
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "dedupe twic/ mine.pgn -o all.pgn",
    "dedupe games.pgn -o games.pgn --duplicates dropped.pgn",
]))]
pub(crate) struct Arguments {
    /// Keep the dropped copies here
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    if arguments.games.selection.shard.is_some() {
        return Err(Failure::new("dedupe takes no --shard, since two copies of a game may lie in different shards"));
    }
    let mut session = Session::open("dedupe", &arguments.games, console)?;
    let mut dropped = session.side_output("--duplicates", arguments.duplicates.as_deref(), arguments.output.path())?;
    let mut kept = session.game_output(&arguments.output, Writes::DistinctGames)?;

    let mut catalogue = Catalogue::default();
    let totals = session.run(Survey, |delivery| catalogue.add(delivery))?;
    let found = catalogue.share_out(session.plan().reading_for(&Survey.needs()), &mut kept, dropped.as_mut())?;
    if found.compared_other_encoding {
        session.note_compared_other_encoding();
    }
    // The dropped games come first, so that they are safe on disk before the input can be replaced.
    let exit = session.finish(dropped.into_iter().chain([kept]).map(|writer| writer.output), Exit::Success)?;
    let changed = (found.changed > 0).then(|| format!(", of which {} took tags from copies", grouped(found.changed)));
    console.tell(&format!(
        "Dropped {} and kept {}{}.",
        counted(found.dropped, "duplicate"),
        grouped(totals.games - found.dropped),
        changed.unwrap_or_default()
    ));
    Ok(exit)
}
