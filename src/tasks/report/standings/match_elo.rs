//! A match between two players: the difference in Elo, and its margin of error.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

use super::game_pairs::{GamePairs, Sample};

/// The standard normal's 97.5th percentile.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// What a match is measured in. A game pair cancels the bias of its opening, so pairs give the truer error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Game,
    Pair,
}

impl Unit {
    /// The number of scores that one unit can have.
    pub fn outcomes(self) -> usize {
        if self == Self::Pair { 5 } else { 3 }
    }

    /// The normalized Elo of a mean score that lies one standard deviation above a half.
    pub fn elo_per_deviation(self) -> f64 {
        800.0 / LN_10 / if self == Self::Pair { SQRT_2 } else { 1.0 }
    }
}

/// How the scores of some games or pairs are spread. The scores are evenly spaced from 0 to 1.
pub(super) struct Spread {
    pub mean: f64,
    pub deviation: f64,
}

impl Spread {
    /// `weights` says how often each score occurs, the worst first.
    pub fn of(weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let weighted = || scores(weights.len()).zip(weights);
        let mean = weighted().map(|(score, weight)| score * weight).sum::<f64>() / total;
        let variance = weighted().map(|(score, weight)| (score - mean).powi(2) * weight).sum::<f64>() / total;
        Self { mean, deviation: variance.sqrt() }
    }
}

/// So many scores, evenly spaced from 0 to 1.
pub(super) fn scores(outcomes: usize) -> impl Iterator<Item = f64> {
    (0..outcomes).map(move |index| index as f64 / (outcomes - 1) as f64)
}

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
    pub normalized_elo: Option<f64>,
    pub normalized_error: Option<f64>,
    #[serde(skip)]
    pub unit: Unit,
    /// The pairs if nearly all the games are paired, and otherwise the games.
    #[serde(skip)]
    pub samples: Vec<Sample>,
}

fn elo(share: f64) -> Option<f64> {
    (0.0 < share && share < 1.0).then(|| 400.0 * (share / (1.0 - share)).log10())
}

fn tally(samples: &[Sample]) -> [u64; 5] {
    let mut counts = [0; 5];
    samples.iter().for_each(|sample| counts[sample.half_points] += 1);
    counts
}

fn spread_of(samples: &[Sample], unit: Unit) -> Spread {
    Spread::of(&tally(samples).map(|count| count as f64)[..unit.outcomes()])
}

impl Match {
    /// The match as the entrant with the index `player` sees it, unless no game is over.
    pub fn new(game_pairs: &GamePairs, player: u32) -> Option<Self> {
        let seen = |mut samples: Vec<Sample>, unit: Unit| {
            if player != 0 {
                samples.iter_mut().for_each(|sample| sample.half_points = unit.outcomes() - 1 - sample.half_points);
            }
            samples
        };
        let games = Some(seen(game_pairs.games(), Unit::Game)).filter(|games| !games.is_empty())?;
        let pairs = seen(game_pairs.pairs(), Unit::Pair);
        let pentanomial = tally(&pairs);
        let paired = 2 * pairs.len();
        let unpaired = games.len() - paired;
        let share = spread_of(&games, Unit::Game).mean;
        let (unit, samples) = if paired >= 9 * unpaired { (Unit::Pair, pairs) } else { (Unit::Game, games) };
        let spread = spread_of(&samples, unit);
        let deviation = Some(spread.deviation).filter(|&deviation| deviation > 0.0);
        let root_of_count = (samples.len() as f64).sqrt();
        let standard_error = deviation.map(|deviation| deviation / root_of_count);
        Some(Self {
            elo: elo(share),
            error: standard_error
                .and_then(|error| Some((elo(share + Z_95 * error)? - elo(share - Z_95 * error)?) / 2.0)),
            los: standard_error.map(|error| 0.5 + 0.5 * libm::erf((share - 0.5) / error / SQRT_2)),
            pentanomial,
            unpaired: unpaired as u64,
            normalized_elo: deviation.map(|deviation| (spread.mean - 0.5) / deviation * unit.elo_per_deviation()),
            normalized_error: deviation.map(|_| Z_95 / root_of_count * unit.elo_per_deviation()),
            unit,
            samples,
        })
    }
}
