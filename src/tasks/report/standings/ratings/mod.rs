//! A rating list: the ratings at which every player's expected points equal the points made.

mod fit;
mod groups;
mod variances;

use std::f64::consts::LN_10;
use std::str::FromStr;

use self::fit::Pairing;
use super::entrant::Entrant;
use super::match_elo::Z_95;
use super::record::Play;
use crate::finding::{excerpt, nearest};
use crate::sorting::SharedSort;

/// The fit works with strengths, whose difference is the logarithm of the odds. This turns them into Elo.
const ELO_PER_STRENGTH: f64 = 400.0 / LN_10;

/// A larger group gets no errors, whose cost grows with the cube of its size.
pub(super) const MAX_PLAYERS_WITH_ERRORS: usize = 8000;

/// Where the scale of the ratings is fixed.
#[derive(Debug, Clone)]
pub(crate) enum RatingScale {
    MeanOfZero,
    Anchored(Anchor),
}

/// A player whose rating is given.
#[derive(Debug, Clone)]
pub(crate) struct Anchor {
    pub(super) name: String,
    pub(super) rating: f64,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let anchor = text.rsplit_once('=').and_then(|(name, rating)| {
            let rating = rating.trim().parse().ok().filter(|rating: &f64| rating.abs() <= 1e6)?;
            Some(Self { name: name.trim().to_owned(), rating })
        });
        anchor.ok_or("give a player's name and a rating, such as Base=3000")
    }
}

impl Anchor {
    fn index_among(&self, entrants: &[Entrant]) -> Result<usize, String> {
        entrants.iter().position(|entrant| entrant.name == self.name).ok_or_else(|| {
            let nearest = nearest(&self.name, entrants.iter().map(|entrant| entrant.name.as_str()));
            let hint = nearest.map_or(String::new(), |name| format!("; did you mean {}?", excerpt(name.as_bytes())));
            format!("--anchor names {}, who is not in the table{hint}", excerpt(self.name.as_bytes()))
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct FittedRating {
    pub rating: f64,
    /// Half the width of the 95% confidence interval, against the anchor or else the mean of the group.
    pub error: Option<f64>,
    /// Only the ratings of one group can be compared. The anchor's group is number 1, and the others follow by size.
    pub group: usize,
}

#[derive(Debug)]
pub(super) struct RatingList {
    /// The rating of each entrant, if the games bound it on both sides.
    pub ratings: Vec<Option<FittedRating>>,
    pub groups: usize,
}

impl RatingList {
    pub fn fit(entrants: &[Entrant], scale: &RatingScale) -> Result<Self, String> {
        let anchor = match scale {
            RatingScale::Anchored(anchor) => Some((anchor.index_among(entrants)?, anchor.rating)),
            RatingScale::MeanOfZero => None,
        };
        let anchor_in = |members: &[usize]| {
            let (index, rating) = anchor?;
            Some((members.binary_search(&index).ok()?, rating))
        };
        let mut groups = groups::comparable(entrants);
        groups.shared_sort_by_key(|members| anchor_in(members).is_none());
        if let Some((index, _)) = anchor.filter(|_| groups.first().and_then(|members| anchor_in(members)).is_none()) {
            let name = excerpt(entrants[index].name.as_bytes());
            return Err(format!("{name} cannot be the anchor, since the games give that player no rating"));
        }
        let mut ratings = vec![None; entrants.len()];
        for (members, group) in groups.iter().zip(1..) {
            let fitted = rate(members.len(), &pairings_within(members, entrants), anchor_in(members));
            for (&member, (rating, error)) in members.iter().zip(fitted) {
                ratings[member] = Some(FittedRating { rating, error, group });
            }
        }
        Ok(Self { ratings, groups: groups.len() })
    }
}

/// The games that the members of a group played against each other, with each player numbered by their place in it.
fn pairings_within(members: &[usize], entrants: &[Entrant]) -> Vec<Pairing> {
    let mut pairings = Vec::new();
    for (first, &member) in members.iter().enumerate() {
        let start = pairings.len();
        for (&other, record) in entrants[member].against.iter().filter(|&(&other, _)| other as usize > member) {
            let outcomes = record.outcomes(Play::Played);
            if let Some(second) = members.binary_search(&(other as usize)).ok().filter(|_| outcomes != [0; 3]) {
                pairings.push(Pairing::new([first, second], outcomes));
            }
        }
        // A fixed order makes the sums, and so the last digits, the same in every run.
        pairings[start..].sort_unstable_by_key(Pairing::players);
    }
    pairings
}

/// The rating and the error of each player of a group. `anchor` is one player's place in the group, and their rating.
fn rate(players: usize, pairings: &[Pairing], anchor: Option<(usize, f64)>) -> Vec<(f64, Option<f64>)> {
    let strengths = fit::strengths(players, pairings);
    let mean = strengths.iter().sum::<f64>() / players as f64;
    let (origin, offset) = anchor.map_or((mean, 0.0), |(place, rating)| (strengths[place], rating));
    let variances = (players <= MAX_PLAYERS_WITH_ERRORS).then(|| {
        let links = pairings.iter().map(|pairing| (pairing.players(), pairing.information(&strengths)));
        variances::of(players, links, anchor.map(|(place, _)| place))
    });
    let dispersion = fit::dispersion(pairings, &strengths);
    let rated = |(place, strength): (usize, &f64)| {
        let error =
            variances.as_ref().map(|variances| Z_95 * ELO_PER_STRENGTH * (dispersion * variances[place]).sqrt());
        (offset + ELO_PER_STRENGTH * (strength - origin), error.filter(|error| error.is_finite()))
    };
    strengths.iter().enumerate().map(rated).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tasks::report::standings::event_game::hashed;

    #[test]
    fn three_points_in_four_are_191_elo() {
        let rated = rate(2, &[Pairing::new([0, 1], [10, 0, 30])], Some((1, 3000.0)));
        assert!((rated[0].0 - 3190.849).abs() < 0.001, "{rated:?}");
        assert_eq!(rated[1], (3000.0, Some(0.0)));
    }

    #[test]
    fn a_long_chain_of_lopsided_matches_adds_up() {
        let pairings = Vec::from_iter((1..200).map(|later| Pairing::new([later - 1, later], [1000, 0, 1])));
        let rated = rate(200, &pairings, Some((0, 0.0)));
        assert!((rated[199].0 - 199.0 * 1200.0).abs() < 0.01, "{:?}", rated[199]);
    }

    /// The share of intervals that hold the true rating, over many simulated events of eight players.
    fn coverage(meet: fn(usize, usize) -> bool, games: u64, draw_rate: f64, is_anchored: bool) -> f64 {
        const EVENTS: u32 = 500;
        let truth = [0.0, -150.0, -90.0, -30.0, 20.0, 40.0, 80.0, 130.0];
        let mut covered = 0;
        for event in 0..EVENTS {
            let play = |[first, second]: [usize; 2]| {
                let expected = 1.0 / (1.0 + 10_f64.powf((truth[second] - truth[first]) / 400.0));
                let draws = draw_rate * 2.0 * expected.min(1.0 - expected);
                let mut outcomes = [0; 3];
                for game in 0..games {
                    let roll = hashed((event, first as u32, second as u32, game)) as f64 / u64::MAX as f64;
                    outcomes
                        [usize::from(roll < expected + draws / 2.0) + usize::from(roll < expected - draws / 2.0)] += 1;
                }
                Pairing::new([first, second], outcomes)
            };
            let all = (0..8).flat_map(|second| (0..second).map(move |first| [first, second]));
            let pairings = Vec::from_iter(all.filter(|&[first, second]| meet(first, second)).map(play));
            let rated = rate(8, &pairings, is_anchored.then_some((0, 0.0)));
            let is_covered = |place: &usize| (rated[*place].0 - truth[*place]).abs() <= rated[*place].1.unwrap();
            covered += (1..8).filter(is_covered).count();
        }
        covered as f64 / f64::from(7 * EVENTS)
    }

    #[test]
    fn the_error_covers_the_truth_about_95_times_in_100() {
        let shares = [
            coverage(|first, _| first == 0, 100, 0.0, true),
            coverage(|first, _| first == 0, 100, 0.7, false),
            coverage(|_, _| true, 20, 0.5, true),
            coverage(|_, _| true, 4, 0.5, false),
            coverage(|first, second| first + 1 == second, 100, 0.6, true),
        ];
        assert!(shares.iter().all(|share| (0.93..0.97).contains(share)), "{shares:?}");
    }
}
