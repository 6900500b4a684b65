//! Statistics as JSON, and as a page.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::json::WithGroups;
use super::page::ReportRow;
use super::score::{Score, Viewpoint};
use super::stats::{FIRST_YEAR, PLIES_PER_BAND, POINTS_PER_BAND};
use super::{Cell, Chart, Grouping, Medium, Page, Section, Stats, Table};
use crate::chess::rules::{Color, Ending};
use crate::finding::{counted, grouped};
use crate::pgn::syntax::{Date, GameResult, SPEEDS};
use crate::query::Field;
use crate::sorting::SharedSort;

/// How many games had each status.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Statuses {
    pub valid: u64,
    pub invalid: u64,
    pub unsupported: u64,
}

pub(crate) struct StatsReport<'a> {
    pub stats: &'a Stats,
    pub statuses: Statuses,
    pub grouping: Grouping<'a>,
    /// The names given with `--player`.
    pub player: &'a [String],
}

/// How many openings and players the JSON report lists.
const JSON_LEADERS: usize = 20;

const MIN_GAMES_TO_JUDGE: u64 = 3;
const MAX_WORST_OPENINGS: usize = 5;

/// About so many rows at most are in each part of the overview.
fn max_rows(medium: Medium) -> usize {
    if medium == Medium::Browser { 12 } else { 5 }
}

fn with_note_if_cut(mut table: Table<'_>, all: usize, medium: Medium) -> Table<'_> {
    let shown = table.rows().count();
    if medium == Medium::Browser && shown < all {
        table.notes.push(format!("These are the {shown} with the most games, of {}.", grouped(all as u64)));
    }
    table
}

/// The `most` entries with the most games. Ties are broken by name, so that the order is always the same.
fn leaders<'a>(scores: impl Iterator<Item = (&'a [u8], Score)>, most: usize) -> Vec<(String, Score)> {
    let mut all: Vec<_> = scores.collect();
    let rank = |&(name, score): &(&'a [u8], Score)| (Reverse(score.games), name);
    if all.len() > most {
        all.select_nth_unstable_by_key(most, rank);
        all.truncate(most);
    }
    all.shared_sort_by_key(rank);
    all.into_iter().map(|(name, score)| (String::from_utf8_lossy(name).into_owned(), score)).collect()
}

fn named<'a>(names: impl IntoIterator<Item = &'a str>, counts: &[u64]) -> Vec<(String, u64)> {
    names
        .into_iter()
        .zip(counts)
        .filter(|(_, count)| **count > 0)
        .map(|(name, count)| (name.to_owned(), *count))
        .collect()
}

/// Trims the empty bands from both ends of a histogram, and joins the rest until there are at most `most`. Each result
/// holds its first band, the band after its last, and its count.
fn joined(bands: &[u64], most: usize) -> Vec<(usize, usize, u64)> {
    let (Some(first), Some(last)) =
        (bands.iter().position(|&count| count > 0), bands.iter().rposition(|&count| count > 0))
    else {
        return Vec::new();
    };
    let round_widths = [1, 2, 5, 10, 20, 25, 50, 100].into_iter().chain(200..);
    let width = round_widths.into_iter().find(|width| last / width - first / width < most).unwrap_or(1);
    let sum = |start: usize| bands[start..bands.len().min(start + width)].iter().sum();
    (first / width..=last / width).map(|index| (index * width, (index + 1) * width, sum(index * width))).collect()
}

fn shown(date: Date) -> String {
    date.to_string().trim_end_matches(['?', '.']).to_owned()
}

impl StatsReport<'_> {
    fn games(&self) -> u64 {
        self.stats.counts.results.total()
    }

    /// Whether `--min-games` has left out every group.
    pub fn has_only_small_groups(&self) -> bool {
        self.stats.groups.largest().is_some_and(|games| games < self.grouping.least_games)
    }

    fn viewpoint(&self) -> Viewpoint {
        Viewpoint::of(!self.player.is_empty())
    }

    fn group_viewpoint(&self) -> Viewpoint {
        Viewpoint::of(!self.player.is_empty() || self.grouping.by.iter().any(Field::is_player))
    }

    fn results(&self) -> Vec<(String, u64)> {
        named(GameResult::ALL.map(GameResult::name), &self.stats.counts.results.0)
    }

    /// The results from `--player`'s side.
    fn outcomes(&self) -> Vec<(String, u64)> {
        let [mut all, as_black] = self.stats.counts.by_color;
        all += as_black;
        named(
            ["wins", "draws", "losses", "unfinished"],
            &[all.wins, all.draws, all.losses, all.games - all.wins - all.draws - all.losses],
        )
    }

    fn opening_tables<'t>(&self, medium: Medium) -> Vec<Table<'t>> {
        let most = max_rows(medium);
        if self.player.is_empty() {
            let table = score_table("Top openings", self.families(most), Viewpoint::Colors);
            return vec![with_note_if_cut(table, self.stats.counts.families.len(), medium)];
        }
        let table = |color: Color| {
            let families = &self.stats.counts.families_by_color[color as usize];
            let leading = leaders(families.iter().map(|(name, score)| (name.as_bytes(), *score)), most);
            let table = score_table(&format!("Openings as {color}"), leading, Viewpoint::Player);
            with_note_if_cut(table, families.len(), medium)
        };
        let worst = Color::ALL.into_iter().filter(|_| medium == Medium::Browser).map(|own| self.worst_openings(own));
        Color::ALL.map(table).into_iter().chain(worst).collect()
    }

    /// The openings in which `--player` has scored least with a colour, among those with enough games to judge by.
    fn worst_openings<'t>(&self, color: Color) -> Table<'t> {
        let finished = |score: &Score| score.wins + score.draws + score.losses;
        let share = |score: &Score| (2 * score.wins + score.draws) as f64 / (2 * finished(score)) as f64;
        let families = self.stats.counts.families_by_color[color as usize].iter();
        let judged = families.filter(|(_, score)| finished(score) >= MIN_GAMES_TO_JUDGE);
        let mut worst = Vec::from_iter(judged.map(|(name, score)| (name.to_string(), *score)));
        worst.shared_sort_by(|one, other| share(&one.1).total_cmp(&share(&other.1)).then_with(|| one.0.cmp(&other.0)));
        // The better half of a short list does not belong among the worst.
        worst.truncate(MAX_WORST_OPENINGS.min(worst.len() / 2));
        let mut table = score_table(&format!("Worst as {color}"), worst, Viewpoint::Player);
        table.notes.push(format!("These score least among the openings with {MIN_GAMES_TO_JUDGE} games or more."));
        table
    }

    fn terminations(&self) -> Vec<(String, u64)> {
        let mut all: Vec<_> =
            self.stats.counts.terminations.iter().map(|(how, count)| ((*how).to_owned(), *count)).collect();
        all.shared_sort_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        all
    }

    fn families(&self, most: usize) -> Vec<(String, Score)> {
        leaders(self.stats.counts.families.iter().map(|(name, score)| (name.as_bytes(), *score)), most)
    }

    fn players(&self, most: usize) -> Vec<(String, Score)> {
        leaders(self.stats.players.iter().map(|(name, score)| (&**name, *score)), most)
    }

    pub fn json(&self) -> impl Serialize {
        let counts = &self.stats.counts;
        let map =
            |pairs: Vec<(String, u64)>| Map::from_iter(pairs.into_iter().map(|(name, count)| (name, count.into())));
        let bands = |bands: &[u64], width: usize, shift: usize| -> Vec<Value> {
            let band = |(index, count): (usize, &u64)| {
                let from = index * width + shift * usize::from(index > 0);
                let to = (index + 1 < bands.len()).then(|| (index + 1) * width + shift - 1);
                json!({ "from": from, "to": to, "count": count })
            };
            bands.iter().enumerate().filter(|(_, count)| **count > 0).map(band).collect()
        };
        let listed = |scores: Vec<(String, Score)>, viewpoint| {
            scores.into_iter().map(|(name, score)| score.json(viewpoint, [("name", name.into())])).collect::<Value>()
        };
        let mut report = json!({
            "games": self.games(),
            "valid": self.statuses.valid - counts.byes,
            "invalid": self.statuses.invalid,
            "unsupported": self.statuses.unsupported,
            "byes": counts.byes,
            "plies": counts.plies,
            "first_date": counts.dates.map(|(first, _)| first.to_string()),
            "last_date": counts.dates.map(|(_, last)| last.to_string()),
            "results": map(self.results()),
            "endings": map(named(Ending::ALL.map(Ending::name), &counts.endings.0)),
            "terminations": map(self.terminations()),
            "speeds": map(named(SPEEDS, &counts.speeds.0)),
            "lengths": bands(&counts.lengths.0, PLIES_PER_BAND, 1),
            "ratings": bands(&counts.ratings.bands.0, POINTS_PER_BAND, 0),
            "mean_rating": counts.ratings.mean(),
            "top_families": listed(self.families(JSON_LEADERS), self.viewpoint()),
        });
        report[if self.player.is_empty() { "top_players" } else { "top_opponents" }] =
            listed(self.players(JSON_LEADERS), Viewpoint::Player);
        let groups =
            (!self.grouping.by.is_empty()).then(|| self.stats.groups.json(self.grouping, self.group_viewpoint()));
        WithGroups { whole: Some(report), groups }
    }

    /// The table of groups. If the games are not grouped, all the charts are joined into one table instead.
    pub fn table(&self) -> Table<'_> {
        if !self.grouping.by.is_empty() {
            return self.stats.groups.table(self.grouping, self.group_viewpoint(), "");
        }
        let rows = |chart: Chart| {
            chart.bars.into_iter().map(move |(label, count)| {
                ReportRow::from_iter([Cell::Text(chart.title.clone()), Cell::Text(label), Cell::Count(count)])
            })
        };
        Table::of_rows(["Chart", "Label", "Count"], self.charts(JSON_LEADERS, Viewpoint::Colors).flat_map(rows))
    }

    /// The groups come first. In a terminal, a page that has groups shows no overview.
    pub fn page(&self, medium: Medium) -> Page<'_> {
        let most = max_rows(medium);
        let groups = (!self.grouping.by.is_empty())
            .then(|| self.stats.groups.table(self.grouping, self.group_viewpoint(), "(none)"));
        let mut sections: Vec<Section<'_>> = groups.into_iter().map(Section::Table).collect();
        if medium == Medium::Browser || self.grouping.by.is_empty() {
            let by_color =
                Color::ALL.iter().map(|&color| (color.to_string(), self.stats.counts.by_color[color as usize]));
            let people = if self.player.is_empty() { "Top players" } else { "Top opponents" };
            let tables =
                [score_table("Colour", by_color.filter(|(_, score)| score.games > 0).collect(), Viewpoint::Player)]
                    .into_iter()
                    .chain(self.opening_tables(medium))
                    .chain([
                        self.stats.counts.rating_history.table(most + 1),
                        with_note_if_cut(
                            score_table(people, self.players(most), Viewpoint::Player),
                            self.stats.players.len(),
                            medium,
                        ),
                    ]);
            sections
                .extend(self.charts(most + 1, self.viewpoint()).map(Section::Chart).chain(tables.map(Section::Table)));
        }
        sections.retain(|section| !matches!(section, Section::Table(table) if table.is_empty()));
        let whose = if self.player.is_empty() {
            String::new()
        } else {
            format!(" of {}", crate::finding::listed(self.player, "and"))
        };
        Page { title: counted(self.games(), "game") + &whose, facts: self.facts(), root: None, sections }
    }

    fn facts(&self) -> Vec<String> {
        let counts = &self.stats.counts;
        let dates =
            counts.dates.map(
                |(first, last)| {
                    if first == last { shown(first) } else { format!("{} to {}", shown(first), shown(last)) }
                },
            );
        let players = (!self.stats.players.is_empty()).then(|| {
            counted(self.stats.players.len() as u64, if self.player.is_empty() { "player" } else { "opponent" })
        });
        let length = counts
            .plies
            .checked_div(2 * counts.lengths.total())
            .map(|moves| format!("{} on average", counted(moves, "move")));
        let rating = match self.viewpoint() {
            Viewpoint::Colors => counts.ratings.mean().map(|rating| format!("mean rating {rating}")),
            Viewpoint::Player => counts.opponents_ratings.mean().map(|rating| format!("opponents' mean {rating}")),
        };
        let faults = [(self.statuses.invalid, "invalid"), (self.statuses.unsupported, "in other variants")]
            .map(|(count, what)| (count > 0).then(|| format!("{} {what}", grouped(count))));
        let byes = (counts.byes > 0).then(|| format!("{} left out", counted(counts.byes, "bye")));
        let lines = [
            [dates, players, length, rating].into_iter().flatten().collect::<Vec<_>>(),
            faults.into_iter().chain([byes]).flatten().collect(),
        ];
        lines.into_iter().filter(|parts| !parts.is_empty()).map(|parts| parts.join("; ")).collect()
    }

    fn charts(&self, most: usize, viewpoint: Viewpoint) -> impl Iterator<Item = Chart> {
        let counts = &self.stats.counts;
        let moves = |band: usize| band * PLIES_PER_BAND / 2;
        let length = |(from, to, count)| {
            (
                if to >= counts.lengths.0.len() {
                    format!("{}+", moves(from) + 1)
                } else {
                    format!("{}-{}", moves(from) + usize::from(from > 0), moves(to))
                },
                count,
            )
        };
        let rating = |(from, to, count)| (format!("{}-{}", from * POINTS_PER_BAND, to * POINTS_PER_BAND - 1), count);
        let years = |(from, to, count)| {
            (
                if to == from + 1 {
                    format!("{}", FIRST_YEAR + from)
                } else {
                    format!("{}-{}", FIRST_YEAR + from, FIRST_YEAR + to - 1)
                },
                count,
            )
        };
        let mut terminations = self.terminations();
        if terminations.len() > most {
            let rest = terminations.drain(most - 1..).map(|(_, count)| count).sum();
            terminations.push(("the rest".to_owned(), rest));
        }
        let (whose_ratings, ratings) = match viewpoint {
            Viewpoint::Colors => ("Ratings", &counts.ratings.bands),
            Viewpoint::Player => ("Opponents' ratings", &counts.opponents_ratings.bands),
        };
        let charts = [
            ("Results", if viewpoint == Viewpoint::Player { self.outcomes() } else { self.results() }, self.games()),
            ("How games ended", terminations, self.games()),
            (
                "Length in moves",
                long_tail(joined(&counts.lengths.0, usize::MAX), most).into_iter().map(length).collect(),
                counts.lengths.total(),
            ),
            (whose_ratings, joined(&ratings.0, most).into_iter().map(rating).collect(), ratings.total()),
            ("Speeds", named(SPEEDS, &counts.speeds.0), self.games()),
            ("Years", joined(&counts.years.0, most.min(12)).into_iter().map(years).collect(), self.games()),
        ];
        charts.into_iter().filter(|(_, bars, _)| !bars.is_empty()).map(|(title, bars, total)| Chart {
            title: title.to_owned(),
            bars,
            total,
        })
    }
}

/// Shortens the histogram of lengths to at most `most` bands, the last of which takes the few very long games. If
/// `most` is small, the bands are first joined in pairs.
fn long_tail(bands: Vec<(usize, usize, u64)>, most: usize) -> Vec<(usize, usize, u64)> {
    let join = |run: &[(usize, usize, u64)]| (run[0].0, run[run.len() - 1].1, run.iter().map(|band| band.2).sum());
    let mut bands: Vec<_> = bands.chunks(if bands.len() > most && most < 10 { 2 } else { 1 }).map(join).collect();
    if bands.len() > most {
        let (from, _, count) = join(&bands.split_off(most - 1));
        bands.push((from, usize::MAX / PLIES_PER_BAND, count));
    }
    bands
}

/// A table of scores, in which `title` heads the first column.
fn score_table<'a>(title: &str, scores: Vec<(String, Score)>, viewpoint: Viewpoint) -> Table<'a> {
    let rows = scores.into_iter().map(|(name, score)| score.row(viewpoint, [name]));
    Table::of_rows([title].into_iter().chain(Score::headings(viewpoint)), rows)
}
