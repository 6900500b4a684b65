//! Tournament tables as a page, and as rows.

use std::collections::BTreeMap;

use super::match_elo::Match;
use super::ranking::Standing;
use super::tournament::{Appearance, half_points};
use super::{TieBreak, Tournament};
use crate::finding::counted;
use crate::query::Field;
use crate::tasks::report::page::ReportRow;
use crate::tasks::report::score::Score;
use crate::tasks::report::{Cell, GroupKey, Page, Section, Table};

pub(crate) struct StandingsReport<'a> {
    /// The tournament of each group. There is at most one if `by` is empty.
    pub tournaments: &'a BTreeMap<GroupKey, Tournament>,
    pub by: &'a [Field],
    pub layout: TableStyle,
    /// The tie-breaks that the organiser has chosen. If there are none, the usual ones apply.
    pub tie_breaks: &'a [TieBreak],
    pub has_teams: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableStyle {
    Totals,
    Crosstable,
}

/// The columns between a player's points and tie-breaks.
#[derive(Debug, Clone)]
enum Detail {
    Totals,
    /// A crosstable with this many columns, one for each opponent.
    Opponents(usize),
    Rounds(Vec<u32>),
}

const TEAM_HEADINGS: [&str; 8] = ["#", "Team", "Matches", "Wins", "Draws", "Losses", "Match points", "Points"];

/// Formats half points as points, such as `6.5`.
fn points(halves: u64) -> Cell {
    Cell::Number(format!("{:.1}", halves as f64 / 2.0))
}

fn optional(number: Option<i64>) -> Cell {
    Cell::Number(number.map_or(String::new(), |number| number.to_string()))
}

/// A crosstable's cell for the games between two players. Up to four games are listed one by one, wins first. More
/// games are shown as a score.
fn meetings(score: Score) -> String {
    match score.games {
        ..=4 => [("1", score.wins), ("½", score.draws), ("0", score.losses)]
            .map(|(sign, count)| sign.repeat(count as usize))
            .concat(),
        games => format!("{}/{games}", half_points(score) as f64 / 2.0),
    }
}

impl StandingsReport<'_> {
    pub(super) fn sorted(&self) -> Vec<(&GroupKey, &Tournament)> {
        let mut all: Vec<_> = self.tournaments.iter().collect();
        all.sort_by_cached_key(|(key, _)| key.natural());
        all
    }

    /// Joins all the tables into one, in which each row starts with its group's values. Crosstables are padded to the
    /// width of the largest.
    pub fn table(&self) -> Table<'_> {
        let detail = self.grid(self.tournaments.values().map(Tournament::players).max().unwrap_or(0));
        let has_swiss = self.tournaments.values().any(|tournament| tournament.swiss_rounds().is_some());
        let figures = self.figures(&detail, has_swiss);
        let headings =
            if self.has_teams { TEAM_HEADINGS.map(str::to_owned).into() } else { headings(&detail, &figures) };
        let rows = move || {
            let detail = detail.clone();
            self.sorted().into_iter().flat_map(move |(key, tournament)| {
                let rows: Box<dyn Iterator<Item = ReportRow>> = if self.has_teams {
                    Box::new(team_rows(tournament))
                } else {
                    Box::new(self.rows(tournament, detail.clone(), has_swiss))
                };
                rows.map(|row| key.labels("").map(Cell::Text).chain(row.cells).collect())
            })
        };
        Table::new(self.by.iter().map(Field::to_string).chain(headings), rows)
    }

    fn grid(&self, players: usize) -> Detail {
        if self.layout == TableStyle::Crosstable { Detail::Opponents(players) } else { Detail::Totals }
    }

    pub fn page(&self) -> Page<'_> {
        let only = self.tournaments.values().next().filter(|only| self.by.is_empty() && !only.has_mixed_events);
        let mut sections = Vec::new();
        for (key, tournament) in self.sorted() {
            let mut title = key.labels("(none)").collect::<Vec<_>>().join(", ");
            if self.has_teams && team_rows(tournament).next().is_some() {
                let mut table = Table::new(TEAM_HEADINGS, || team_rows(tournament)).titled(std::mem::take(&mut title));
                let unfinished = tournament.teams.unfinished_matches();
                table.notes.extend(
                    (unfinished > 0).then(|| format!("Unfinished matches, with no match points yet: {unfinished}.")),
                );
                sections.push(Section::Table(table));
            }
            let rounds = tournament.swiss_rounds().filter(|_| self.layout == TableStyle::Crosstable);
            let detail = rounds.map_or(self.grid(tournament.players()), Detail::Rounds);
            if tournament.players() > 0 {
                let notes = self.notes(tournament, &detail);
                let is_swiss = tournament.swiss_rounds().is_some();
                let headings = headings(&detail, &self.figures(&detail, is_swiss));
                let mut table =
                    Table::new(headings, move || self.rows(tournament, detail.clone(), is_swiss)).titled(title);
                table.notes = notes;
                sections.push(Section::Table(table));
            }
        }
        let facts = sections.is_empty().then(|| "No game has a result and two named players.".to_owned());
        let title =
            String::from_utf8_lossy(only.and_then(|only| only.event.as_deref()).unwrap_or(b"Standings")).into_owned();
        Page { title, facts: facts.into_iter().collect(), root: None, sections }
    }

    fn notes(&self, tournament: &Tournament, detail: &Detail) -> Vec<String> {
        let mut notes = Vec::new();
        if matches!(detail, Detail::Rounds(_)) {
            notes.push("18w1 is a win with White against 18. 18w+ and 18w- are forfeits.".to_owned());
            notes.push("+, ½ and - alone are rounds without an opponent.".to_owned());
        }
        if tournament.unfinished > 0 {
            let sign = if matches!(detail, Detail::Rounds(_)) { ", shown as *" } else { "" };
            notes.push(format!(
                "The table is provisional: it lacks {}{sign}.",
                counted(tournament.unfinished, "unfinished game")
            ));
        }
        let is_partly_rated = |entrant| {
            let rated = tournament.rated(entrant).games();
            rated > 0 && 2 * rated < entrant.score.games
        };
        if tournament.entrants.iter().any(is_partly_rated) {
            notes.push("Perf counts only rated opponents, of whom some players met few.".to_owned());
        }
        if tournament.players() > 2 {
            notes.extend(self.ranking_notes(tournament));
        }
        if tournament.players() == 2 {
            let table = tournament.standings(self.tie_breaks);
            let own = table.iter().find(|standing| Some(standing.index) == tournament.player).unwrap_or(&table[0]);
            notes.extend(tournament.as_match(own).into_iter().flat_map(|found| match_notes(&found, &own.entrant.name)));
        }
        notes
    }

    /// Notes on how the players were ranked. They never call the event a Swiss, since it may be an unfinished round
    /// robin.
    fn ranking_notes(&self, tournament: &Tournament) -> Vec<String> {
        let used = tournament.tie_breaks(self.tie_breaks);
        let order = ["points"].into_iter().chain(used.iter().map(|tie_break| tie_break.words()));
        let mut notes = vec![format!("Ranked by {}.", Vec::from_iter(order).join(", then "))];
        if used.len() < self.tie_breaks.len() {
            notes.push("The opponents' rating breaks no tie, since a player is unrated.".to_owned());
        }
        if tournament.swiss_rounds().is_some() {
            notes.push(format!("Unplayed rounds count as in FIDE's tie-break rules of {}.", tournament.edition()));
        }
        notes
    }

    /// The tie-breaks that have a column.
    fn figures(&self, detail: &Detail, is_swiss: bool) -> Vec<TieBreak> {
        let shown = TieBreak::chosen_or_usual(self.tie_breaks, is_swiss);
        let is_there = |tie_break: &TieBreak| *tie_break == TieBreak::Wins && matches!(detail, Detail::Totals);
        shown.iter().copied().filter(|tie_break| tie_break.heading().is_some() && !is_there(tie_break)).collect()
    }

    fn rows<'t>(
        &self,
        tournament: &'t Tournament,
        detail: Detail,
        has_swiss_columns: bool,
    ) -> impl Iterator<Item = ReportRow> + use<'t> {
        let table = tournament.standings(self.tie_breaks);
        let figures = self.figures(&detail, has_swiss_columns);
        let mut places = vec![0; table.len()];
        table.iter().zip(1..).for_each(|(standing, place)| places[standing.index] = place);
        (0..table.len()).map(move |place| {
            let standing @ Standing { entrant, .. } = &table[place];
            let against = |column: usize| match table.get(column).and_then(|other| entrant.against.get(&other.index)) {
                _ if column == place => "×".to_owned(),
                score => score.map_or(String::new(), |&score| meetings(score)),
            };
            let in_round = |(own, round): (&[Appearance], &u32)| {
                let cells = Vec::from_iter(own.iter().map(|appearance| round_cell(tournament, appearance, &places)));
                let is_pending = tournament.pending.get(&entrant.name).is_some_and(|rounds| rounds.contains(round));
                if cells.is_empty() { if is_pending { "*" } else { "-" }.to_owned() } else { cells.join(",") }
            };
            let Score { games, wins, draws, losses, .. } = entrant.score;
            // The cells of a crosstable refer to rows by number, so even tied players get different numbers.
            let (number, middle): (usize, Vec<Cell>) = match &detail {
                Detail::Totals => (standing.rank, [games, wins, draws, losses].map(Cell::Count).into()),
                Detail::Opponents(places) => (place + 1, (0..*places).map(against).map(Cell::Number).collect()),
                Detail::Rounds(rounds) => {
                    (place + 1, entrant.by_round(rounds).zip(rounds).map(in_round).map(Cell::Number).collect())
                }
            };
            let first = [
                Cell::Count(number as u64),
                Cell::Text(entrant.name.clone()),
                optional(entrant.rating),
                points(half_points(entrant.score)),
            ];
            let last = figures.iter().map(|&tie_break| figure(standing, tie_break));
            first.into_iter().chain(middle).chain(last).chain([optional(standing.rated.performance())]).collect()
        })
    }
}

fn headings(detail: &Detail, figures: &[TieBreak]) -> Vec<String> {
    let middle = match detail {
        Detail::Totals => ["Games", "Wins", "Draws", "Losses"].map(str::to_owned).into(),
        Detail::Opponents(places) => Vec::from_iter((1..=*places).map(|place| place.to_string())),
        Detail::Rounds(rounds) => rounds.iter().map(|round| format!("R{round}")).collect(),
    };
    let last = figures.iter().filter_map(|figure| figure.heading()).chain(["Perf"]).map(str::to_owned);
    ["#", "Name", "Rating", "Points"].map(str::to_owned).into_iter().chain(middle).chain(last).collect()
}

fn figure(standing: &Standing<'_>, tie_break: TieBreak) -> Cell {
    match tie_break {
        TieBreak::BuchholzCut1 => points(standing.sums.cut1_halves),
        TieBreak::Buchholz => points(standing.sums.buchholz_halves),
        TieBreak::SonnebornBerger => {
            Cell::Number(format!("{:.2}", standing.sums.sonneborn_berger_quarters as f64 / 4.0))
        }
        TieBreak::Direct => optional(None),
        TieBreak::Wins => Cell::Count(standing.entrant.score.wins),
        TieBreak::OpponentsRating => optional(standing.rated.opponents_rating()),
    }
}

/// A player's cell for one round, such as `18w1`, `5b½`, `7w+` for a forfeit or `+` for a bye. `places` maps a player's
/// index to their place in the table.
fn round_cell(tournament: &Tournament, appearance: &Appearance, places: &[usize]) -> String {
    let signs = if tournament.was_played(appearance) { ["0", "½", "1"] } else { ["-", "½", "+"] };
    let opponent =
        appearance.opponent.map(|index| format!("{}{}", places[index as usize], appearance.color.pick('w', 'b')));
    opponent.unwrap_or_default() + signs[usize::from(appearance.half_points)]
}

fn team_rows(tournament: &Tournament) -> impl Iterator<Item = ReportRow> + use<> {
    tournament.teams.standings().into_iter().map(|team| {
        let counts = [team.matches()].into_iter().chain(team.results).chain([team.match_points()]).map(Cell::Count);
        [Cell::Count(team.rank as u64), Cell::Text(team.name)]
            .into_iter()
            .chain(counts)
            .chain([points(team.half_points)])
            .collect()
    })
}

fn match_notes(found: &Match, name: &str) -> Vec<String> {
    let elo = found.elo.map_or("unbounded, as one side has every point".to_owned(), |elo| format!("{elo:+.1}"));
    let error = found.error.map_or(String::new(), |error| format!(" ± {error:.1} (95%)"));
    let los = found.los.map(|los| format!("Likelihood of superiority: {:.1}%", 100.0 * los));
    let Match { pentanomial, unpaired, .. } = found;
    let pairs = format!("Pairs scoring 0, ½, 1, 1½ and 2: {pentanomial:?}; unpaired games: {unpaired}");
    [Some(format!("Elo difference for {name}: {elo}{error}")), los, Some(pairs)].into_iter().flatten().collect()
}
