//! Putting the players in order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::rated::RatedGames;
use super::tie_breaks::TieBreakSums;
use super::tournament::{Entrant, half_points};
use super::{TieBreak, Tournament};

/// Mean scores are counted in this many parts of a half point, which makes them whole numbers for up to 16 games.
const PARTS: u64 = 720_720;

/// One player's row in the standings.
#[derive(Debug)]
pub(super) struct Standing<'a> {
    pub index: usize,
    /// Players share a rank if no tie-break separates them.
    pub rank: usize,
    pub entrant: &'a Entrant,
    pub sums: TieBreakSums,
    pub rated: RatedGames,
}

/// Players who are level so far.
type Tie<'a> = Vec<Standing<'a>>;

/// Splits a tie into groups of equal merit, with the best group first.
fn parted_by<'a>(mut tie: Tie<'a>, merit: impl Fn(&Standing<'a>) -> u64) -> Vec<Tie<'a>> {
    let mut ties: BTreeMap<Reverse<u64>, Tie<'a>> = BTreeMap::new();
    tie.drain(..).for_each(|standing| ties.entry(Reverse(merit(&standing))).or_default().push(standing));
    ties.into_values().collect()
}

impl Tournament {
    /// Ranks the players, with the best first.
    pub(super) fn standings(&self, chosen: &[TieBreak]) -> Vec<Standing<'_>> {
        let swiss = self.swiss_rounds().map(|rounds| self.swiss_sums(&rounds));
        let standing = |(index, entrant)| {
            let sums = swiss.as_ref().map_or_else(|| self.plain_sums(entrant), |sums: &Vec<TieBreakSums>| sums[index]);
            Standing { index, rank: 0, entrant, sums, rated: self.rated(entrant) }
        };
        let mut all = Vec::from_iter(self.entrants.iter().enumerate().map(standing));
        all.sort_by_key(|standing| &standing.entrant.name);
        let mut ties = parted_by(all, |standing| half_points(standing.entrant.score));
        for tie_break in self.tie_breaks(chosen) {
            let part = |tie| match tie_break {
                TieBreak::BuchholzCut1 => parted_by(tie, |standing| standing.sums.cut1_halves),
                TieBreak::Buchholz => parted_by(tie, |standing| standing.sums.buchholz_halves),
                TieBreak::SonnebornBerger => parted_by(tie, |standing| standing.sums.sonneborn_berger_quarters),
                TieBreak::Direct => self.parted_by_own_games(tie, swiss.is_some()),
                TieBreak::Wins => parted_by(tie, |standing| standing.entrant.score.wins),
                TieBreak::OpponentsRating => {
                    parted_by(tie, |standing| standing.rated.opponents_rating().unwrap_or(0) as u64)
                }
            };
            ties = ties.into_iter().flat_map(part).collect();
        }
        let mut table = Vec::with_capacity(self.players());
        for tie in ties {
            let rank = table.len() + 1;
            table.extend(tie.into_iter().map(|standing| Standing { rank, ..standing }));
        }
        table
    }

    /// Applies the direct encounter tie-break (FIDE C.07, article 6). If all the tied players have met, their games
    /// against each other rank them. Otherwise a player is put first only if they would lead whatever the results of
    /// the missing games. The rule is then applied again to the players who remain tied.
    fn parted_by_own_games<'a>(&self, tie: Tie<'a>, is_swiss: bool) -> Vec<Tie<'a>> {
        let mut settled = Vec::new();
        let mut open = vec![tie];
        while let Some(tie) = open.pop() {
            let members = HashSet::from_iter(tie.iter().map(|standing| standing.index));
            let range = |standing: &Standing<'_>| {
                let means = self.mean_scores(standing.entrant, is_swiss).filter(|(other, _)| members.contains(other));
                let (met, scored) = means.fold((0, 0), |(met, scored), (_, mean)| (met + 1, scored + mean));
                (scored, scored + (members.len() as u64 - 1 - met) * 2 * PARTS)
            };
            let mut ranges = Vec::from_iter(tie.iter().map(range));
            ranges.sort_unstable();
            let parts = match ranges.split_last() {
                _ if ranges.iter().all(|(least, most)| least == most) => parted_by(tie, |standing| range(standing).0),
                Some((&(best, _), rest)) if rest.iter().all(|&(_, most)| most < best) => {
                    parted_by(tie, |standing| (range(standing).0 == best).into())
                }
                _ => vec![tie],
            };
            if parts.len() == 1 { settled.extend(parts) } else { open.extend(parts.into_iter().rev()) }
        }
        settled
    }

    /// A player's mean score against each opponent, in [`PARTS`]. In a Swiss, a forfeit does not count as an encounter.
    fn mean_scores(&self, entrant: &Entrant, is_swiss: bool) -> impl Iterator<Item = (usize, u64)> {
        let has_played = move |other: usize| {
            entrant.appearances.iter().any(|round| round.opponent == Some(other as u32) && self.was_played(round))
        };
        let met = entrant.against.iter().filter(move |&(&other, _)| !is_swiss || has_played(other));
        met.map(|(&other, &score)| (other, half_points(score) * PARTS / score.games))
    }
}
