//! The `names` command, which proposes one spelling for each player.

use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::session::Session;
use crate::finding::{counted, grouped};
use crate::pgn::replay::Depth;
use crate::runtime::pipeline::{InputGame, Job, Needs};
use crate::tasks::repair::{Census, Proposals};

/// Propose one spelling for each player, as a file for `fix --rename-file`
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "names master.pgn -o names.txt",
    "fix master.pgn --rename-file names.txt -o master.pgn",
]))]
pub(crate) struct Arguments {
    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    if arguments.games.selection.shard.is_some() {
        return Err(Failure::new("names takes no --shard, since what tells two people apart may lie in another shard"));
    }
    let mut session = Session::open("names", &arguments.games, console)?;
    let mut out = session.output(arguments.output.path(), Writes::Other("text"))?;
    let mut census = Census::default();
    session.gather(TakeCensus, |batch| census.merge(batch))?;
    let counts = Proposals::new(census).write(&mut out)?;
    let exit = session.finish([out], Exit::Success)?;
    console.tell(&format!(
        "Proposed a new name for {} of {}, for {}, and left {} to you.",
        grouped(counts.renamed),
        counted(counts.spellings, "spelling"),
        counted(counts.people, "player"),
        counted(counts.doubts, "doubtful case")
    ));
    Ok(exit)
}

struct TakeCensus;

impl Job for TakeCensus {
    type Batch = Census;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Replay)
    }

    fn game(&self, census: &mut Census, input: &InputGame<'_>) {
        census.add_game(&input.facts);
    }
}
