//! What is known of the games that played a move of an opening tree.

use super::score::Score;
use crate::chess::rules::{Color, PackedMove};
use crate::pgn::syntax::GameResult;
use crate::query::GameSummary;

#[derive(Debug, Clone, Copy)]
pub(super) struct OneGame {
    pub outcome: GameResult,
    pub side: Option<Color>,
    /// The rating of the player who made the move, or 0 if it is unknown.
    pub rating: u16,
    /// The year of the game, or 0 if it is unknown.
    pub year: u16,
}

impl OneGame {
    #[inline]
    pub fn of_summary(summary: GameSummary, side: Option<Color>, mover: Color) -> Self {
        Self { outcome: summary.result(), side, rating: summary.rating_or_zero(mover), year: summary.year_or_zero() }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BranchTally {
    pub score: Score,
    rating_sum: u64,
    rated: u64,
    last_year: u16,
}

impl BranchTally {
    pub fn of(OneGame { outcome, side, rating, year }: OneGame) -> Self {
        let score = Score::of(outcome, side);
        Self { score, rating_sum: rating.into(), rated: (rating > 0).into(), last_year: year }
    }

    pub fn add(&mut self, other: Self) {
        self.score += other.score;
        self.rating_sum += other.rating_sum;
        self.rated += other.rated;
        self.last_year = self.last_year.max(other.last_year);
    }

    /// The mean rating of the players who made the move.
    pub fn mean_rating(self) -> Option<u64> {
        (2 * self.rating_sum + self.rated).checked_div(2 * self.rated)
    }

    pub fn last_year(self) -> Option<u16> {
        Some(self.last_year).filter(|&year| year > 0)
    }
}

/// Tallies the moves from one position over the summaries in an index. A question may send millions of games through
/// here, so a game only raises the count of its result, and the scores are worked out at the end.
pub(super) struct MoveTallies {
    /// For each pair of squares: the latest move between them, and its index in `counts`.
    slots: [Option<(PackedMove, u8)>; SLOTS],
    counts: Vec<MoveCounts>,
}

struct MoveCounts {
    next: PackedMove,
    by_result: [u32; GameSummary::RESULT_CODES],
    rest: BranchTally,
}

const SLOTS: usize = 1 << 12;

impl MoveTallies {
    pub fn new() -> Self {
        Self { slots: [None; SLOTS], counts: Vec::new() }
    }

    #[inline(always)]
    pub fn count(&mut self, next: PackedMove, summary: GameSummary, mover: Color) {
        let index = match self.slots[usize::from(next.0) % SLOTS] {
            Some((own, index)) if own == next => index.into(),
            _ => self.index_of(next),
        };
        let MoveCounts { by_result, rest, .. } = &mut self.counts[index];
        let OneGame { rating, year, .. } = OneGame::of_summary(summary, None, mover);
        by_result[summary.result_code()] += 1;
        rest.rating_sum += u64::from(rating);
        rest.rated += u64::from(rating > 0);
        // A store that is seldom needed would make each game wait for the one before it.
        if year > rest.last_year {
            std::hint::cold_path();
            rest.last_year = year;
        }
    }

    #[cold]
    fn index_of(&mut self, next: PackedMove) -> usize {
        let index = self.counts.iter().position(|counts| counts.next == next).unwrap_or_else(|| {
            self.counts.push(MoveCounts { next, by_result: Default::default(), rest: BranchTally::default() });
            self.counts.len() - 1
        });
        self.slots[usize::from(next.0) % SLOTS] = u8::try_from(index).ok().map(|index| (next, index));
        index
    }

    /// The tally of each move. `side` is the colour that `--player` had in all of the games.
    pub fn finish(self, side: Option<Color>) -> impl Iterator<Item = (PackedMove, BranchTally)> {
        self.counts.into_iter().map(move |MoveCounts { next, by_result, rest: mut tally }| {
            for (result, games) in GameResult::ALL.into_iter().zip(by_result) {
                tally.score += Score::of(result, side).times(games.into());
            }
            (next, tally)
        })
    }
}
