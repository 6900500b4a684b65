use std::io::Write;
use std::path::PathBuf;

use super::examples;
use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::listener::GameWriter;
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
    /// Keep the games that are not selected here
    #[arg(long, value_name = "FILE")]
    rest: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let mut session = Session::open("filter", &arguments.games, console)?;
    let mut rest = session.side_output("--rest", arguments.rest.as_deref(), arguments.output.path())?;
    let mut writer = if arguments.count {
        GameWriter::new(session.output(arguments.output.path(), Writes::Other("text"))?)
    } else {
        session.game_output(&arguments.output)?
    };
    let job = Filter {
        copies_selected: !arguments.count,
        copies_rest: rest.is_some(),
        is_partial: session.plan.selection.is_partial(),
    };
    let totals = session.run(job, |mut delivery| {
        let Batch { selected, others } = &delivery.batch;
        if let Some(rest) = &mut rest {
            // A game that is too large comes alone.
            rest.write(others, delivery.overflow.take_if(|_| !others.is_empty()))?;
        }
        writer.write(selected, delivery.overflow.filter(|_| !selected.is_empty()))
    })?;
    if arguments.count {
        writeln!(writer.output, "{}", totals.selected)?;
    }
    // The rest is safe on disk before the input can be replaced.
    session.finish(rest.into_iter().chain([writer]).map(|writer| writer.output), Exit::Success)
}

struct Filter {
    copies_selected: bool,
    copies_rest: bool,
    is_partial: bool,
}

#[derive(Default)]
struct Batch {
    selected: Excerpts,
    others: Excerpts,
}

impl Job for Filter {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        let copies = match (self.copies_selected, self.copies_rest) {
            (_, true) => Copies::Everything,
            (true, false) => Copies::Selected,
            (false, false) => Copies::Nothing,
        };
        Needs { copies, lines: copies == Copies::Nothing, ..Needs::new(Depth::Skim) }
    }

    fn game(&self, batch: &mut Batch, seen: &Seen<'_>) {
        if self.copies_selected {
            seen.copy_to(&mut batch.selected);
        }
    }

    fn passed_over(&self, batch: &mut Batch, seen: &Seen<'_>) {
        if self.copies_rest {
            seen.copy_to(&mut batch.others);
        }
    }

    fn trailing_text(&self, batch: &mut Batch, seen: &Seen<'_>) {
        if self.is_partial { self.passed_over(batch, seen) } else { self.game(batch, seen) }
    }
}
