//! The results of one event, gathered game by game.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::EventGame;
use super::doubts::{EventDoubt, EventDoubts};
use super::game_pairs::GamePairs;
use super::rated::RatedGames;
use super::teams::Teams;
use crate::chess::rules::Color;
use crate::finding::{counted, excerpt};
use crate::pgn::syntax::{Date, GameResult};
use crate::tasks::report::score::Score;

/// If an event has more rounds than this, its Round tags are taken to number the games, and it is no Swiss.
const MAX_SWISS_ROUNDS: usize = 100;

/// The limit on the games kept for one event. The largest open tournaments have a tenth as many.
const MAX_GAMES_OF_EVENT: usize = 100_000;

/// What a player did in one round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Appearance {
    pub round: u32,
    /// The opponent's index, or `None` for a bye.
    pub opponent: Option<u32>,
    pub color: Color,
    pub half_points: u8,
    play: Play,
}

/// Whether a game was played over the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Play {
    Played,
    /// A win or a loss without moves. This counts as a forfeit, unless no game of the event has moves.
    Moveless,
    Unplayed,
}

#[derive(Debug, Default)]
pub(super) struct Entrant {
    pub name: String,
    pub rating: Option<i64>,
    /// The player's total, including byes.
    pub score: Score,
    /// The score against each opponent, by the opponent's index.
    pub against: BTreeMap<usize, Score>,
    /// The player's rounds. They are recorded only while all the games are of one event and have a round number.
    pub appearances: Vec<Appearance>,
    played: RatedGames,
    moveless: RatedGames,
}

#[derive(Debug, Default)]
pub(crate) struct Tournament {
    indices: HashMap<Vec<u8>, usize>,
    pub(super) entrants: Vec<Entrant>,
    has_moves: bool,
    lacks_rounds: bool,
    games: u64,
    /// How many games have no round number, and the label of the first such game.
    roundless: (u64, String),
    moveless_wins: u64,
    /// The rounds in which each player has an unfinished game.
    pub(super) pending: HashMap<String, BTreeSet<u32>>,
    pub(super) unfinished: u64,
    pub(super) event: Option<Vec<u8>>,
    pub has_mixed_events: bool,
    /// The number of finished games that do not name two players.
    pub nameless: u64,
    /// The index of `--player`.
    pub(super) player: Option<usize>,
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

/// How an event's players were paired.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum System {
    Swiss,
    RoundRobin,
}

impl System {
    pub const NAMED: [(&str, Self); 2] = [("swiss", Self::Swiss), ("round-robin", Self::RoundRobin)];
}

pub(super) fn half_points(score: Score) -> u64 {
    2 * score.wins + score.draws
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
        if let Some(marked) = game.contrary_marker {
            let said = || {
                format!(
                    "{}: the Result tag says {}, and counts, but the moves end with {marked}",
                    game.label(),
                    game.outcome
                )
            };
            doubts.add(EventDoubt::Contradiction, said);
        }
        if game.outcome == GameResult::Unknown {
            if game.bye.is_none() {
                if !game.is_disproved {
                    doubts.add(EventDoubt::Unfinished, || format!("{} is unfinished, and is left out", game.label()));
                }
                self.add_unfinished(game);
            }
            return;
        }
        self.teams.add(game);
        let Some(names) = &game.names else { return self.nameless += 1 };
        if let Some(event) = &game.event {
            self.has_mixed_events |= self.event.get_or_insert_with(|| event.clone()) != event;
        }
        self.games += 1;
        self.moveless_wins += u64::from(
            matches!(game.outcome, GameResult::Win(_)) && !game.has_moves && !game.is_forfeit && game.bye.is_none(),
        );
        if game.round.is_none() {
            self.roundless.0 += 1;
            if self.roundless.1.is_empty() {
                self.roundless.1 = game.label();
            }
        }
        self.has_moves |= game.has_moves;
        self.lacks_rounds |= game.round.is_none() || self.has_mixed_events;
        let indices = Color::ALL.map(|color| (game.bye != Some(color)).then(|| self.index_of(&names[color as usize])));
        self.player = self.player.or(game.side.and_then(|side| indices[side as usize]));
        for color in Color::ALL {
            if let Some(own) = indices[color as usize] {
                self.entrants[own].add(
                    game,
                    color,
                    indices[!color as usize],
                    game.round.filter(|_| !self.lacks_rounds),
                );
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

    fn add_unfinished(&mut self, game: &EventGame) {
        self.unfinished += 1;
        self.teams.add(game);
        for name in game.names.iter().flatten().filter(|_| !self.lacks_rounds) {
            self.pending.entry(String::from_utf8_lossy(name).into_owned()).or_default().extend(game.round);
        }
    }

    /// Warns of doubtful Round tags and forfeits, since one slip in a tag can change every tie-break.
    fn doubt_tags(&self, doubts: &mut EventDoubts) {
        let (roundless, first) = &self.roundless;
        if *roundless > 0 && 2 * roundless < self.games && self.players() > 2 && !self.has_mixed_events {
            doubts.add(EventDoubt::Rounds, || {
                format!("{first} has no round's number, so FIDE's rules for unplayed rounds cannot be applied")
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

    /// Completes the tournament. Call this once all its games have been added.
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
    }

    fn sort_into_rounds(&mut self) {
        self.entrants.iter_mut().for_each(|entrant| entrant.appearances.sort_by_key(|appearance| appearance.round));
        // Engine tournaments and knock-outs give each player several games in a round, so their rounds are ignored.
        self.lacks_rounds |= 2 * self.entrants.iter().filter_map(Entrant::repeated_round).count() > self.players();
    }

    /// Counts the games again without copies, for an event in which each player has one game a round. A game is a copy
    /// if its round already has the same pairing, result and first moves, whatever its other tags say.
    fn count_again(&mut self, games: &[EventGame], doubts: &mut EventDoubts) {
        *self = Self::new(self.system);
        let mut pairings = HashMap::default();
        for game in games {
            let earlier = pairings.insert((&game.names, game.round, game.outcome), game.first_moves);
            let is_copy = |earlier: Option<u64>| earlier.zip(game.first_moves).is_none_or(|(one, other)| one == other);
            if game.names.is_some() && earlier.is_some_and(is_copy) {
                doubts.add_copy(game);
            } else {
                // The first count has already reported any other doubts about this game.
                self.add(game, &mut EventDoubts::default());
            }
        }
        self.sort_into_rounds();
    }

    pub fn players(&self) -> usize {
        self.entrants.len()
    }

    /// The number of finished games that do not name two teams.
    pub fn teamless(&self) -> u64 {
        self.teams.teamless
    }

    fn index_of(&mut self, name: &[u8]) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.entrants.len());
            self.entrants.push(Entrant { name: String::from_utf8_lossy(name).into_owned(), ..Entrant::default() });
            self.entrants.len() - 1
        })
    }

    /// Whether the user has called the event a Swiss, although its games cannot be put into rounds.
    pub fn lacks_rounds_of_swiss(&self) -> bool {
        self.system == Some(System::Swiss) && self.players() > 0 && self.swiss_rounds().is_none()
    }

    /// The numbers of the rounds, if the event is ranked as a Swiss. Unless the user has stated the system, an event is
    /// a Swiss if it has too few rounds for all the players to meet.
    pub fn swiss_rounds(&self) -> Option<Vec<u32>> {
        let appearances = self.entrants.iter().filter(|_| !self.lacks_rounds).flat_map(|entrant| &entrant.appearances);
        let rounds = BTreeSet::from_iter(appearances.map(|appearance| appearance.round));
        let for_all_to_meet = self.players().saturating_sub(1) | 1;
        let is_swiss = self.system.map_or(rounds.len() < for_all_to_meet, |system| system == System::Swiss);
        (is_swiss && (1..=MAX_SWISS_ROUNDS).contains(&rounds.len())).then(|| rounds.into_iter().collect())
    }

    pub(super) fn was_played(&self, appearance: &Appearance) -> bool {
        appearance.play == Play::Played || appearance.play == Play::Moveless && !self.has_moves
    }

    pub(super) fn rated(&self, entrant: &Entrant) -> RatedGames {
        if self.has_moves { entrant.played } else { entrant.played.plus(entrant.moveless) }
    }
}

impl EventDoubts {
    fn add_copy(&mut self, game: &EventGame) {
        self.add(EventDoubt::Copy, || format!("{} is given twice, and counts once", game.label()));
    }
}

impl Entrant {
    /// The first round in which the player has two games. The appearances must be sorted by round.
    fn repeated_round(&self) -> Option<u32> {
        self.appearances.windows(2).find(|pair| pair[0].round == pair[1].round).map(|pair| pair[0].round)
    }

    fn add(&mut self, game: &EventGame, color: Color, opponent: Option<usize>, round: Option<u32>) {
        let score = Score::of(game.outcome, Some(color));
        let half_points = game.outcome.half_points(color).unwrap_or(0);
        let play = match game.outcome {
            _ if game.is_forfeit || opponent.is_none() => Play::Unplayed,
            _ if game.has_moves => Play::Played,
            GameResult::Draw => Play::Played,
            _ => Play::Moveless,
        };
        self.rating = self.rating.or(game.ratings[color as usize]);
        self.score += score;
        opponent.inspect(|&opponent| *self.against.entry(opponent).or_default() += score);
        let opponent = opponent.map(|index| index as u32);
        self.appearances.extend(round.map(|round| Appearance { round, opponent, color, half_points, play }));
        if let Some(rating) = game.ratings[!color as usize].filter(|_| play != Play::Unplayed) {
            let rated = if play == Play::Played { &mut self.played } else { &mut self.moveless };
            *rated = rated.plus(RatedGames::game(half_points, rating));
        }
    }
}
