//! One player's rating over time. Servers keep a separate rating for each speed, so speeds are never mixed.

use std::collections::{BTreeMap, BTreeSet};

use super::page::ReportRow;
use super::{Cell, Table};
use crate::pgn::syntax::{Date, SPEEDS};

/// The sum of some ratings, and how many there are.
type Sum = (u64, u64);

/// A player's ratings, summed by year, month and speed.
#[derive(Debug, Default)]
pub(super) struct RatingHistory(BTreeMap<(u16, Option<u16>, Option<usize>), Sum>);

fn add(total: &mut Sum, (sum, count): Sum) {
    *total = (total.0 + sum, total.1 + count);
}

impl RatingHistory {
    pub fn add(&mut self, date: Date, speed: Option<usize>, rating: u64) {
        date.year.inspect(|&year| add(self.0.entry((year, date.month, speed)).or_default(), (rating, 1)));
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, sum)| add(self.0.entry(key).or_default(), sum));
    }

    /// A table of the mean rating in each month. If that would take more than `most` rows, or a month is unknown, each
    /// row covers one or more years instead.
    pub fn table<'t>(&self, most: usize) -> Table<'t> {
        let months = BTreeSet::from_iter(self.0.keys().map(|&(year, month, _)| (year, month)));
        let is_monthly = months.len() <= most && months.iter().all(|(_, month)| month.is_some());
        let (first, last) = months.first().zip(months.last()).map_or((0, 0), |(first, last)| (first.0, last.0));
        let years = (last - first + 1).div_ceil(most as u16);
        let mut periods: BTreeMap<String, BTreeMap<Option<usize>, Sum>> = BTreeMap::new();
        for (&(year, month, speed), &sum) in &self.0 {
            let from = year - (year - first) % years;
            let period = match month {
                Some(month) if is_monthly => format!("{year:04}.{month:02}"),
                _ if years == 1 || from == last => format!("{from:04}"),
                _ => format!("{from:04}-{}", last.min(from + years - 1)),
            };
            add(periods.entry(period).or_default().entry(speed).or_default(), sum);
        }
        let speeds = BTreeSet::from_iter(self.0.keys().map(|key| key.2));
        let row = |(period, sums): (String, BTreeMap<_, Sum>)| {
            let mean =
                |speed| sums.get(speed).map_or(String::new(), |(sum, count)| ((sum + count / 2) / count).to_string());
            ReportRow::from_iter(
                [Cell::Text(period)].into_iter().chain(speeds.iter().map(|speed| Cell::Number(mean(speed)))),
            )
        };
        let headings = speeds
            .iter()
            .map(|speed| speed.map_or(if speeds.len() > 1 { "other" } else { "Rating" }, |speed| SPEEDS[speed]));
        Table::of_rows(["Mean rating over time"].into_iter().chain(headings), periods.into_iter().map(row))
    }
}
