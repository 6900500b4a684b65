//! A match between two: the difference in strength, and how sure it is.

use serde::Serialize;

use super::Tournament;
use super::game_pairs::GamePairs;
use super::ranking::Standing;
use crate::tasks::report::score::Score;

/// The standard normal's 97.5th percentile.
const Z_95: f64 = 1.959_963_984_540_054;

/// From one player's side. A figure that the games cannot give is `None`.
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

impl Tournament {
    /// If there are just two players, who have met.
    pub(super) fn as_match(&self, standing: &Standing<'_>) -> Option<Match> {
        let score = standing.entrant.against.values().next().filter(|_| self.players() == 2)?;
        Some(Match::new(*score, standing.index == 0, &self.pairings))
    }
}

impl Match {
    fn new(score: Score, is_first: bool, pairings: &GamePairs) -> Self {
        let mut pentanomial = pairings.pentanomial();
        if !is_first {
            pentanomial.reverse();
        }
        let paired = 2 * pentanomial.iter().sum::<u64>();
        let unpaired = pairings.games() as u64 - paired;
        let (share, by_games) = mean_and_error(&[score.losses, score.draws, score.wins]);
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
