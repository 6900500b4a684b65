//! The tie-breaks, which separate players on equal points.

use super::Tournament;
use super::tournament::{Entrant, half_points};
use crate::tasks::report::score::Score;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TieBreak {
    BuchholzCut1,
    Buchholz,
    SonnebornBerger,
    Direct,
    Wins,
    OpponentsRating,
}

impl TieBreak {
    pub const NAMED: [(&str, Self); 6] = [
        ("buchholz_cut1", Self::BuchholzCut1),
        ("buchholz", Self::Buchholz),
        ("sonneborn_berger", Self::SonnebornBerger),
        ("direct", Self::Direct),
        ("wins", Self::Wins),
        ("opponents_rating", Self::OpponentsRating),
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
        }
    }
}

/// The tie-breaks that are sums of the opponents' scores.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct TieBreakSums {
    pub buchholz_halves: u64,
    pub cut1_halves: u64,
    pub sonneborn_berger_quarters: u64,
}

impl Tournament {
    /// The tie-breaks by which the players are ranked, in order. FIDE drops one that rests on ratings
    /// if any player is unrated.
    pub(super) fn tie_breaks(&self, chosen: &[TieBreak]) -> Vec<TieBreak> {
        let are_all_rated = self.entrants.iter().all(|entrant| entrant.rating.is_some());
        let all = TieBreak::chosen_or_usual(chosen, self.swiss_rounds().is_some()).iter().copied();
        all.filter(|&tie_break| are_all_rated || tie_break != TieBreak::OpponentsRating).collect()
    }

    /// The sums for an event that is not a Swiss. The opponents' points count as they stand, and a bye adds nothing.
    pub(super) fn plain_sums(&self, entrant: &Entrant) -> TieBreakSums {
        let opponents =
            || entrant.against.iter().map(|(&other, &score)| (score, half_points(self.entrants[other].score)));
        let weighted = |weight: fn(Score) -> u64| opponents().map(|(score, theirs)| weight(score) * theirs).sum();
        let buchholz_halves = weighted(|score| score.games);
        TieBreakSums {
            buchholz_halves,
            cut1_halves: buchholz_halves - opponents().map(|(_, theirs)| theirs).min().unwrap_or(0),
            sonneborn_berger_quarters: weighted(half_points),
        }
    }
}
