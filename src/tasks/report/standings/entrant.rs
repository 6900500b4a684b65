//! One player's games in an event.

use foldhash::HashMap;

use super::EventGame;
use super::rated::RatedGames;
use super::record::{Mark, Outcome, Play, Record};
use crate::chess::rules::Color;
use crate::query::Mishap;

/// What a player did in one round.
#[derive(Debug, Clone, Copy)]
pub(super) struct Appearance {
    pub round: u32,
    /// The opponent's index, or `None` for a bye.
    pub opponent: Option<u32>,
    pub color: Color,
    pub mark: Mark,
}

#[derive(Debug, Default)]
pub(super) struct Entrant {
    pub name: String,
    pub rating: Option<i64>,
    /// The teams that the player has played for. A reserve may play for two.
    pub teams: Vec<Vec<u8>>,
    /// All the player's results, including byes.
    pub record: Record,
    /// The results against each opponent, by the opponent's index.
    pub against: HashMap<u32, Record>,
    /// The player's rounds. They are recorded only while all the games are of one event and have a round number.
    pub appearances: Vec<Appearance>,
    pub time_losses: u64,
    /// The games lost by a crash, a stall or an illegal move.
    pub other_forfeits: u64,
    pub rated: RatedGames,
    rated_without_moves: RatedGames,
    /// The games that give no rating for the opponent, each with the opponent's index.
    unrated: Vec<(u32, Outcome, Play)>,
}

/// More teams than this are not listed for one player, so that tags which hold something else cost no time.
const MAX_TEAMS: usize = 8;

/// A player with more games than this is in no single event, so a rating from one game is not used for another.
const MAX_UNRATED: usize = 100;

impl Entrant {
    pub fn named(name: &[u8]) -> Self {
        Self { name: String::from_utf8_lossy(name).into_owned(), ..Self::default() }
    }

    pub fn add(&mut self, game: &EventGame, color: Color, opponent: Option<u32>, round: Option<u32>) {
        let mark = game.mark(color);
        self.rating = self.rating.or(game.ratings[color as usize]);
        if let Some(team) = &game.teams[color as usize]
            && !self.teams.contains(team)
            && self.teams.len() < MAX_TEAMS
        {
            self.teams.push(team.clone());
        }
        self.record.add(mark);
        if let Some(opponent) = opponent {
            self.against.entry(opponent).or_default().add(mark);
        }
        self.appearances.extend(round.map(|round| Appearance { round, opponent, color, mark }));
        let Mark::Finished(outcome, play) = mark else { return };
        match game.mishap.filter(|_| outcome == Outcome::Loss) {
            Some(Mishap::Time) => self.time_losses += 1,
            Some(Mishap::Other) => self.other_forfeits += 1,
            None => {}
        }
        if let Some(rating) = game.ratings[!color as usize].filter(|_| play != Play::Unplayed) {
            let rated = if play == Play::Played { &mut self.rated } else { &mut self.rated_without_moves };
            *rated = rated.plus(RatedGames::game(outcome as u8, rating));
        } else if let Some(opponent) = opponent.filter(|_| play != Play::Unplayed && self.unrated.len() < MAX_UNRATED) {
            self.unrated.push((opponent, outcome, play));
        }
    }

    /// Where a game gives no rating for the opponent, uses the one in `ratings`, which other games have given.
    pub fn complete_ratings(&mut self, ratings: &[Option<i64>], moveless: Play) {
        let games = Some(std::mem::take(&mut self.unrated)).filter(|games| games.len() < MAX_UNRATED);
        for (opponent, outcome, play) in games.into_iter().flatten() {
            if let Some(rating) =
                ratings[opponent as usize].filter(|_| play == Play::Played || moveless == Play::Played)
            {
                self.rated = self.rated.plus(RatedGames::game(outcome as u8, rating));
            }
        }
    }

    /// Counts the games without moves as `moveless`.
    pub fn settle(&mut self, moveless: Play) {
        self.record.settle(moveless);
        self.against.values_mut().for_each(|record| record.settle(moveless));
        self.appearances.iter_mut().for_each(|appearance| appearance.mark.settle(moveless));
        if moveless == Play::Played {
            self.rated = self.rated.plus(self.rated_without_moves);
        }
    }

    /// The player's teams as one text, if there is any.
    pub fn team(&self) -> Option<String> {
        (!self.teams.is_empty()).then(|| String::from_utf8_lossy(&self.teams.join(&b" / "[..])).into_owned())
    }

    /// The player's appearances in one round. Like the methods below, this needs them to be sorted by round.
    pub fn in_round(&self, round: u32) -> &[Appearance] {
        let start = self.appearances.partition_point(|appearance| appearance.round < round);
        let end = self.appearances.partition_point(|appearance| appearance.round <= round);
        &self.appearances[start..end]
    }

    /// The first round in which the player has two games.
    pub fn repeated_round(&self) -> Option<u32> {
        self.appearances.windows(2).find(|pair| pair[0].round == pair[1].round).map(|pair| pair[0].round)
    }

    pub fn has_finished_twice_in_a_round(&self) -> bool {
        let mut rounds = self.appearances.chunk_by(|one, other| one.round == other.round);
        rounds.any(|round| round.iter().filter(|appearance| appearance.mark != Mark::Unfinished).count() > 1)
    }
}
