//! The wins, draws and losses of a set of games.

use serde_json::{Map, Value};

use super::Cell;
use super::page::{ReportRow, percent};
use crate::chess::rules::Color;
use crate::pgn::syntax::GameResult;

/// The results of some games, counted both by colour and from one player's point of view.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub games: u64,
    pub white: u64,
    pub draws: u64,
    pub black: u64,
    pub wins: u64,
    pub losses: u64,
}

/// Whose wins a report counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Viewpoint {
    Colors,
    Player,
}

impl Score {
    /// The score of one game. `side` is the player's colour, if the report is about a player.
    #[inline]
    pub fn of(outcome: GameResult, side: Option<Color>) -> Self {
        let own = side.and_then(|side| outcome.half_points(side));
        Self {
            games: 1,
            white: u64::from(outcome == GameResult::Win(Color::White)),
            draws: u64::from(own.map_or(outcome == GameResult::Draw, |own| own == 1)),
            black: u64::from(outcome == GameResult::Win(Color::Black)),
            wins: u64::from(own == Some(2)),
            losses: u64::from(own == Some(0)),
        }
    }

    /// The score of these games played so many times over.
    pub(super) fn times(self, count: u64) -> Self {
        let Self { games, white, draws, black, wins, losses } = self;
        let [games, white, draws, black, wins, losses] =
            [games, white, draws, black, wins, losses].map(|own| own * count);
        Self { games, white, draws, black, wins, losses }
    }

    /// Wins, draws and losses: White's, or the player's.
    pub(super) fn split(self, viewpoint: Viewpoint) -> [u64; 3] {
        if viewpoint == Viewpoint::Player {
            [self.wins, self.draws, self.losses]
        } else {
            [self.white, self.draws, self.black]
        }
    }

    pub(super) fn headings(viewpoint: Viewpoint) -> [&'static str; 5] {
        if viewpoint == Viewpoint::Player {
            ["Games", "Wins", "Draws", "Losses", "Score"]
        } else {
            ["Games", "1-0", "1/2", "0-1", "White's score"]
        }
    }

    /// A table row: first `names`, which say whose games these are, and then the cells under [`Self::headings`].
    pub(super) fn row(self, viewpoint: Viewpoint, names: impl IntoIterator<Item = String>) -> ReportRow {
        let split @ [wins, draws, losses] = self.split(viewpoint);
        let score = Cell::Number(percent(2 * wins + draws, 2 * (wins + draws + losses)));
        let counts = [self.games, wins, draws, losses].map(Cell::Count);
        ReportRow {
            branch: None,
            cells: names.into_iter().map(Cell::Text).chain(counts).chain([score]).collect(),
            split: Some(split),
        }
    }

    /// The keys and values of the counts in JSON.
    pub(super) fn counts(self, viewpoint: Viewpoint) -> impl Iterator<Item = (&'static str, u64)> {
        let by_color = [("games", self.games), ("white", self.white), ("draws", self.draws), ("black", self.black)];
        let by_player = [("wins", self.wins), ("losses", self.losses)];
        by_color.into_iter().chain(by_player.into_iter().filter(move |_| viewpoint == Viewpoint::Player))
    }

    /// A JSON object that holds `entries` and then the counts.
    pub(super) fn json<'a>(self, viewpoint: Viewpoint, entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        let counts = self.counts(viewpoint).map(|(key, count)| (key, count.into()));
        Map::from_iter(entries.into_iter().chain(counts).map(|(key, value)| (key.to_owned(), value))).into()
    }
}

impl std::ops::AddAssign for Score {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.white += other.white;
        self.draws += other.draws;
        self.black += other.black;
        self.wins += other.wins;
        self.losses += other.losses;
    }
}

impl Viewpoint {
    pub fn of(has_player: bool) -> Self {
        if has_player { Self::Player } else { Self::Colors }
    }
}
