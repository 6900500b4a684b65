//! The tie-breaks, which separate players on equal points.

use super::entrant::Entrant;
use super::record::Outcome;
use super::scoring::Points;
use super::{Scoring, Tournament};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TieBreak {
    BuchholzCut1,
    Buchholz,
    SonnebornBerger,
    Direct,
    Wins,
    OpponentsRating,
    Koya,
}

impl TieBreak {
    pub const NAMED: [(&str, Self); 7] = [
        ("buchholz_cut1", Self::BuchholzCut1),
        ("buchholz", Self::Buchholz),
        ("sonneborn_berger", Self::SonnebornBerger),
        ("direct", Self::Direct),
        ("wins", Self::Wins),
        ("opponents_rating", Self::OpponentsRating),
        ("koya", Self::Koya),
    ];

    /// The tie-breaks that the organiser has chosen, or else the usual ones for the kind of event.
    pub(super) fn chosen_or_usual(chosen: &[Self], is_swiss: bool) -> &[Self] {
        match chosen {
            [] if is_swiss => &[Self::BuchholzCut1, Self::Buchholz, Self::SonnebornBerger],
            [] => &[Self::SonnebornBerger, Self::Buchholz],
            chosen => chosen,
        }
    }

    pub(super) fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// The heading of the tie-break's column, or `None` if it has no figure to show.
    pub(super) fn heading(self) -> Option<&'static str> {
        Some(match self {
            Self::BuchholzCut1 => "Cut 1",
            Self::Buchholz => "Buchholz",
            Self::SonnebornBerger => "SB",
            Self::Direct => return None,
            Self::Wins => "Wins",
            Self::OpponentsRating => "ARO",
            Self::Koya => "Koya",
        })
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::BuchholzCut1 => "Buchholz Cut 1",
            Self::Buchholz => "Buchholz",
            Self::SonnebornBerger => "Sonneborn-Berger",
            Self::Direct => "direct encounter",
            Self::Wins => "wins",
            Self::OpponentsRating => "opponents' rating",
            Self::Koya => "Koya",
        }
    }
}

/// The tie-breaks that are sums over a player's opponents.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct TieBreakSums {
    pub buchholz: Points,
    pub buchholz_cut1: Points,
    /// A sum of products of two scores.
    pub sonneborn_berger: Points,
    pub koya: Points,
}

impl Tournament {
    /// The tie-breaks by which the players are ranked, in order. FIDE drops one that rests on ratings
    /// if any player is unrated.
    pub(super) fn tie_breaks(&self, chosen: &[TieBreak]) -> Vec<TieBreak> {
        let are_all_rated = self.entrants.iter().all(|entrant| entrant.rating.is_some());
        let all = TieBreak::chosen_or_usual(chosen, self.swiss_rounds().is_some()).iter().copied();
        all.filter(|&tie_break| are_all_rated || tie_break != TieBreak::OpponentsRating).collect()
    }

    /// The tie-break sums of each entrant.
    pub(super) fn sums(&self, scoring: Scoring) -> Vec<TieBreakSums> {
        let totals = Vec::from_iter(self.entrants.iter().map(|entrant| scoring.total(&entrant.record)));
        let mut all = match self.swiss_rounds() {
            Some(_) => self.swiss_sums(scoring),
            None => self.entrants.iter().map(|entrant| plain_sums(entrant, &totals, scoring)).collect(),
        };
        // In a round robin a bye is only a day off, which adds nothing to the score nor to the possible score.
        let is_swiss = self.swiss_rounds().is_some();
        let made_and_games = |entrant: &Entrant| {
            let records: Vec<_> = if is_swiss { vec![&entrant.record] } else { entrant.against.values().collect() };
            let made: Points = records.iter().map(|record| scoring.total(record)).sum();
            (made, records.iter().map(|record| record.games()).sum::<u64>())
        };
        let (made, games): (Vec<_>, Vec<_>) = self.entrants.iter().map(made_and_games).unzip();
        let possible = Points::from(games.into_iter().max().unwrap_or(0)) * scoring.of(Outcome::Win);
        for (sums, entrant) in all.iter_mut().zip(&self.entrants) {
            let upper_half = entrant.against.iter().filter(|&(&other, _)| 2 * made[other as usize] >= possible);
            sums.koya = upper_half.map(|(_, record)| scoring.total(record)).sum();
        }
        all
    }
}

/// The sums for an event that is not a Swiss. The opponents' points count as they stand, and a bye adds nothing.
fn plain_sums(entrant: &Entrant, totals: &[Points], scoring: Scoring) -> TieBreakSums {
    let mut sums = TieBreakSums::default();
    let mut least = None;
    for (&other, record) in entrant.against.iter().filter(|(_, record)| record.games() > 0) {
        let theirs = totals[other as usize];
        sums.buchholz += Points::from(record.games()) * theirs;
        sums.sonneborn_berger += scoring.total(record) * theirs;
        least = least.into_iter().chain([theirs]).min();
    }
    TieBreakSums { buchholz_cut1: sums.buchholz - least.unwrap_or(0), ..sums }
}
