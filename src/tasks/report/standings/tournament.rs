//! The results of one event, gathered game by game.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::doubts::{EventDoubt, EventDoubts};
use super::entrant::Entrant;
use super::game_pairs::GamePairs;
use super::record::Play;
use super::teams::Teams;
use super::{EventGame, Scoring};
use crate::chess::rules::Color;
use crate::finding::{counted, excerpt};
use crate::pgn::syntax::{Date, GameResult};

/// If an event has more rounds than this, its Round tags are taken to number the games, and it is no Swiss.
const MAX_ROUNDS: usize = 100;

/// The limit on the games kept for one event. The largest open tournaments have a tenth as many.
const MAX_GAMES_OF_EVENT: usize = 100_000;

#[derive(Debug, Default)]
pub(crate) struct Tournament {
    indices: HashMap<Vec<u8>, u32>,
    /// The players in the order in which they first appear, so the first had White in the first game.
    pub(super) entrants: Vec<Entrant>,
    has_moves: bool,
    lacks_rounds: bool,
    rounds: BTreeMap<u32, Round>,
    games: u64,
    /// How many games have no round number, and the label of the first such game.
    roundless: (u64, String),
    moveless_wins: u64,
    pub(super) unfinished: u64,
    event: SharedName,
    broadcast: SharedName,
    /// Whether a round of a broadcast without a name comes from two studies, and so from two broadcasts.
    has_mixed_studies: bool,
    /// The number of finished games that do not name two players.
    pub nameless: u64,
    /// The index of `--player`.
    pub(super) player: Option<u32>,
    /// The games of a match, which are kept only while there are two players.
    pub(super) game_pairs: GamePairs,
    pub(super) teams: Teams,
    identities: HashSet<u64>,
    /// The games so far, which are kept for a recount as long as they may be one event that was played in rounds.
    event_games: Vec<EventGame>,
    /// The latest day on which the event can have begun.
    pub(super) first_day: Option<[u16; 3]>,
    /// The pairing system, if the user has stated it.
    system: Option<System>,
}

#[derive(Debug, Default)]
struct Round {
    has_results: bool,
    study: Option<u64>,
}

/// A name that all the games may have in common.
#[derive(Debug, Default)]
enum SharedName {
    #[default]
    Unknown,
    Same(Vec<u8>),
    Mixed,
}

impl SharedName {
    fn add(&mut self, name: &[u8]) {
        match self {
            Self::Unknown => *self = Self::Same(name.to_vec()),
            Self::Same(own) if own != name => *self = Self::Mixed,
            _ => {}
        }
    }

    fn get(&self) -> Option<&[u8]> {
        if let Self::Same(name) = self { Some(name) } else { None }
    }
}

/// How an event's players were paired.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum System {
    Swiss,
    RoundRobin,
}

impl System {
    pub const NAMED: [(&str, Self); 2] = [("swiss", Self::Swiss), ("round-robin", Self::RoundRobin)];
}

impl Tournament {
    pub fn new(system: Option<System>) -> Self {
        Self { system, ..Self::default() }
    }

    pub fn add(&mut self, game: &EventGame, doubts: &mut EventDoubts) {
        if game.identity.is_some_and(|identity| !self.identities.insert(identity)) {
            return doubts.add_copy(game);
        }
        if !self.lacks_rounds && self.event_games.len() < MAX_GAMES_OF_EVENT {
            self.event_games.push(game.clone());
        }
        let last_day = |date: Date| Some(date.runs_of_days().last()?[1]);
        self.first_day = self.first_day.into_iter().chain(game.date.and_then(last_day)).min();
        doubts.add_those_of(game);
        let is_finished = game.outcome != GameResult::Unknown;
        self.unfinished += u64::from(!is_finished && game.bye.is_none() && game.names.is_some());
        if is_finished || game.bye.is_none() {
            self.teams.add(game);
        }
        let Some(names) = &game.names else {
            return self.nameless += u64::from(is_finished && game.unopposed.is_none());
        };
        self.add_event(game);
        // An unfinished game gives its players a row only where it is a round of the event. Elsewhere it is more likely
        // an analysis or a fragment.
        let is_being_played = game.round.is_some();
        let are_both_known = || names.iter().all(|name| self.indices.contains_key(name));
        if !(is_finished || is_being_played || are_both_known()) {
            return;
        }
        if is_finished {
            self.count_finished(game);
        }
        self.add_round(game);
        self.add_to_players(game, names);
    }

    fn add_event(&mut self, game: &EventGame) {
        if game.outcome == GameResult::Unknown && game.round.is_none() {
            return;
        }
        if let Some(event) = &game.event {
            self.event.add(event);
        }
        match &game.broadcast {
            Some(broadcast) => self.broadcast.add(broadcast),
            None => self.broadcast = SharedName::Mixed,
        }
    }

    fn count_finished(&mut self, game: &EventGame) {
        self.games += 1;
        self.has_moves |= game.has_moves;
        self.moveless_wins += u64::from(
            matches!(game.outcome, GameResult::Win(_)) && !game.has_moves && !game.is_forfeit && game.bye.is_none(),
        );
        if game.round.is_none() {
            self.lacks_rounds = true;
            self.roundless.0 += 1;
            if self.roundless.1.is_empty() {
                self.roundless.1 = game.label();
            }
        }
    }

    fn add_round(&mut self, game: &EventGame) {
        if let Some(number) = game.round.filter(|_| self.rounds.len() <= MAX_ROUNDS) {
            let round = self.rounds.entry(number).or_default();
            // A bye may be entered long before its round.
            round.has_results |= game.outcome != GameResult::Unknown && game.bye.is_none();
            self.has_mixed_studies |= game.study.is_some_and(|study| *round.study.get_or_insert(study) != study);
        }
        self.lacks_rounds |= self.rounds.len() > MAX_ROUNDS || self.has_mixed_events();
    }

    fn add_to_players(&mut self, game: &EventGame, names: &[Vec<u8>; 2]) {
        let indices = Color::ALL.map(|color| (game.bye != Some(color)).then(|| self.index_of(&names[color as usize])));
        self.player = self.player.or(game.side.and_then(|side| indices[side as usize]));
        let round = game.round.filter(|_| !self.lacks_rounds);
        for color in Color::ALL {
            if let Some(own) = indices[color as usize] {
                self.entrants[own as usize].add(game, color, indices[!color as usize], round);
            }
        }
        match (self.entrants.len(), indices) {
            (2, [Some(white), Some(_)]) => {
                self.game_pairs.add(game, if white == 0 { Color::White } else { Color::Black })
            }
            (..=2, _) => {}
            _ => self.game_pairs = GamePairs::default(),
        }
    }

    /// Warns of doubtful Round tags and forfeits, since one slip in a tag can change every tie-break.
    fn doubt_tags(&self, doubts: &mut EventDoubts) {
        let (roundless, first) = &self.roundless;
        if *roundless > 0 && !self.rounds.is_empty() && self.players() > 2 && !self.has_mixed_events() {
            doubts.add(EventDoubt::Rounds, || {
                format!("{first} has no round's number, so the event cannot be ranked as a Swiss")
            });
        }
        for pair in self.swiss_rounds().unwrap_or_default().windows(2).filter(|pair| pair[1] - pair[0] > 1) {
            doubts
                .add(EventDoubt::Rounds, || format!("round {} follows round {}, and counts for all", pair[1], pair[0]));
        }
        if self.has_moves && 5 * self.moveless_wins > self.games {
            let wins = counted(self.moveless_wins, "win");
            doubts.add(EventDoubt::Forfeits, || {
                format!("other games have moves, so {wins} without any counted as forfeited")
            });
        }
    }

    /// Completes the tournament. Call this once, when all its games have been added.
    pub fn finish(&mut self, doubts: &mut EventDoubts) {
        self.sort_into_rounds();
        let games = std::mem::take(&mut self.event_games);
        let is_in_rounds = !self.lacks_rounds && self.players() > 2 && games.len() < MAX_GAMES_OF_EVENT;
        if is_in_rounds && self.entrants.iter().any(|entrant| entrant.repeated_round().is_some()) {
            self.count_again(&games, doubts);
        }
        self.doubt_tags(doubts);
        for entrant in self.entrants.iter().filter(|_| is_in_rounds) {
            if let Some(round) = entrant.repeated_round() {
                doubts.add(EventDoubt::PairedTwice, || {
                    format!("{} is paired twice in round {round}", excerpt(entrant.name.as_bytes()))
                });
            }
        }
        let moveless = if self.has_moves { Play::Unplayed } else { Play::Played };
        self.entrants.iter_mut().for_each(|entrant| entrant.settle(moveless));
        self.teams.settle(moveless);
        if !self.has_mixed_events() {
            let ratings = Vec::from_iter(self.entrants.iter().map(|entrant| entrant.rating));
            self.entrants.iter_mut().for_each(|entrant| entrant.complete_ratings(&ratings, moveless));
            doubts.add_alike(self.entrants.iter().map(|entrant| &entrant.name));
            doubts.add_alike(self.teams.standings(Scoring::default()).into_iter().map(|team| team.name));
        }
    }

    fn sort_into_rounds(&mut self) {
        self.entrants.iter_mut().for_each(|entrant| entrant.appearances.sort_by_key(|appearance| appearance.round));
        // Engine tournaments and knock-outs give each player several games in a round, so their rounds are ignored.
        let busy = self.entrants.iter().filter(|entrant| entrant.has_finished_twice_in_a_round()).count();
        self.lacks_rounds |= 2 * busy > self.players();
    }

    /// Counts the games again without copies, for an event in which each player has one game a round. A game is a copy
    /// if its round already has the same pairing, result and first moves, whatever its other tags say. So is a game
    /// that was saved while it was still being played.
    fn count_again(&mut self, games: &[EventGame], doubts: &mut EventDoubts) {
        *self = Self::new(self.system);
        let is_finished = |game: &EventGame| game.outcome != GameResult::Unknown;
        let finished = games.iter().filter(|game| is_finished(game));
        let finished = HashSet::from_iter(finished.map(|game| (&game.names, game.round)));
        let mut pairings = HashMap::default();
        for game in games {
            let earlier = pairings.insert((&game.names, game.round, game.outcome), game.first_moves);
            let is_copy = |earlier: Option<u64>| earlier.zip(game.first_moves).is_none_or(|(one, other)| one == other);
            let is_outdated = !is_finished(game) && finished.contains(&(&game.names, game.round));
            if game.names.is_some() && (is_outdated || earlier.is_some_and(is_copy)) {
                doubts.add_copy(game);
            } else {
                // The first count has already reported any other doubts about this game.
                self.add(game, &mut EventDoubts::default());
            }
        }
        self.event_games.clear();
        self.sort_into_rounds();
    }

    pub fn players(&self) -> usize {
        self.entrants.len()
    }

    pub fn is_team_event(&self) -> bool {
        self.teams.have_met_in_matches()
    }

    /// The number of finished games that belong to no team match.
    pub fn teamless(&self) -> u64 {
        self.teams.teamless + self.teams.roundless
    }

    /// The event's name, if all the games agree on one.
    pub(super) fn name(&self) -> Option<&[u8]> {
        self.event.get().or(self.broadcast.get()).filter(|_| !self.has_mixed_studies)
    }

    pub fn has_mixed_events(&self) -> bool {
        self.name().is_none() && !matches!(self.event, SharedName::Unknown)
    }

    fn index_of(&mut self, name: &[u8]) -> u32 {
        self.indices.get(name).copied().unwrap_or_else(|| {
            let index = self.entrants.len() as u32;
            self.indices.insert(name.to_owned(), index);
            self.entrants.push(Entrant::named(name));
            index
        })
    }

    /// Whether the user has called the event a Swiss, although its games cannot be put into rounds.
    pub fn lacks_rounds_of_swiss(&self) -> bool {
        self.system == Some(System::Swiss) && self.players() > 0 && self.swiss_rounds().is_none()
    }

    /// The numbers of the rounds, if the event is ranked as a Swiss. Unless the user has stated the system, an event is
    /// a Swiss if it has too few rounds for all the players to meet.
    pub fn swiss_rounds(&self) -> Option<Vec<u32>> {
        let for_all_to_meet = self.players().saturating_sub(1) | 1;
        let is_swiss = self.system.map_or(self.rounds.len() < for_all_to_meet, |system| system == System::Swiss);
        (is_swiss && !self.lacks_rounds && !self.rounds.is_empty()).then(|| self.rounds.keys().copied().collect())
    }

    /// The rounds in which at least one game is over.
    pub(super) fn rounds_with_results(&self) -> Vec<u32> {
        self.rounds.iter().filter(|(_, round)| round.has_results).map(|(&number, _)| number).collect()
    }
}
