//! What a win, a draw and a loss are worth.

use std::str::FromStr;

use serde_json::Value;

use super::record::{Mark, Outcome, Play, Record};

/// Points are counted in hundredths, so that equal scores are exactly equal. A product of two scores, as in
/// Sonneborn-Berger, is then in ten-thousandths.
pub(super) type Points = u128;

pub(super) const ONE_POINT: Points = 100;

/// The points for each [`Outcome`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scoring([Points; 3]);

impl Default for Scoring {
    fn default() -> Self {
        Self([0, ONE_POINT / 2, ONE_POINT])
    }
}

impl FromStr for Scoring {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "give the points for a win, a draw and a loss, such as 3,1,0 or 1,0.5,0";
        let read = |word: &str| {
            let number: f64 = match word.trim() {
                "½" | "1/2" => 0.5,
                word => word.parse().map_err(|_| FORM)?,
            };
            let hundredths = number * ONE_POINT as f64;
            let is_exact = (0.0..=100.0).contains(&number) && (hundredths - hundredths.round()).abs() < 1e-9;
            is_exact
                .then_some(hundredths.round() as Points)
                .ok_or("points run from 0 to 100, with two decimals at most")
        };
        match text.split(',').map(read).collect::<Result<Vec<_>, _>>()?[..] {
            [win, draw, loss] if win >= draw && draw >= loss && win > loss => Ok(Self([loss, draw, win])),
            [_, _, _] => Err("a win comes first and is worth the most, and a loss comes last"),
            _ => Err(FORM),
        }
    }
}

impl Scoring {
    pub(super) fn of(self, outcome: Outcome) -> Points {
        self.0[outcome as usize]
    }

    /// A player who did not come gets nothing, even where a loss over the board is worth something.
    pub(super) fn of_mark(self, mark: Mark) -> Points {
        match mark {
            Mark::Unfinished | Mark::Finished(Outcome::Loss, Play::Unplayed) => 0,
            Mark::Finished(outcome, _) => self.of(outcome),
        }
    }

    /// The points for those games of a record that are of one kind.
    pub(super) fn of_games(self, record: &Record, play: Play) -> Points {
        let counts = Outcome::ALL.into_iter().zip(record.outcomes(play));
        counts.map(|(outcome, count)| Points::from(count) * self.of_mark(Mark::Finished(outcome, play))).sum()
    }

    pub(super) fn total(self, record: &Record) -> Points {
        self.of_games(record, Play::Played) + self.of_games(record, Play::Unplayed)
    }

    /// How many decimals a score can need.
    fn decimals(self) -> usize {
        [100, 10].into_iter().position(|unit| self.0.iter().all(|points| points % unit == 0)).unwrap_or(2)
    }

    /// A score with as many decimals as every other, such as `6.0`.
    pub(super) fn text(self, points: Points) -> String {
        format!("{:.*}", self.decimals(), as_number(points))
    }

    /// Like [`Self::text`], for a product of two scores.
    pub(super) fn product_text(self, product: Points) -> String {
        format!("{:.*}", 2 * self.decimals(), product_as_number(product))
    }
}

pub(super) fn as_number(points: Points) -> f64 {
    points as f64 / ONE_POINT as f64
}

pub(super) fn product_as_number(product: Points) -> f64 {
    product as f64 / (ONE_POINT * ONE_POINT) as f64
}

/// A score as a JSON number, which is an integer where possible.
pub(super) fn as_json(points: Points) -> Value {
    if points.is_multiple_of(ONE_POINT) { ((points / ONE_POINT) as u64).into() } else { as_number(points).into() }
}
