//! A match between two players: the difference in Elo, and its margin of error.

use serde::Serialize;

use super::Tournament;
use super::game_pairs::GamePairs;
use super::ranking::Standing;
use crate::tasks::report::score::Score;

/// The standard normal's 97.5th percentile.
const Z_95: f64 = 1.959_963_984_540_054;

/// The statistics of a match, from one player's point of view. A figure is `None` if the games cannot give it.
#[derive(Debug, Serialize)]
pub(super) struct Match {
    pub elo: Option<f64>,
    /// Half the width of the 95% confidence interval of `elo`.
    pub error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
    pub pentanomial: [u64; 5],
    pub unpaired: u64,
}

fn elo(share: f64) -> Option<f64> {
    (0.0 < share && share < 1.0).then(|| 400.0 * (share / (1.0 - share)).log10())
}

/// The mean score and its standard error. `counts` says how often each outcome occurred, and the outcomes are evenly
/// spaced from 0 to 1.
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
    /// The statistics of the match, if the tournament has just two players and they have met.
    pub(super) fn as_match(&self, standing: &Standing<'_>) -> Option<Match> {
        let score = standing.entrant.against.values().next().filter(|_| self.players() == 2)?;
        Some(Match::new(*score, standing.index == 0, &self.game_pairs))
    }
}

impl Match {
    fn new(score: Score, is_first: bool, game_pairs: &GamePairs) -> Self {
        let mut pentanomial = game_pairs.pentanomial();
        if !is_first {
            pentanomial.reverse();
        }
        let paired = 2 * pentanomial.iter().sum::<u64>();
        let unpaired = game_pairs.games() as u64 - paired;
        let (share, by_games) = mean_and_error(&[score.losses, score.draws, score.wins]);
        // A game pair cancels the bias of its opening, so pairs give the truer error if nearly all games are paired.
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
