//! The `standings` command, which ranks the players of a tournament.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::cli::arguments::{GameArgs, OutputArgs, ReportArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Failure};
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::option_values::one_of;
use crate::cli::outputs::Writes;
use crate::cli::reports::{self, Format, Report, parse_field};
use crate::finding::counted;
use crate::pgn::replay::Depth;
use crate::query::Field;
use crate::runtime::pipeline::{InputGame, Job, Needs};
use crate::tasks::report::{
    EventDoubts, EventGame, GroupKey, Medium, Page, StandingsReport, System, Table, TableStyle, TieBreak, Tournament,
};

/// Rank the players of a tournament, or measure a match in Elo
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "standings tournament.pgn --crosstable",
    "standings open.pgn --crosstable --tiebreak buchholz_cut1,buchholz,wins",
    "standings season.pgn --by Event -o standings.html",
    "standings match.pgn --format json",
]))]
pub(crate) struct Arguments {
    /// Show each player's results against each other, or in a Swiss round by round
    #[arg(long)]
    crosstable: bool,

    /// What parts players on equal points, in order [default: in a Swiss Buchholz Cut 1, Buchholz and SB, else SB and Buchholz]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = one_of(&TieBreak::NAMED))]
    tiebreak: Vec<TieBreak>,

    /// How the players were paired [default: a Swiss, if the rounds are too few for all to meet]
    #[arg(long, value_parser = one_of(&System::NAMED))]
    system: Option<System>,
    /// Rank the teams too, by WhiteTeam and BlackTeam
    #[arg(long)]
    teams: bool,

    /// One table for each value of these fields, such as Event
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = parse_field)]
    by: Vec<Field>,

    /// The form of the report [default: text]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    games: GameArgs,
}

/// The most players in a crosstable, whose size grows with the square of their number.
const MAX_CROSSED: usize = 1000;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let format = arguments.output.format(arguments.format).unwrap_or(Format::Text);
    let mut session = reports::open("standings", &arguments.games, &arguments.report, console)?;
    let out = session.output(arguments.output.path(), Writes::Other(&format_name(&format)))?;
    let mut tournaments: BTreeMap<GroupKey, Tournament> = BTreeMap::new();
    let mut doubts = EventDoubts::default();
    session.gather(Collect { by: arguments.by.clone() }, |batch| {
        for (key, encounter) in batch {
            tournaments.entry(key).or_insert_with(|| Tournament::new(arguments.system)).add(&encounter, &mut doubts);
        }
    })?;
    tournaments.values_mut().for_each(|tournament| tournament.finish(&mut doubts));
    doubts.warnings().for_each(|warning| console.warning(&warning));
    if tournaments.values().any(Tournament::lacks_rounds_of_swiss) {
        return Err(Failure::new(
            "--system swiss needs one event whose games all have a Round, with one game of a player in each round",
        ));
    }

    if arguments.by.is_empty() && tournaments.values().any(|tournament| tournament.has_mixed_events) {
        console.warning("these games are from several events; --by Event gives a table for each");
    }
    if !arguments.games.selection.player.is_empty() && tournaments.values().any(|tournament| tournament.players() > 2) {
        console.warning("with --player only that player's games count, so this is not the event's table");
    }
    let nameless: u64 = tournaments.values().map(|tournament| tournament.nameless).sum();
    if nameless > 0 {
        console.warning(&format!(
            "left out {} in which White and Black are not two named players{}",
            counted(nameless, "game"),
            if arguments.teams { "; the teams' table counts them" } else { "" }
        ));
    }
    let teamless: u64 = tournaments.values().map(Tournament::teamless).sum();
    if arguments.teams && teamless > 0 {
        let games = counted(teamless, "game");
        console.warning(&format!(
            "left {games} out of the teams' table, for want of two teams in WhiteTeam and BlackTeam"
        ));
    }
    let is_too_wide = |tournament: &Tournament| {
        let is_by_rounds = matches!(format, Format::Text | Format::Html) && tournament.swiss_rounds().is_some();
        tournament.players() > MAX_CROSSED && !is_by_rounds
    };
    if arguments.crosstable && tournaments.values().any(is_too_wide) {
        return Err(Failure::new(format!(
            "a crosstable holds at most {MAX_CROSSED} players; try --by Event or --where"
        )));
    }
    let report = StandingsReport {
        tournaments: &tournaments,
        by: &arguments.by,
        layout: if arguments.crosstable { TableStyle::Crosstable } else { TableStyle::Totals },
        tie_breaks: &arguments.tiebreak,
        has_teams: arguments.teams,
    };
    reports::write(session, out, &report, format, console.paint(arguments.output.path()))
}

impl Report for StandingsReport<'_> {
    const SHRINK_WITH: &'static str = "--where";

    fn json(&self) -> impl Serialize {
        self.json()
    }

    fn table(&self) -> Table<'_> {
        self.table()
    }

    fn page(&self, _: Medium) -> Page<'_> {
        self.page()
    }
}

struct Collect {
    by: Vec<Field>,
}

impl Job for Collect {
    type Batch = Vec<(GroupKey, EventGame)>;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Annotations).with_fields(self.by.clone())
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        batch.extend(GroupKey::all_of(&self.by, &input.facts).map(|(key, _)| (key, EventGame::of(&input.facts))));
    }
}
