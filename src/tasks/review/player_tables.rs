//! A player's review as facts and tables.

use std::cmp::Reverse;

use super::game_text::percentage;
use super::player_review::OpeningRecord;
use super::tally::{MoveTally, TIME_BANDS};
use super::{PlayerReview, advantage_text};
use crate::finding::{counted, grouped};
use crate::query::Phase;
use crate::sorting::SharedSort;
use crate::tasks::report::{Cell, ReportRow, Table};

const MAX_ROWS: usize = 10;
const RATE: &str = "Blunders in 100";

fn rate(tally: MoveTally) -> Cell {
    Cell::Number(if tally.moves == 0 { String::new() } else { format!("{:.1}", tally.blunder_rate()) })
}

fn tally_table<'a>(by: &str, rows: impl Iterator<Item = (&'a str, MoveTally)>) -> Table<'static> {
    let row = |(name, tally): (&str, MoveTally)| {
        let first = [Cell::Text(name.to_owned()), Cell::Count(tally.moves), percentage(tally.accuracy())];
        first.into_iter().chain(tally.errors.map(Cell::Count)).chain([rate(tally)]).collect()
    };
    let headings = [by, "Moves", "Accuracy", " ?!", "  ?", " ??", RATE];
    Table::of_rows(headings, rows.filter(|(_, tally)| tally.moves > 0).map(row))
}

impl PlayerReview {
    pub fn title(&self, player: &str) -> String {
        format!("{} of {player}", counted(self.games as u64, "game"))
    }

    pub fn facts(&self) -> Vec<String> {
        let [losses, draws, wins] = self.results.map(grouped);
        let mut facts = vec![format!("{wins} won, {draws} drawn and {losses} lost.")];
        let whole = self.tallies.whole();
        if let (Some(own), Some(acpl)) = (self.accuracy.mean(), whole.acpl()) {
            let part = (self.reviewed < self.games as u64)
                .then(|| format!(" in the {} with evaluations", counted(self.reviewed, "game")));
            let theirs = self.opponents_accuracy.mean().map(|theirs| format!(", against the opponents' {theirs:.1}%"));
            facts.push(format!("Accuracy {own:.1}%{}{}.", part.unwrap_or_default(), theirs.unwrap_or_default()));
            let [_, mistakes, blunders] = whole.errors.map(|count| count as f64 / self.reviewed as f64);
            facts.push(format!(
                "{blunders:.1} blunders and {mistakes:.1} mistakes a game; {acpl} centipawns lost a move."
            ));
        }
        facts
    }

    pub fn tables(&self) -> Vec<Table<'static>> {
        let tables = [
            tally_table("Phase", Phase::NAMES.into_iter().zip(self.tallies.by_phase)),
            tally_table("Time left", TIME_BANDS.map(|(name, _)| name).into_iter().zip(self.tallies.by_time).rev()),
            self.opening_table(),
            self.deviation_table(),
            self.novelty_table(),
            self.flag_table(),
        ];
        tables.into_iter().filter(|table| !table.is_empty()).collect()
    }

    /// The openings that the table lists, each keyed by the player's colour and the opening's family.
    pub(super) fn commonest_openings(&self) -> Vec<(&(&'static str, &'static str), &OpeningRecord)> {
        let mut openings = Vec::from_iter(self.openings.iter().filter(|(_, record)| record.games > 1));
        openings.shared_sort_by_key(|(_, record)| Reverse(record.games));
        openings.truncate(MAX_ROWS);
        openings
    }

    fn opening_table(&self) -> Table<'static> {
        let rows = self.commonest_openings().into_iter().map(|((side, family), record)| {
            let figures =
                [Cell::Count(record.games), percentage(record.score.mean()), percentage(record.accuracy.mean())];
            [family, side]
                .map(|name| Cell::Text((*name).to_owned()))
                .into_iter()
                .chain(figures)
                .chain([rate(record.tallies.whole())])
                .collect()
        });
        let mut table = Table::of_rows(["Opening", "With", "Games", "Score", "Accuracy", RATE], rows);
        let repeated = self.openings.values().filter(|record| record.games > 1).count();
        table.notes.extend(
            (repeated > MAX_ROWS).then(|| {
                format!("These are the commonest {MAX_ROWS} of the {repeated} that were played more than once.")
            }),
        );
        table
    }

    /// The table of moves that left the repertoire. The player's own moves come before the opponents'.
    fn deviation_table(&self) -> Table<'static> {
        let mut deviations = Vec::from_iter(&self.deviations);
        deviations.shared_sort_by_key(|&(&(key, _, is_own), (left, games))| {
            (Reverse((is_own, *games)), left.ply, left.label(), key)
        });
        let of_side =
            |wanted: bool| deviations.iter().filter(move |((.., is_own), _)| *is_own == wanted).take(MAX_ROWS);
        let rows = of_side(true).chain(of_side(false)).map(|((.., is_own), (left, games))| {
            let words = [left.label(), if *is_own { "you" } else { "opponent" }.to_owned()].map(Cell::Text);
            let known = [left.book.join(", "), left.opening.map_or(String::new(), |opening| opening.name().to_owned())];
            ReportRow::from_iter(words.into_iter().chain([Cell::Count(*games)]).chain(known.map(Cell::Text)))
        });
        let mut table = Table::of_rows(["Left the repertoire with", "By", "Games", "It has", "Opening"], rows);
        let shown = table.rows().count();
        let all = deviations.len();
        table.notes.extend((shown < all).then(|| format!("These are the commonest {shown} of {all}.")));
        table
    }

    /// The table of the earliest novelties. The player's own come before the opponents'.
    fn novelty_table(&self) -> Table<'static> {
        let rows = self.novelties.iter().zip(["you", "opponent"]).flat_map(|(novelties, maker)| {
            novelties.iter().map(move |(citation, novelty)| {
                let words = [novelty.label(), maker.to_owned()].map(Cell::Text);
                let commonest = novelty.known_moves().into_iter().next().unwrap_or_default();
                let rest = [Cell::Count(novelty.games), Cell::Text(commonest), Cell::Text(citation.text.clone())];
                ReportRow::from_iter(words.into_iter().chain(rest))
            })
        });
        let mut table = Table::of_rows(["Novelty", "By", "Games", "Usual move", "In"], rows);
        let [own, opponents] = self.novelty_counts;
        if own + opponents > self.novelties.iter().map(Vec::len).sum::<usize>() as u64 {
            let [own, opponents] = [own, opponents].map(grouped);
            table.notes.push(format!("These are the earliest of your {own} and the opponents' {opponents}."));
        }
        table
    }

    fn flag_table(&self) -> Table<'static> {
        let rows = self.flags.iter().map(|(citation, last)| {
            let standing = last.map_or(String::new(), |(last, side)| advantage_text(last.seen_by(side)));
            ReportRow::from_iter([Cell::Text(citation.text.clone()), Cell::Number(standing)])
        });
        let mut table = Table::of_rows(["Lost on time", "You stood"], rows);
        let more = self.lost_on_time - self.flags.len() as u64;
        table.notes.extend((more > 0).then(|| format!("And {} more.", grouped(more))));
        table
    }
}
