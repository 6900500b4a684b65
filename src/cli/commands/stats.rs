//! The `stats` command, which summarises games.

use serde::Serialize;

use crate::cli::arguments::{GameArgs, OutputArgs, ReportArgs};
use crate::cli::console::Console;
use crate::cli::exit::CommandResult;
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::reports::{self, Format, Report, parse_field};
use crate::finding::listed;
use crate::formats::import::LeastRow;
use crate::pgn::replay::Depth;
use crate::query::Field;
use crate::runtime::pipeline::{InputGame, Job, Needs};
use crate::tasks::report::{GroupOrder, Grouping, Medium, Page, Stats, StatsBatch, StatsReport, Statuses, Table};

/// Summarise games: results, endings, lengths, ratings, speeds, openings and players
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "stats games.pgn",
    "stats games.pgn -o report.html",
    "stats chesscom.pgn lichess.pgn --player NAME --player OTHER_NAME --by color,family",
]))]
pub(crate) struct Arguments {
    /// Count games and results for each value of these fields, or each band of a number: elo/100
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = parse_field)]
    by: Vec<Field>,

    /// The order of the groups [default: key for numbers, dates and rounds, else games]
    #[arg(long, value_name = "ORDER", requires = "by")]
    sort: Option<Order>,

    /// Leave out the groups that have fewer games
    #[arg(long, value_name = "N", requires = "by")]
    min_games: Option<u64>,

    /// The format to write [default: by the extension of -o, or text]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Order {
    Games,
    Score,
    Key,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let format = arguments.output.format(arguments.format).unwrap_or(Format::Text);
    let mut session = reports::open("stats", &arguments.games, &arguments.report, console)?;
    let out = session.output(arguments.output.path(), Writes::Other(&format_name(&format)))?;
    let mut stats = Stats::default();
    let totals = session.gather(Count { by: arguments.by.clone() }, |batch| stats.merge(batch))?;

    let statuses = Statuses { valid: totals.valid(), invalid: totals.invalid, unsupported: totals.unsupported };
    let spellings = listed(totals.hints.other_spellings.names().map(|name| format!("\"{name}\"")), "and");
    if totals.hints.has_found_player && !spellings.is_empty() {
        console.warning(&format!(
            "the input also has {spellings}; if that is the same player, give each name with --player"
        ));
    }
    let order = arguments.sort.map(|order| match order {
        Order::Games => GroupOrder::Games,
        Order::Score => GroupOrder::Score,
        Order::Key => GroupOrder::Key,
    });
    let grouping = Grouping { by: &arguments.by, order, least_games: arguments.min_games.unwrap_or(0) };
    let report = StatsReport { stats: &stats, statuses, grouping, player: &arguments.games.selection.player };
    if report.has_only_small_groups() {
        console.tell("No group has as many games as --min-games asks for.");
    }
    reports::write(session, out, &report, format, console.paint(arguments.output.path()))
}

impl Report for StatsReport<'_> {
    const SHRINK_WITH: &'static str = "fewer fields in --by, or --where";

    fn json(&self) -> impl Serialize {
        self.json()
    }

    fn table(&self) -> Table<'_> {
        self.table()
    }

    fn page(&self, medium: Medium) -> Page<'_> {
        self.page(medium)
    }
}

struct Count {
    by: Vec<Field>,
}

impl Job for Count {
    type Batch = StatsBatch;

    fn needs(&self) -> Needs {
        Needs {
            least_row: LeastRow::Result,
            seeks_other_spellings: true,
            ..Needs::new(Depth::Replay).with_fields(self.by.clone())
        }
    }

    fn game(&self, batch: &mut StatsBatch, input: &InputGame<'_>) {
        batch.add(&input.facts, &self.by);
    }
}
