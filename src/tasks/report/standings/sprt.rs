//! The sequential probability ratio test, which decides whether a change to an engine is a gain.
//!
//! The mathematics is that of Michel Van den Bergh's notes on the generalized SPRT and on normalized Elo.

use std::str::FromStr;

use serde::Serialize;

use super::match_elo::{Match, Spread, Unit, scores};

/// A score that never occurred counts as this much of one, so that each hypothesis has a likeliest distribution.
const UNSEEN: f64 = 0.001;

/// The limit on a hypothesis. Far beyond it, the search for the likeliest distribution does not settle.
const MAX_ELO: f64 = 150.0;

/// The course of a test is given by about this many points.
const COURSE_POINTS: usize = 300;

/// The scale on which the hypotheses are given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EloModel {
    Normalized,
    Logistic,
}

impl EloModel {
    pub const NAMED: [(&str, Self); 2] = [("normalized", Self::Normalized), ("logistic", Self::Logistic)];
}

/// The differences in Elo between which the test decides.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Hypotheses {
    pub(super) elo0: f64,
    pub(super) elo1: f64,
}

impl FromStr for Hypotheses {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |word: &str| word.trim().parse::<f64>().ok();
        let both = text.trim_matches(['[', ']']).split_once(',').and_then(|(elo0, elo1)| read(elo0).zip(read(elo1)));
        match both.ok_or("give two differences in Elo, such as 0,2")? {
            (elo0, elo1) if !(elo0.abs() <= MAX_ELO && elo1.abs() <= MAX_ELO) => {
                Err(format!("each difference must lie between -{MAX_ELO} and {MAX_ELO}"))
            }
            (elo0, elo1) if elo0 >= elo1 => Err("the first difference must be below the second".to_owned()),
            (elo0, elo1) => Ok(Self { elo0, elo1 }),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Sprt {
    #[serde(flatten)]
    pub hypotheses: Hypotheses,
    pub model: EloModel,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(super) enum Decision {
    H0,
    H1,
}

/// Where a test stands after all the games.
#[derive(Debug, Serialize)]
pub(super) struct SprtResult {
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub decision: Option<Decision>,
    #[serde(flatten)]
    pub test: Sprt,
    /// The log-likelihood ratio after various numbers of games, from none to all.
    #[serde(skip)]
    pub course: Vec<(u64, f64)>,
}

impl Sprt {
    pub(super) fn run(self, found: &Match) -> SprtResult {
        let mut counts = vec![0; found.unit.outcomes()];
        let mut course = vec![(0, 0.0)];
        let mut llr = 0.0;
        for batch in found.samples.chunks(found.samples.len().div_ceil(COURSE_POINTS)) {
            batch.iter().for_each(|sample| counts[sample.half_points] += 1);
            llr = self.llr(&counts, found.unit);
            course.extend(batch.last().map(|last| (last.games_so_far as u64, llr)));
        }
        SprtResult { llr, lower: self.lower(), upper: self.upper(), decision: self.decision(llr), test: self, course }
    }

    fn lower(self) -> f64 {
        (self.beta / (1.0 - self.alpha)).ln()
    }

    fn upper(self) -> f64 {
        ((1.0 - self.beta) / self.alpha).ln()
    }

    pub(super) fn decision(self, llr: f64) -> Option<Decision> {
        (llr >= self.upper()).then_some(Decision::H1).or((llr <= self.lower()).then_some(Decision::H0))
    }

    /// The log-likelihood ratio. `counts` says how often each score occurred, the worst first.
    fn llr(self, counts: &[u64], unit: Unit) -> f64 {
        let counts = Vec::from_iter(counts.iter().map(|&count| (count as f64).max(UNSEEN)));
        let log_likelihood = |elo: f64| {
            let chances = match self.model {
                EloModel::Normalized => likeliest_with_deviations(&counts, elo / unit.elo_per_deviation()),
                EloModel::Logistic => likeliest_with_mean(&counts, 1.0 / (1.0 + 10_f64.powf(-elo / 400.0))),
            };
            counts.iter().zip(chances).map(|(count, chance)| count * chance.ln()).sum::<f64>()
        };
        log_likelihood(self.hypotheses.elo1) - log_likelihood(self.hypotheses.elo0)
    }
}

fn likeliest_with_mean(counts: &[f64], mean: f64) -> Vec<f64> {
    likeliest_balancing(counts, &Vec::from_iter(scores(counts.len()).map(|score| score - mean)))
}

/// The likeliest distribution whose mean lies so many standard deviations above a half. That condition is not linear,
/// so each pass replaces it with its tangent at the distribution of the pass before.
fn likeliest_with_deviations(counts: &[f64], deviations: f64) -> Vec<f64> {
    const MAX_PASSES: usize = 100;
    let mut chances = vec![1.0 / counts.len() as f64; counts.len()];
    for _ in 0..MAX_PASSES {
        let Spread { mean, deviation } = Spread::of(&chances);
        let tangent =
            |score: f64| score - 0.5 - deviations * deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0;
        let next = likeliest_balancing(counts, &Vec::from_iter(scores(counts.len()).map(tangent)));
        let has_settled = chances.iter().zip(&next).all(|(before, after)| (before - after).abs() < 1e-13);
        chances = next;
        if has_settled {
            break;
        }
    }
    chances
}

/// The likeliest distribution under which the mean of `terms` is 0. Each chance is its observed share divided by
/// `1 + multiplier × term`, and the one multiplier that fits is found by bisection.
fn likeliest_balancing(counts: &[f64], terms: &[f64]) -> Vec<f64> {
    let total: f64 = counts.iter().sum();
    let chances =
        |multiplier: f64| counts.iter().zip(terms).map(move |(count, term)| count / total / (1.0 + multiplier * term));
    // Outside these bounds a chance would be negative.
    let mut low = -1.0 / terms.iter().copied().fold(f64::MIN, f64::max);
    let mut high = -1.0 / terms.iter().copied().fold(f64::MAX, f64::min);
    for _ in 0..80 {
        let middle = (low + high) / 2.0;
        let mean: f64 = chances(middle).zip(terms).map(|(chance, term)| chance * term).sum();
        if mean > 0.0 { low = middle } else { high = middle }
    }
    let sum: f64 = chances(low).sum();
    chances(low).map(|chance| chance / sum).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(hypotheses: &str, model: EloModel) -> Sprt {
        Sprt { hypotheses: hypotheses.parse().unwrap(), model, alpha: 0.05, beta: 0.05 }
    }

    #[test]
    fn the_ratio_has_the_values_that_fastchess_publishes() {
        for (counts, unit, hypotheses, model, expected) in [
            (&[127, 4883, 10712, 5150, 104][..], Unit::Pair, "-1.75,0.25", EloModel::Normalized, 3.01),
            (&[223, 9863, 21279, 10037, 246], Unit::Pair, "0.5,2.5", EloModel::Logistic, -3.07),
            (&[10650, 20431, 10871], Unit::Game, "-1.75,0.25", EloModel::Normalized, 2.30),
        ] {
            let llr = test(hypotheses, model).llr(counts, unit);
            assert!((llr - expected).abs() < 0.01, "{counts:?}: {llr}");
        }
    }

    #[test]
    fn the_likeliest_distribution_meets_its_hypothesis_however_lopsided_the_match() {
        for unit in [Unit::Game, Unit::Pair] {
            for pattern in 1..3_usize.pow(unit.outcomes() as u32) {
                let count = |place: usize| [UNSEEN, 2.0, 5000.0][pattern / 3_usize.pow(place as u32) % 3];
                let counts = Vec::from_iter((0..unit.outcomes()).map(count));
                for elo in [-MAX_ELO, 0.0, 5.0, MAX_ELO] {
                    let spread = Spread::of(&likeliest_with_deviations(&counts, elo / unit.elo_per_deviation()));
                    let reached = (spread.mean - 0.5) / spread.deviation * unit.elo_per_deviation();
                    assert!((reached - elo).abs() < 0.01, "{counts:?}: {reached} for {elo}");
                }
            }
        }
    }

    #[test]
    fn the_bounds_follow_from_the_two_chances_of_error() {
        let strict = Sprt { alpha: 0.01, beta: 0.1, ..test("0,2", EloModel::Normalized) };
        assert_eq!(
            [-2.30, -2.28, 4.49, 4.51].map(|llr| strict.decision(llr)),
            [Some(Decision::H0), None, None, Some(Decision::H1)]
        );
    }
}
