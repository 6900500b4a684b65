//! Counting what people want to know about a database.

use foldhash::HashMap;

use super::groups::Groups;
use super::rating_history::RatingHistory;
use super::score::Score;
use crate::chess::rules::{Color, Ending};
use crate::game::Opening;
use crate::pgn::replay::Status;
use crate::pgn::syntax::{Date, GameResult, SPEEDS, means_bye};
use crate::query::{Field, GameFacts};

pub(super) const PLIES_PER_BAND: usize = 20;
/// No recorded game is older.
pub(super) const FIRST_YEAR: usize = 1400;
pub(super) const POINTS_PER_BAND: usize = 100;

/// A histogram with a fixed number of bands. The last band also counts everything beyond it.
#[derive(Debug, Clone)]
pub(super) struct Bands<const N: usize>(pub [u64; N]);

impl<const N: usize> Default for Bands<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Bands<N> {
    fn add(&mut self, band: usize) {
        self.0[band.min(N - 1)] += 1;
    }

    fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, count)| *own += count);
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

#[derive(Debug, Default)]
pub(super) struct Ratings {
    pub bands: Bands<40>,
    sum: u64,
}

impl Ratings {
    fn add(&mut self, rating: i64) {
        self.bands.add(rating as usize / POINTS_PER_BAND);
        self.sum += rating as u64;
    }

    fn merge(&mut self, other: &Self) {
        self.bands.merge(&other.bands);
        self.sum += other.sum;
    }

    pub fn mean(&self) -> Option<u64> {
        let count = self.bands.total();
        (self.sum + count / 2).checked_div(count)
    }
}

/// The statistics whose size does not grow with the number of games.
#[derive(Debug, Default)]
pub(super) struct Counts {
    /// The byes, which count in no other figure.
    pub byes: u64,
    pub plies: u64,
    pub results: Bands<{ GameResult::ALL.len() }>,
    pub endings: Bands<{ Ending::ALL.len() }>,
    pub speeds: Bands<{ SPEEDS.len() }>,
    /// The lengths of the games that could be replayed.
    pub lengths: Bands<16>,
    /// The ratings of both sides in every game.
    pub ratings: Ratings,
    /// The ratings of `--player`'s opponents.
    pub opponents_ratings: Ratings,
    /// The number of games in each year, starting at [`FIRST_YEAR`].
    pub years: Bands<720>,
    pub dates: Option<(Date, Date)>,
    /// `--player`'s games with each colour.
    pub by_color: [Score; 2],
    pub terminations: HashMap<&'static str, u64>,
    pub families: HashMap<&'static str, Score>,
    pub families_by_color: [HashMap<&'static str, Score>; 2],
    pub rating_history: RatingHistory,
}

/// The statistics that one worker has gathered, to be merged into [`Stats`].
#[derive(Debug, Default)]
pub(crate) struct StatsBatch {
    counts: Counts,
    /// The players' names, joined end to end. Few names recur within a chunk, so a map would not be worth its cost.
    names: Vec<u8>,
    /// For each name: where it ends in `names`, the game's result, and the side for which that result is scored.
    appearances: Vec<(usize, GameResult, Color)>,
    groups: Groups,
}

#[derive(Debug, Default)]
pub(crate) struct Stats {
    pub(super) counts: Counts,
    /// Each player's score. With `--player`, this holds that player's score against each opponent instead.
    pub(super) players: HashMap<Box<[u8]>, Score>,
    pub(super) groups: Groups,
}

impl Counts {
    fn span_dates(&mut self, (first, last): (Date, Date)) {
        self.dates = Some(self.dates.map_or((first, last), |own| (own.0.min(first), own.1.max(last))));
    }
}

/// Whether a valid record without moves gives one player a bye.
fn is_bye(facts: &GameFacts<'_>) -> bool {
    let stands_for_bye = |color| facts.name(color).map(|name| means_bye(&name, false));
    facts.game.history.len() == 0
        && facts.game.status() == Some(Status::Valid)
        && matches!(Color::ALL.map(stands_for_bye), [Some(white), Some(black)] if white != black)
}

impl StatsBatch {
    pub fn add(&mut self, facts: &GameFacts<'_>, by: &[Field]) {
        let counts = &mut self.counts;
        if is_bye(facts) {
            counts.byes += 1;
            return;
        }
        let game = &facts.game;
        let outcome = facts.scored_result();
        let side = facts.side();
        let score = Score::of(outcome, side);
        counts.plies += game.history.len() as u64;
        counts.results.add(GameResult::ALL.iter().position(|&known| known == outcome).unwrap_or(0));
        if game.last().is_some() {
            counts.lengths.add(game.history.len().saturating_sub(1) / PLIES_PER_BAND);
        }
        game.ending().inspect(|&ending| counts.endings.add(ending as usize));
        facts.speed().inspect(|&speed| counts.speeds.add(speed));
        if let Some(date) = facts.date() {
            counts.span_dates((date, date));
            counts.years.add(usize::from(date.year.unwrap_or(0)).saturating_sub(FIRST_YEAR));
        }
        facts.termination().inspect(|how| *counts.terminations.entry(how).or_default() += 1);
        facts.opening().map(Opening::family).inspect(|family| *counts.families.entry(family).or_default() += score);
        if let Some(side) = side {
            counts.by_color[side as usize] += score;
            facts.rating(!side).inspect(|&rating| counts.opponents_ratings.add(rating));
            let families = &mut counts.families_by_color[side as usize];
            facts.opening().inspect(|opening| *families.entry(opening.family()).or_default() += score);
            if let Some((date, rating)) = facts.date().zip(facts.rating(side)) {
                counts.rating_history.add(date, facts.speed(), rating as u64);
            }
        }
        for color in Color::ALL {
            facts.rating(color).inspect(|&rating| counts.ratings.add(rating));
            if let Some(name) = facts.name(color).filter(|name| **name != *b"?" && side != Some(color)) {
                self.names.extend_from_slice(facts.to_be_compared(&name));
                self.appearances.push((self.names.len(), outcome, side.unwrap_or(color)));
            }
        }
        if !by.is_empty() {
            self.groups.add(by, facts);
        }
    }
}

impl Stats {
    pub fn merge(&mut self, batch: StatsBatch) {
        let own = &mut self.counts;
        let other = batch.counts;
        own.byes += other.byes;
        own.plies += other.plies;
        own.opponents_ratings.merge(&other.opponents_ratings);
        own.results.merge(&other.results);
        own.endings.merge(&other.endings);
        own.speeds.merge(&other.speeds);
        own.lengths.merge(&other.lengths);
        own.years.merge(&other.years);
        own.ratings.merge(&other.ratings);
        other.dates.inspect(|&dates| own.span_dates(dates));
        own.by_color.iter_mut().zip(other.by_color).for_each(|(own, score)| *own += score);
        other.terminations.into_iter().for_each(|(how, count)| *own.terminations.entry(how).or_default() += count);
        other.families.into_iter().for_each(|(family, score)| *own.families.entry(family).or_default() += score);
        for (own, other) in own.families_by_color.iter_mut().zip(other.families_by_color) {
            other.into_iter().for_each(|(family, score)| *own.entry(family).or_default() += score);
        }
        own.rating_history.merge(other.rating_history);
        self.groups.merge(batch.groups);

        let mut start = 0;
        for (end, outcome, side) in batch.appearances {
            let name = &batch.names[start..end];
            let score = Score::of(outcome, Some(side));
            match self.players.get_mut(name) {
                Some(total) => *total += score,
                None => _ = self.players.insert(name.into(), score),
            }
            start = end;
        }
    }
}
