//! The table of a team event.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::EventGame;
use super::event_game::means_bye;
use crate::chess::rules::Color;
use crate::pgn::syntax::GameResult;

#[derive(Debug, Default)]
pub(super) struct Teams {
    /// The matches, keyed by their round and the two teams' names in sorted order.
    matches: HashMap<(u64, [Vec<u8>; 2]), TeamMatch>,
    /// The number of finished games that do not name two teams.
    pub teamless: u64,
}

#[derive(Debug, Clone, Copy, Default)]
struct TeamMatch {
    /// The two teams' scores, in half points.
    scores: [u64; 2],
    has_moves: bool,
    is_unfinished: bool,
}

#[derive(Debug, Default)]
pub(super) struct TeamStanding {
    pub rank: usize,
    pub name: String,
    /// Matches won, drawn and lost.
    pub results: [u64; 3],
    pub half_points: u64,
}

impl TeamStanding {
    pub fn matches(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn match_points(&self) -> u64 {
        2 * self.results[0] + self.results[1]
    }
}

impl Teams {
    pub fn add(&mut self, game: &EventGame) {
        let is_finished = game.outcome != GameResult::Unknown;
        let Some(teams) = &game.teams else { return self.teamless += u64::from(is_finished) };
        let first = if teams[0] < teams[1] { Color::White } else { Color::Black };
        let TeamMatch { scores, has_moves, is_unfinished } = self
            .matches
            .entry((game.round_key, [first, !first].map(|color| teams[color as usize].clone())))
            .or_default();
        *has_moves |= game.has_moves;
        *is_unfinished |= !is_finished;
        for (score, color) in scores.iter_mut().zip([first, !first]) {
            *score += u64::from(game.outcome.half_points(color).unwrap_or(0));
        }
    }

    pub fn unfinished_matches(&self) -> u64 {
        self.matches.values().filter(|team_match| team_match.is_unfinished).count() as u64
    }

    /// Ranks the teams by match points, and then by game points.
    pub fn standings(&self) -> Vec<TeamStanding> {
        let mut teams: BTreeMap<&[u8], TeamStanding> = BTreeMap::new();
        for ((_, names), &TeamMatch { scores, has_moves, is_unfinished }) in &self.matches {
            for own in (0..2).filter(|&own| !means_bye(&names[own], has_moves)) {
                let team = teams.entry(&names[own]).or_default();
                team.half_points += scores[own];
                let result = match scores[own].cmp(&scores[1 - own]) {
                    Ordering::Greater => 0,
                    // If neither team came, both lose.
                    Ordering::Equal if scores[own] > 0 => 1,
                    _ => 2,
                };
                team.results[result] += u64::from(!is_unfinished);
            }
        }
        let named = |(name, team)| TeamStanding { name: String::from_utf8_lossy(name).into_owned(), ..team };
        let mut table = Vec::from_iter(teams.into_iter().map(named));
        let merit = |team: &TeamStanding| Reverse((team.match_points(), team.half_points));
        table.sort_by_key(merit);
        for place in 0..table.len() {
            let is_tied = place > 0 && merit(&table[place - 1]) == merit(&table[place]);
            table[place].rank = if is_tied { table[place - 1].rank } else { place + 1 };
        }
        table
    }
}
