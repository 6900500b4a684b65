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
use crate::formats::import::LeastRow;
use crate::pgn::replay::Depth;
use crate::query::Field;
use crate::runtime::pipeline::{InputGame, Job, Needs};
use crate::tasks::report::{
    Anchor, EloModel, EventDoubts, EventGame, GroupKey, Hypotheses, Medium, Page, RatingScale, Regulations, Scoring,
    Sprt, StandingsReport, System, Table, TableStyle, TieBreak, Tournament,
};

/// Rank the players of a tournament, rate engines, or test a match
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "standings tournament.pgn --crosstable",
    "standings open.pgn --crosstable --tiebreak buchholz_cut1,buchholz,wins",
    "standings season.pgn --by Event -o standings.html",
    "standings results.csv --points 3,1,0",
    "standings match.pgn --sprt 0,2",
    "standings gauntlet.pgn --ratings --anchor Base=3000",
]))]
pub(crate) struct Arguments {
    /// Show each player's results against each other, or in a Swiss round by round
    #[arg(long)]
    crosstable: bool,

    /// What parts players on equal points, in order [default: in a Swiss Buchholz Cut 1, Buchholz and SB, else SB and
    /// Buchholz]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = one_of(&TieBreak::NAMED))]
    tiebreak: Vec<TieBreak>,

    /// The points for a win, a draw and a loss [default: 1,0.5,0]
    #[arg(long, value_name = "W,D,L")]
    points: Option<Scoring>,

    /// How the players were paired [default: a Swiss, if the rounds are too few for all to meet]
    #[arg(long, value_parser = one_of(&System::NAMED))]
    system: Option<System>,
    /// Rank the teams in WhiteTeam and BlackTeam [default: if they met in matches]
    #[arg(long)]
    teams: bool,

    /// One table for each value of these fields, such as Event
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = parse_field)]
    by: Vec<Field>,

    /// The format to write [default: by the extension of -o, or text]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    engines: EngineEventArgs,

    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Ratings and tests")]
struct EngineEventArgs {
    /// Rank by ratings that are fitted to all the games, as a gauntlet needs
    #[arg(long, conflicts_with = "tiebreak")]
    ratings: bool,

    /// Give one player this fitted rating [default: the mean is 0]
    #[arg(long, value_name = "NAME=RATING", requires = "ratings")]
    anchor: Option<Anchor>,

    /// Test whether --player, or else White in the first game, gains ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Hypotheses>,

    /// The kind of Elo in --sprt
    #[arg(long, value_name = "MODEL", default_value = "normalized", requires = "sprt", value_parser = one_of(&EloModel::NAMED))]
    sprt_model: EloModel,

    /// The chance that the test passes a change that gains only ELO0
    #[arg(long, value_name = "CHANCE", default_value_t = 0.05, requires = "sprt", value_parser = parse_chance)]
    alpha: f64,

    /// The chance that the test fails a change that gains ELO1
    #[arg(long, value_name = "CHANCE", default_value_t = 0.05, requires = "sprt", value_parser = parse_chance)]
    beta: f64,
}

fn parse_chance(text: &str) -> Result<f64, &'static str> {
    let chance = text.parse().ok().filter(|&chance| 1e-9 < chance && chance < 0.5);
    chance.ok_or("give a chance above 0 and below 0.5, such as 0.05")
}

impl EngineEventArgs {
    fn are_given(&self) -> bool {
        self.ratings || self.sprt.is_some()
    }
}

impl Arguments {
    fn regulations(&self) -> Regulations {
        let EngineEventArgs { ratings, ref anchor, sprt, sprt_model: model, alpha, beta } = self.engines;
        Regulations {
            scoring: self.points.unwrap_or_default(),
            tie_breaks: self.tiebreak.clone(),
            players: self.games.selection.player.clone(),
            ratings: ratings.then(|| anchor.clone().map_or(RatingScale::MeanOfZero, RatingScale::Anchored)),
            sprt: sprt.map(|hypotheses| Sprt { hypotheses, model, alpha, beta }),
        }
    }
}

/// The most players in a crosstable, whose size grows with the square of their number.
const MAX_CROSSED: usize = 1000;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let format = arguments.output.format(arguments.format).unwrap_or(Format::Text);
    if format == Format::Csv && arguments.engines.sprt.is_some() {
        return Err(Failure::new("CSV has a row for each player and no place for --sprt; use --format json"));
    }
    let mut session = reports::open("standings", &arguments.games, &arguments.report, console)?;
    let out = session.output(arguments.output.path(), Writes::Other(&format_name(&format)))?;
    let mut tournaments: BTreeMap<GroupKey, Tournament> = BTreeMap::new();
    if arguments.by.is_empty() {
        tournaments.insert(GroupKey::default(), Tournament::new(arguments.system));
    }
    let mut doubts = EventDoubts::default();
    session.gather(Collect { by: arguments.by.clone(), is_of_engines: arguments.engines.are_given() }, |batch| {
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

    warn_of_games_that_do_not_fit(&tournaments, arguments, console);
    let is_too_wide = |tournament: &Tournament| {
        let is_by_rounds = matches!(format, Format::Text | Format::Html) && tournament.swiss_rounds().is_some();
        tournament.players() > MAX_CROSSED && !is_by_rounds
    };
    if arguments.crosstable && tournaments.values().any(is_too_wide) {
        return Err(Failure::new(format!(
            "a crosstable holds at most {MAX_CROSSED} players; try --by Event or --where"
        )));
    }
    let regulations = arguments.regulations();
    let style = if arguments.crosstable { TableStyle::Crosstable } else { TableStyle::Totals };
    let report = StandingsReport::new(&tournaments, &arguments.by, &regulations, style, arguments.teams)
        .map_err(Failure::new)?;
    if let groups @ 2.. = report.rating_groups() {
        console.warning(&format!("the players fall into {groups} groups whose ratings cannot be compared"));
    }
    reports::write(session, out, &report, format, console.paint(arguments.output.path()))
}

fn warn_of_games_that_do_not_fit(
    tournaments: &BTreeMap<GroupKey, Tournament>,
    arguments: &Arguments,
    console: &Console,
) {
    // A rating list and a test are meant to draw on many events.
    let is_of_one_event = !arguments.engines.are_given();
    if is_of_one_event && arguments.by.is_empty() && tournaments.values().any(Tournament::has_mixed_events) {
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
    let with_teams = tournaments.values().filter(|tournament| arguments.teams || tournament.is_team_event());
    let teamless: u64 = with_teams.map(Tournament::teamless).sum();
    if teamless > 0 {
        let games = counted(teamless, "game");
        console.warning(&format!(
            "left {games} out of the teams' table, for want of a Round, or of two teams in WhiteTeam and BlackTeam"
        ));
    }
}

impl Report for StandingsReport<'_> {
    const SHRINK_WITH: &'static str = "--where";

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

struct Collect {
    is_of_engines: bool,
    by: Vec<Field>,
}

impl Job for Collect {
    type Batch = Vec<(GroupKey, EventGame)>;

    fn needs(&self) -> Needs {
        Needs { least_row: LeastRow::Result, ..Needs::new(Depth::Annotations).with_fields(self.by.clone()) }
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        let games = EventGame::in_groups(&self.by, &input.facts);
        batch.extend(games.map(|(key, game)| (key, if self.is_of_engines { game.counting_mishaps() } else { game })));
    }
}
