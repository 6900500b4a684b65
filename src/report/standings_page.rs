//! Tournament tables as JSON, and as a page.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::groups::in_halves;
use super::json::{Streamed, WithGroups};
use super::match_elo::Match;
use super::page::Row;
use super::score::Score;
use super::standings::{Standing, half_points};
use super::{Cell, GroupKey, Page, Section, Table, Tournament};
use crate::query::Field;

pub(crate) struct StandingsReport<'a> {
    /// Without `by`, at most one.
    pub tournaments: &'a BTreeMap<GroupKey, Tournament>,
    pub by: &'a [Field],
    pub is_crosstable: bool,
}

fn as_match(tournament: &Tournament, table: &[Standing<'_>]) -> Option<Match> {
    let ([leader, _], 2) = (table, tournament.players()) else { return None };
    Some(Match::new(leader.score, leader.index == 0, &tournament.pairings))
}

/// `6.5`
fn points(halves: u64) -> Cell {
    Cell::Number(format!("{:.1}", halves as f64 / 2.0))
}

fn optional(number: Option<i64>) -> Cell {
    Cell::Number(number.map_or(String::new(), |number| number.to_string()))
}

/// A few games one by one, wins first; more as a score.
fn meetings(score: Score) -> String {
    match score.games {
        ..=4 => [("1", score.wins), ("½", score.draws), ("0", score.losses)]
            .map(|(sign, count)| sign.repeat(count as usize))
            .concat(),
        games => format!("{}/{games}", half_points(score) as f64 / 2.0),
    }
}

impl StandingsReport<'_> {
    fn sorted(&self) -> Vec<(&GroupKey, &Tournament)> {
        let mut all: Vec<_> = self.tournaments.iter().collect();
        all.sort_by_cached_key(|(key, _)| key.natural());
        all
    }

    pub fn json(&self) -> impl Serialize {
        let none = Tournament::default();
        let whole = self
            .by
            .is_empty()
            .then(|| self.tournament_json(self.tournaments.values().next().unwrap_or(&none), json!({})));
        let groups = || {
            self.sorted()
                .into_iter()
                .map(|(key, tournament)| self.tournament_json(tournament, json!({ "key": key.json() })))
        };
        WithGroups { groups: whole.is_none().then_some(Streamed(groups)), whole }
    }

    fn tournament_json(&self, tournament: &Tournament, mut report: Value) -> Value {
        let table = tournament.standings();
        let player = |standing: &Standing<'_>| {
            let mut player = json!({
                "rank": standing.rank,
                "name": standing.name,
                "rating": standing.rating,
                "games": standing.score.games,
                "wins": standing.score.wins,
                "draws": standing.score.draws,
                "losses": standing.score.losses,
                "points": in_halves(half_points(standing.score) as i64),
                "sonneborn_berger": standing.sonneborn_berger_quarters as f64 / 4.0,
                "buchholz": in_halves(standing.buchholz_halves as i64),
                "performance": standing.performance,
            });
            if self.is_crosstable {
                player["against"] = table
                    .iter()
                    .map(|other| standing.against.get(&other.index).map(|&score| in_halves(half_points(score) as i64)))
                    .collect();
            }
            player
        };
        report["players"] = table.iter().map(player).collect();
        if let Some(found) = as_match(tournament, &table) {
            report["match"] = json!(found);
        }
        report
    }

    /// All the tables as one, each row after its group's values. A crosstable is padded to the widest.
    pub fn table(&self) -> Table<'_> {
        let width = self.tournaments.values().map(Tournament::players).max().unwrap_or(0);
        let rows = move || {
            self.sorted().into_iter().flat_map(move |(key, tournament)| {
                self.rows(tournament, width).map(|row| key.labels("").map(Cell::Text).chain(row.cells).collect())
            })
        };
        Table::new(self.by.iter().map(Field::to_string).chain(self.headings(width)), rows)
    }

    pub fn page(&self) -> Page<'_> {
        let only = self.tournaments.values().next().filter(|only| self.by.is_empty() && !only.has_mixed_events);
        let mut sections = Vec::new();
        for (key, tournament) in self.sorted() {
            let standings = tournament.standings();
            let Some(leader) = standings.first() else { continue };
            let mut table = Table::new(self.headings(standings.len()), || self.rows(tournament, 0))
                .titled(key.labels("(none)").collect::<Vec<_>>().join(", "));
            table.notes = as_match(tournament, &standings).map_or(Vec::new(), |found| match_notes(&found, leader.name));
            sections.push(Section::Table(table));
        }
        let facts = sections.is_empty().then(|| "No game has a result and two named players.".to_owned());
        let title =
            String::from_utf8_lossy(only.and_then(|only| only.event.as_deref()).unwrap_or(b"Standings")).into_owned();
        Page { title, facts: facts.into_iter().collect(), sections }
    }

    fn headings(&self, players: usize) -> Vec<String> {
        let names = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect::<Vec<_>>();
        let detail = if self.is_crosstable {
            (1..=players).map(|place| place.to_string()).collect()
        } else {
            names(&["Games", "Wins", "Draws", "Losses"])
        };
        [names(&["#", "Name", "Rating", "Points"]), detail, names(&["SB", "Buchholz", "Perf"])].concat()
    }

    fn rows<'t>(&self, tournament: &'t Tournament, least_width: usize) -> impl Iterator<Item = Row> + use<'t> {
        let (table, is_crosstable) = (tournament.standings(), self.is_crosstable);
        let width = table.len().max(least_width);
        (0..table.len()).map(move |place| {
            let standing = &table[place];
            let against = |column: usize| match table.get(column).and_then(|other| standing.against.get(&other.index)) {
                _ if column == place => "×".to_owned(),
                score => score.map_or(String::new(), |&score| meetings(score)),
            };
            let Score { games, wins, draws, losses, .. } = standing.score;
            let detail: Vec<Cell> = if is_crosstable {
                (0..width).map(against).map(Cell::Number).collect()
            } else {
                [games, wins, draws, losses].map(Cell::Count).into()
            };
            // A crosstable's rows are numbered as its columns are.
            let rank = Cell::Count(if is_crosstable { place + 1 } else { standing.rank } as u64);
            let first = [
                rank,
                Cell::Text(standing.name.to_owned()),
                optional(standing.rating),
                points(half_points(standing.score)),
            ];
            let last = [
                Cell::Number(format!("{:.2}", standing.sonneborn_berger_quarters as f64 / 4.0)),
                points(standing.buchholz_halves),
                optional(standing.performance),
            ];
            first.into_iter().chain(detail).chain(last).collect()
        })
    }
}

fn match_notes(found: &Match, leader: &str) -> Vec<String> {
    let elo = found.elo.map_or("unbounded, as one side has every point".to_owned(), |elo| format!("{elo:+.1}"));
    let error = found.error.map_or(String::new(), |error| format!(" ± {error:.1} (95%)"));
    let los = found.los.map(|los| format!("Likelihood of superiority: {:.1}%", 100.0 * los));
    let Match { pentanomial, unpaired, .. } = found;
    let pairs = format!("Pairs scoring 0, ½, 1, 1½ and 2: {pentanomial:?}; unpaired games: {unpaired}");
    [Some(format!("Elo difference for {leader}: {elo}{error}")), los, Some(pairs)].into_iter().flatten().collect()
}
