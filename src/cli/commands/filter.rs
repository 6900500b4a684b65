use std::io::Write;

use super::examples;
use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::session::{Session, Writes};
use crate::cli::{Console, Exit, Outcome};
use crate::export::Excerpts;
use crate::game::Depth;
use crate::io::{Copies, Job, Needs, Seen};

/// Copy the selected games, byte for byte
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "filter dump.pgn.zst --where 'elo >= 2200 and speed = blitz' -o strong.pgn.zst",
    "filter games.pgn --material 'KRP*vKRP*' --count",
    "filter dump.pgn.zst --sample 0.01 --seed 7",
]))]
pub(crate) struct Arguments {
    /// Print only how many games are selected
    #[arg(long)]
    count: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let mut session = Session::open("filter", &arguments.games, console)?;
    if arguments.count {
        let mut out = session.output(arguments.output.path(), Writes::Other)?;
        writeln!(out, "{}", session.gather(Tally, drop)?.selected)?;
        return session.finish([out], Exit::Success);
    }
    let mut writer = session.game_output(&arguments.output)?;
    let job = Copy { keeps_trailing_text: !session.plan.selection.is_partial() };
    session.run(job, |delivery| writer.write(&delivery.batch, delivery.overflow))?;
    session.finish([writer.output], Exit::Success)
}

/// The pipeline does the counting.
struct Tally;

impl Job for Tally {
    type Batch = ();

    fn needs(&self) -> Needs {
        Needs::new(Depth::Skim)
    }

    fn game(&self, (): &mut (), _: &Seen<'_>) {}
}

struct Copy {
    keeps_trailing_text: bool,
}

impl Job for Copy {
    type Batch = Excerpts;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Selected, lines: false, ..Needs::new(Depth::Skim) }
    }

    fn game(&self, games: &mut Excerpts, seen: &Seen<'_>) {
        seen.copy_to(games);
    }

    fn trailing_text(&self, games: &mut Excerpts, seen: &Seen<'_>) {
        if self.keeps_trailing_text {
            seen.copy_to(games);
        }
    }
}
