//! Choosing the few games that a report names.

use crate::pgn::replay::GameView;
use crate::pgn::syntax::Date;
use crate::presentation::game_display::Heading;

/// A report names all the games that reach its position if there are no more than this many.
pub(super) const MAX_NAMED: usize = 5;

/// A date takes fewer bits than this in a game's merit.
const DAY_BITS: u32 = 44;

/// How many examples are wanted, and which.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Examples {
    pub count: usize,
    pub order: ExampleOrder,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ExampleOrder {
    /// The highest mean rating first, and the later game among equals.
    #[default]
    Rating,
    /// The latest game first, and on one day the one that comes later in the input.
    Date,
}

/// Where a game stands among the examples. The greater is the better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub merit: u64,
    /// Which of the input's sources holds the game.
    pub source: u32,
    pub number: u64,
}

impl Examples {
    /// A rating is 0 if it is unknown, and the game then has no mean rating.
    #[inline(always)]
    pub fn merit(self, [white, black]: [u16; 2], date: Date) -> u64 {
        let rating = u64::from(white + black) * u64::from(white.min(black) > 0);
        let day = date.parts().into_iter().fold(0, |day, part| day << 14 | u64::from(part.unwrap_or(0)));
        match self.order {
            ExampleOrder::Rating => rating << DAY_BITS | day,
            ExampleOrder::Date => day,
        }
    }

    /// A game whose ratings add up to less than this cannot match a merit. That is far quicker to test.
    pub fn rating_sum_needed(self, merit: u64) -> u16 {
        if self.order == ExampleOrder::Rating { (merit >> DAY_BITS) as u16 } else { 0 }
    }

    /// How many games must be kept once so many have reached the position.
    pub fn room(self, games: u64) -> usize {
        if games <= MAX_NAMED as u64 { self.count.max(MAX_NAMED) } else { self.count }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct NamedGame {
    pub file: String,
    pub heading: Heading,
    /// The game's text, with which it can be opened.
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    pub text: Vec<u8>,
}

impl NamedGame {
    pub fn of(file: &str, game: &GameView<'_>) -> Self {
        let text = game.text[game.start()..game.span.end].to_vec();
        Self { file: file.to_owned(), heading: Heading::of_view(game), text }
    }
}

/// The best few of some games, the best first.
#[derive(Debug)]
pub(crate) struct Shortlist<T>(pub Vec<(Rank, T)>);

impl<T> Default for Shortlist<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Shortlist<T> {
    /// Whether a game is among the best that there is `room` for.
    #[inline]
    pub fn admits(&self, rank: Rank, room: usize) -> bool {
        room > 0 && self.0.get(room - 1).is_none_or(|(last, _)| rank > *last)
    }

    /// Adds a game if it is admitted. Only then is it made.
    #[inline]
    pub fn offer(&mut self, rank: Rank, room: usize, make: impl FnOnce() -> T) {
        if self.admits(rank, room) {
            let place = self.0.partition_point(|(own, _)| *own > rank);
            self.0.insert(place, (rank, make()));
            self.0.truncate(room);
        }
    }

    /// Adds the games of another list, whose numbers must be raised by `number_base`.
    pub fn merge(&mut self, other: Self, number_base: u64, room: usize) {
        for (rank, game) in other.0 {
            self.offer(Rank { number: number_base + rank.number, ..rank }, room, || game);
        }
    }
}
