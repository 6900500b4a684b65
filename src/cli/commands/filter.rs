//! The `filter` command, which copies or counts the selected games.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::session::Session;
use crate::formats::export::CopiedGames;
use crate::formats::import::LeastRow;
use crate::pgn::replay::Depth;
use crate::runtime::index::{Damaged, GameId};
use crate::runtime::io::GameWriter;
use crate::runtime::pipeline::{Copies, IndexUse, IndexedSegment, InputGame, Job, Needs, Places, Tags};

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

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let mut session = Session::open("filter", &arguments.games, console)?;
    let mut rest = session.side_output("--rest", arguments.rest.as_deref(), arguments.output.path())?;
    let mut writer = if arguments.count {
        GameWriter::new(session.output(arguments.output.path(), Writes::Other("text"))?)
    } else {
        session.game_output(&arguments.output, Writes::Copies)?
    };
    if session.is_in_place() && session.plan().selection.is_partial() && rest.is_none() {
        return Err(Failure::drops_games("keep them with --rest FILE, or "));
    }
    let job = Filter {
        copies_selected: !arguments.count,
        copies_rest: rest.is_some(),
        is_partial: session.plan().selection.is_partial(),
    };
    let totals = session.run(job, |mut delivery| {
        let Batch { selected, others } = &delivery.batch;
        if let Some(rest) = &mut rest {
            // A game that is too large has a batch to itself, so the overflow belongs to whichever list is not empty.
            rest.write(others, delivery.overflow.take_if(|_| !others.is_empty()))?;
        }
        writer.write(selected, delivery.overflow.filter(|_| !selected.is_empty()))
    })?;
    if arguments.count {
        writeln!(writer.output, "{}", totals.selected - totals.skipped)?;
    }
    // The `--rest` file comes first, so that it is safe on disk before the input can be replaced.
    session.finish(rest.into_iter().chain([writer]).map(|writer| writer.output), Exit::Success)
}

struct Filter {
    copies_selected: bool,
    copies_rest: bool,
    is_partial: bool,
}

#[derive(Default)]
struct Batch {
    selected: CopiedGames,
    others: CopiedGames,
}

impl Job for Filter {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        let copies = match (self.copies_selected, self.copies_rest) {
            (_, true) => Copies::Everything,
            (true, false) => Copies::Selected,
            (false, false) => Copies::Nothing,
        };
        Needs {
            copies,
            tags: if copies == Copies::Nothing { Tags::ReadBy(Vec::new()) } else { Tags::All },
            places: if copies == Copies::Nothing { Places::Lines } else { Places::Offsets },
            index_use: if copies == Copies::Nothing { IndexUse::Always } else { IndexUse::ForSelection },
            least_row: LeastRow::Result,
            ..Needs::new(Depth::Skim)
        }
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        if self.copies_selected {
            input.copy_to(&mut batch.selected);
        }
    }

    fn passed_over(&self, batch: &mut Batch, input: &InputGame<'_>) {
        if self.copies_rest {
            input.copy_to(&mut batch.others);
        }
    }

    fn trailing_text(&self, batch: &mut Batch, input: &InputGame<'_>) {
        if self.is_partial { self.passed_over(batch, input) } else { self.game(batch, input) }
    }

    fn consult_index(&self, _: &mut Batch, segment: &mut IndexedSegment<'_>) -> Result<Vec<GameId>, Damaged> {
        if self.copies_selected { segment.search.candidates(None) } else { Ok(segment.search.settle(None)?.to_read) }
    }
}
