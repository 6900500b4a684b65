//! A tournament's table: points, tie-breaks and performance.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::match_elo::Pairings;
use super::score::Score;
use crate::pgn::{GameResult, KnownTag};
use crate::query::GameFacts;
use crate::rules::Color;

/// FIDE's rating difference for each score from 50% to 100% (Rating Regulations, table 8.1.1).
const RATING_DIFFERENCE: [i64; 51] = [
    0, 7, 14, 21, 29, 36, 43, 50, 57, 65, 72, 80, 87, 95, 102, 110, 117, 125, 133, 141, 149, 158, 166, 175, 184, 193,
    202, 211, 220, 230, 240, 251, 262, 273, 284, 296, 309, 322, 336, 351, 366, 383, 401, 422, 444, 470, 501, 538, 589,
    677, 800,
];

/// What the table needs to know of one game.
#[derive(Debug, Clone)]
pub(crate) struct Encounter {
    /// `None` unless two different players are named.
    names: Option<[Vec<u8>; 2]>,
    ratings: [Option<i64>; 2],
    event: Option<Vec<u8>>,
    outcome: GameResult,
    is_forfeit: bool,
    has_moves: bool,
    /// The key of the position after the moves marked as book.
    opening: u64,
}

impl Encounter {
    pub fn of(facts: &GameFacts<'_>) -> Self {
        let game = &facts.game;
        let text = |bytes: Option<std::borrow::Cow<'_, [u8]>>| {
            bytes.map(|bytes| facts.to_be_shown(&bytes).to_vec()).filter(|text| text != b"?")
        };
        let names =
            text(facts.name(Color::White)).zip(text(facts.name(Color::Black))).filter(|(white, black)| white != black);
        let says_book = |comment: &[u8]| {
            comment
                .split(|byte| !byte.is_ascii_alphabetic())
                .find(|word| !word.is_empty())
                .is_some_and(|word| word.eq_ignore_ascii_case(b"book"))
        };
        let book_plies = game
            .movetext
            .main_comments()
            .filter(|(_, span)| says_book(span.of(game.text)))
            .map(|(ply, _)| ply)
            .last()
            .unwrap_or(0);
        Self {
            names: names.map(Into::into),
            ratings: Color::ALL.map(|color| facts.rating(color)),
            event: text(facts.tag(KnownTag::Event)),
            outcome: game.outcome(),
            is_forfeit: game.outcome() == GameResult::BothLose
                || facts.is_forfeit()
                || facts.tag(KnownTag::Result).is_some_and(|tag| GameResult::from_forfeit(&tag).is_some()),
            has_moves: game.history.len() > 0 || !game.is_legal(),
            opening: game.history.unexamined_position(book_plies).key(),
        }
    }
}

/// A player's games against rated opponents.
#[derive(Debug, Clone, Copy, Default)]
struct Rated {
    games: i64,
    half_points: i64,
    rating_sum: i64,
}

impl Rated {
    fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            half_points: self.half_points + other.half_points,
            rating_sum: self.rating_sum + other.rating_sum,
        }
    }

    /// Both the mean and the percentage are rounded, half up.
    fn performance(self) -> Option<i64> {
        let rounded = |sum: i64| (2 * sum + self.games).checked_div(2 * self.games);
        let above_half = rounded(50 * self.half_points)? - 50;
        Some(rounded(self.rating_sum)? + above_half.signum() * RATING_DIFFERENCE[above_half.unsigned_abs() as usize])
    }
}

#[derive(Debug, Default)]
struct Entrant {
    name: String,
    rating: Option<i64>,
    /// By the opponent's index.
    against: BTreeMap<usize, Score>,
    played: Rated,
    /// Wins and losses without a move. They are forfeits, unless no game has moves.
    moveless: Rated,
}

#[derive(Debug, Default)]
pub(crate) struct Tournament {
    indices: HashMap<Vec<u8>, usize>,
    entrants: Vec<Entrant>,
    has_moves: bool,
    pub(super) event: Option<Vec<u8>>,
    pub has_mixed_events: bool,
    /// Finished games that do not name two players.
    pub nameless: u64,
    /// Kept only while there are two players.
    pub(super) pairings: Pairings,
}

/// A line of the table.
#[derive(Debug)]
pub(super) struct Standing<'a> {
    pub index: usize,
    /// Shared by players whom no tie-break parts.
    pub rank: usize,
    pub name: &'a str,
    pub rating: Option<i64>,
    pub score: Score,
    pub against: &'a BTreeMap<usize, Score>,
    pub sonneborn_berger_quarters: u64,
    pub buchholz_halves: u64,
    pub performance: Option<i64>,
}

pub(super) fn half_points(score: Score) -> u64 {
    2 * score.wins + score.draws
}

impl Tournament {
    pub fn add(&mut self, game: &Encounter) {
        if game.outcome == GameResult::Unknown {
            return;
        }
        let Some(names) = &game.names else { return self.nameless += 1 };
        if let Some(event) = &game.event {
            self.has_mixed_events |= self.event.get_or_insert_with(|| event.clone()) != event;
        }
        self.has_moves |= game.has_moves;
        let indices = names.each_ref().map(|name| self.index_of(name));
        for color in Color::ALL {
            let (own, other, score) = (color as usize, !color as usize, Score::of(game.outcome, Some(color)));
            let entrant = &mut self.entrants[indices[own]];
            entrant.rating = entrant.rating.or(game.ratings[own]);
            *entrant.against.entry(indices[other]).or_default() += score;
            if let Some(rating_sum) = game.ratings[other].filter(|_| !game.is_forfeit) {
                let rated = if game.has_moves || game.outcome == GameResult::Draw {
                    &mut entrant.played
                } else {
                    &mut entrant.moveless
                };
                *rated = rated.plus(Rated { games: 1, half_points: half_points(score) as i64, rating_sum });
            }
        }
        match self.entrants.len() {
            2 if matches!(game.outcome, GameResult::Win(_) | GameResult::Draw) => {
                self.pairings.add(game.opening, if indices[0] == 0 { Color::White } else { Color::Black }, game.outcome)
            }
            2 => {}
            _ => self.pairings = Pairings::default(),
        }
    }

    pub fn players(&self) -> usize {
        self.entrants.len()
    }

    fn index_of(&mut self, name: &[u8]) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.entrants.len());
            self.entrants.push(Entrant { name: String::from_utf8_lossy(name).into_owned(), ..Entrant::default() });
            self.entrants.len() - 1
        })
    }

    /// Best first.
    pub(super) fn standings(&self) -> Vec<Standing<'_>> {
        let total = |entrant: &Entrant| {
            entrant.against.values().fold(Score::default(), |mut total, &score| {
                total += score;
                total
            })
        };
        let totals: Vec<Score> = self.entrants.iter().map(total).collect();
        let weighted = |entrant: &Entrant, weight: fn(Score) -> u64| {
            entrant.against.iter().map(|(&other, &score)| weight(score) * half_points(totals[other])).sum()
        };
        let mut table: Vec<Standing<'_>> = self
            .entrants
            .iter()
            .enumerate()
            .map(|(index, entrant)| Standing {
                index,
                rank: 0,
                name: &entrant.name,
                rating: entrant.rating,
                score: totals[index],
                against: &entrant.against,
                sonneborn_berger_quarters: weighted(entrant, half_points),
                buchholz_halves: weighted(entrant, |score| score.games),
                performance: if self.has_moves { entrant.played } else { entrant.played.plus(entrant.moveless) }
                    .performance(),
            })
            .collect();
        // A bye gives its point, and is no player.
        table.retain(|standing| !standing.name.eq_ignore_ascii_case("bye"));
        let merit = |standing: &Standing<'_>| {
            Reverse((half_points(standing.score), standing.sonneborn_berger_quarters, standing.buchholz_halves))
        };
        table.sort_by_key(|standing| (merit(standing), standing.name));
        for place in 0..table.len() {
            let is_tied = place > 0 && merit(&table[place - 1]) == merit(&table[place]);
            table[place].rank = if is_tied { table[place - 1].rank } else { place + 1 };
        }
        table
    }
}
