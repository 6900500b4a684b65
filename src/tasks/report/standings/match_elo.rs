//! A match between two: the difference in strength, and how sure it is.

use serde::Serialize;

use super::encounter::hashed;
use super::ranking::Standing;
use super::{Encounter, Tournament};
use crate::chess::rules::Color;
use crate::pgn::syntax::GameResult;
use crate::tasks::report::score::Score;

/// The standard normal's 97.5th percentile.
const Z_95: f64 = 1.959_963_984_540_054;

/// A match's games, from the first player's side.
#[derive(Debug, Default)]
pub(super) struct Pairings(Vec<Leg>);

#[derive(Debug, Clone, Copy)]
struct Leg {
    opening: Option<u64>,
    /// Its number, and a hash of its whole tag.
    round: (Option<u32>, u32),
    color: Color,
    half_points: u8,
}

impl Pairings {
    pub fn add(&mut self, game: &Encounter, color: Color) {
        if let (GameResult::Win(_) | GameResult::Draw, Some(half_points)) =
            (game.outcome, game.outcome.half_points(color))
        {
            let round = (game.round, hashed(&game.round_tag) as u32);
            self.0.push(Leg { opening: game.opening, round, color, half_points });
        }
    }

    /// How many pairs scored each number of half points. Where an opening comes again, its games are taken by rounds.
    fn pentanomial(&self) -> [u64; 5] {
        let mut legs = Vec::from_iter(self.0.iter().filter(|leg| leg.opening.is_some()));
        legs.sort_by_key(|leg| (leg.opening, leg.round));
        let mut pairs = [0; 5];
        for games in legs.chunk_by(|a, b| a.opening == b.opening) {
            let with = |color| games.iter().filter(move |leg| leg.color == color);
            with(Color::White)
                .zip(with(Color::Black))
                .for_each(|(a, b)| pairs[usize::from(a.half_points + b.half_points)] += 1);
        }
        pairs
    }
}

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
    fn new(score: Score, is_first: bool, pairings: &Pairings) -> Self {
        let mut pentanomial = pairings.pentanomial();
        if !is_first {
            pentanomial.reverse();
        }
        let paired = 2 * pentanomial.iter().sum::<u64>();
        let unpaired = pairings.0.len() as u64 - paired;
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
