//! The matches and the ranking of a team event.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::record::{Mark, Outcome, Play, Record};
use super::scoring::Points;
use super::{EventGame, Scoring};
use crate::chess::rules::Color;
use crate::pgn::syntax::{Date, GameResult, means_bye};
use crate::sorting::SharedSort;

#[derive(Debug, Default)]
pub(super) struct Teams {
    /// The matches, in the order of their first games.
    matches: Vec<TeamMatch>,
    /// The index of each match, by its round and the two teams' names in sorted order.
    indices: HashMap<(u64, [Vec<u8>; 2]), usize>,
    games: u64,
    /// The number of finished games that do not name two teams.
    pub teamless: u64,
    /// The number of finished games that were left out because they have no round, although others have.
    pub roundless: u64,
}

#[derive(Debug)]
pub(super) struct TeamMatch {
    pub round: Option<u32>,
    pub date: Option<Date>,
    /// The first team is the one that has White in the first game.
    names: [Vec<u8>; 2],
    records: [Record; 2],
    has_round_tag: bool,
    has_moves: bool,
    pub is_unfinished: bool,
}

impl TeamMatch {
    pub fn names(&self) -> [String; 2] {
        self.names.each_ref().map(|name| String::from_utf8_lossy(name).into_owned())
    }

    pub fn points(&self, scoring: Scoring) -> [Points; 2] {
        self.records.each_ref().map(|record| scoring.total(record))
    }
}

#[derive(Debug, Default)]
pub(super) struct TeamStanding {
    pub rank: usize,
    pub name: String,
    /// The number of matches with each [`Outcome`].
    pub results: [u64; 3],
    pub points: Points,
}

impl TeamStanding {
    pub fn matches(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn match_points(&self) -> u64 {
        2 * self.results[Outcome::Win as usize] + self.results[Outcome::Draw as usize]
    }
}

impl Teams {
    pub fn add(&mut self, game: &EventGame) {
        let names = match &game.teams {
            [Some(white), Some(black)] if white != black => [white.clone(), black.clone()],
            _ => return self.teamless += u64::from(game.outcome != GameResult::Unknown),
        };
        let mut sorted = names.clone();
        sorted.shared_sort();
        let index = *self.indices.entry((game.round_key, sorted)).or_insert(self.matches.len());
        if index == self.matches.len() {
            self.matches.push(TeamMatch {
                round: game.round,
                date: game.day,
                names: names.clone(),
                records: Default::default(),
                has_round_tag: game.round.is_some() || game.round_tag.is_some(),
                has_moves: false,
                is_unfinished: false,
            });
        }
        let team_match = &mut self.matches[index];
        let first = if team_match.names == names { Color::White } else { Color::Black };
        for (record, color) in team_match.records.iter_mut().zip([first, !first]) {
            record.add(game.mark(color));
        }
        team_match.has_moves |= game.has_moves;
        team_match.is_unfinished |= game.mark(first) == Mark::Unfinished;
        self.games += 1;
    }

    /// Counts the games without moves as `moveless`. Call this once, when all the games have been added.
    pub fn settle(&mut self, moveless: Play) {
        // Among games with rounds, one without would pass for a match of its own.
        if self.matches.iter().any(|team_match| team_match.round.is_some()) {
            let roundless = self.matches.extract_if(.., |team_match| !team_match.has_round_tag);
            self.roundless = roundless.map(|team_match| team_match.records[0].games()).sum();
        }
        let records = self.matches.iter_mut().flat_map(|team_match| &mut team_match.records);
        records.for_each(|record| record.settle(moveless));
    }

    /// Whether the teams met as teams. An individual event may also name each player's club, but two clubs then seldom
    /// meet on several boards of one round.
    pub fn have_met_in_matches(&self) -> bool {
        !self.matches.is_empty() && self.games >= 2 * self.indices.len() as u64 && self.games > 9 * self.teamless
    }

    /// The matches in the order of their rounds.
    pub fn matches(&self) -> Vec<&TeamMatch> {
        let mut matches = Vec::from_iter(&self.matches);
        matches.shared_sort_by_key(|team_match| team_match.round);
        matches
    }

    /// Ranks the teams by match points, and then by game points.
    pub fn standings(&self, scoring: Scoring) -> Vec<TeamStanding> {
        let mut teams: BTreeMap<&[u8], TeamStanding> = BTreeMap::new();
        for team_match in &self.matches {
            let points = team_match.points(scoring);
            for own in (0..2).filter(|&own| !means_bye(&team_match.names[own], team_match.has_moves)) {
                let team = teams.entry(&team_match.names[own]).or_default();
                team.points += points[own];
                let outcome = match points[own].cmp(&points[1 - own]) {
                    Ordering::Greater => Outcome::Win,
                    // If neither team came, both lose.
                    Ordering::Equal if points[own] > 0 => Outcome::Draw,
                    _ => Outcome::Loss,
                };
                team.results[outcome as usize] += u64::from(!team_match.is_unfinished);
            }
        }
        let named = |(name, team)| TeamStanding { name: String::from_utf8_lossy(name).into_owned(), ..team };
        let mut table = Vec::from_iter(teams.into_iter().map(named));
        let merit = |team: &TeamStanding| Reverse((team.match_points(), team.points));
        table.shared_sort_by_key(merit);
        for place in 0..table.len() {
            let is_tied = place > 0 && merit(&table[place - 1]) == merit(&table[place]);
            table[place].rank = if is_tied { table[place - 1].rank } else { place + 1 };
        }
        table
    }
}
