//! A match between two: the difference in strength, and how sure it is.

use std::collections::VecDeque;

use foldhash::HashMap;
use serde::Serialize;

use super::score::Score;
use crate::pgn::GameResult;
use crate::rules::Color;

/// The standard normal's 97.5th percentile.
const Z_95: f64 = 1.959_963_984_540_054;

/// Games paired by opening with colours swapped, from the first player's side.
#[derive(Debug, Default)]
pub(super) struct Pairings {
    /// By opening and the first player's colour: the half points of games that await their twin.
    waiting: HashMap<(u64, Color), VecDeque<u8>>,
    /// By a pair's half points.
    pairs: [u64; 5],
}

impl Pairings {
    pub fn add(&mut self, opening: u64, color: Color, outcome: GameResult) {
        let own = outcome.half_points(color).unwrap_or(0);
        let Some(twins) = self.waiting.get_mut(&(opening, !color)) else {
            return self.waiting.entry((opening, color)).or_default().push_back(own);
        };
        self.pairs[usize::from(own + twins.pop_front().unwrap_or(0))] += 1;
        if twins.is_empty() {
            self.waiting.remove(&(opening, !color));
        }
    }
}

/// From the leader's side. A figure that the games cannot give is `None`.
#[derive(Debug, Serialize)]
pub(super) struct Match {
    pub elo: Option<f64>,
    pub error: Option<f64>,
    pub los: Option<f64>,
    pub pentanomial: [u64; 5],
    pub unpaired: u64,
}

fn elo(share: f64) -> Option<f64> {
    (0.0 < share && share < 1.0).then(|| 400.0 * (share / (1.0 - share)).log10())
}

/// The mean of outcomes spread evenly from 0 to 1, given how often each came, and its standard error.
fn mean_and_error(counts: &[u64]) -> (f64, f64) {
    let total = counts.iter().sum::<u64>() as f64;
    let average = |of: &dyn Fn(f64) -> f64| {
        counts
            .iter()
            .enumerate()
            .map(|(index, &count)| count as f64 * of(index as f64 / (counts.len() - 1) as f64))
            .sum::<f64>()
            / total
    };
    let mean = average(&|share| share);
    (mean, (average(&|share| (share - mean).powi(2)) / total).sqrt())
}

impl Match {
    pub fn new(leader: Score, leader_is_first: bool, pairings: &Pairings) -> Self {
        let mut pentanomial = pairings.pairs;
        if !leader_is_first {
            pentanomial.reverse();
        }
        let (paired, unpaired) =
            (2 * pentanomial.iter().sum::<u64>(), pairings.waiting.values().map(|games| games.len() as u64).sum());
        let (share, by_games) = mean_and_error(&[leader.losses, leader.draws, leader.wins]);
        // Pairs cancel the bias of their openings, so they give the truer error where nearly all games have one.
        let spread = if paired >= 9 * unpaired && paired > 0 { mean_and_error(&pentanomial).1 } else { by_games };
        let spread = Some(spread).filter(|&spread| spread > 0.0);
        Self {
            elo: elo(share),
            error: spread.and_then(|spread| Some((elo(share + Z_95 * spread)? - elo(share - Z_95 * spread)?) / 2.0)),
            los: spread.map(|spread| 0.5 + 0.5 * libm::erf((share - 0.5) / spread / std::f64::consts::SQRT_2)),
            pentanomial,
            unpaired,
        }
    }
}
