//! Figures from the opponents' ratings.

/// FIDE's rating difference for each score from 50% to 100% (Rating Regulations, table 8.1.1).
const RATING_DIFFERENCE: [i64; 51] = [
    0, 7, 14, 21, 29, 36, 43, 50, 57, 65, 72, 80, 87, 95, 102, 110, 117, 125, 133, 141, 149, 158, 166, 175, 184, 193,
    202, 211, 220, 230, 240, 251, 262, 273, 284, 296, 309, 322, 336, 351, 366, 383, 401, 422, 444, 470, 501, 538, 589,
    677, 800,
];

/// A player's games against rated opponents.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RatedGames {
    games: i64,
    half_points: i64,
    rating_sum: i64,
}

impl RatedGames {
    pub fn game(half_points: u8, rating: i64) -> Self {
        Self { games: 1, half_points: half_points.into(), rating_sum: rating }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            half_points: self.half_points + other.half_points,
            rating_sum: self.rating_sum + other.rating_sum,
        }
    }

    pub fn games(self) -> u64 {
        self.games.unsigned_abs()
    }

    /// Divides a sum by the number of games, rounding half up.
    fn mean_of(self, sum: i64) -> Option<i64> {
        (2 * sum + self.games).checked_div(2 * self.games)
    }

    pub fn opponents_rating(self) -> Option<i64> {
        self.mean_of(self.rating_sum)
    }

    pub fn performance(self) -> Option<i64> {
        let above_half = self.mean_of(50 * self.half_points)? - 50;
        Some(self.opponents_rating()? + above_half.signum() * RATING_DIFFERENCE[above_half.unsigned_abs() as usize])
    }
}
