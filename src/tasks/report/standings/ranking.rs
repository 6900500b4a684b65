//! Putting the players in order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::entrant::Entrant;
use super::ratings::{FittedRating, RatingList, RatingScale};
use super::record::{Outcome, Play, Record};
use super::scoring::Points;
use super::tie_breaks::TieBreakSums;
use super::{Scoring, Sprt, TieBreak, Tournament};
use crate::sorting::SharedSort;

/// Mean scores are multiplied by this, which makes them whole numbers for up to 16 games.
const PARTS: Points = 720_720;

/// What the organiser has decided.
#[derive(Debug)]
pub(crate) struct Regulations {
    pub scoring: Scoring,
    /// If there are none, the usual tie-breaks apply.
    pub tie_breaks: Vec<TieBreak>,
    /// The scale of the fitted ratings, if the players are ranked by them and not by points.
    pub ratings: Option<RatingScale>,
    pub sprt: Option<Sprt>,
    /// The names given with `--player`.
    pub players: Vec<String>,
}

/// One player's row in the standings.
#[derive(Debug)]
pub(super) struct Standing<'a> {
    pub index: u32,
    /// Players share a rank if nothing separates them. In a rating list, a player without a rating has no rank.
    pub rank: Option<usize>,
    pub entrant: &'a Entrant,
    pub points: Points,
    pub sums: TieBreakSums,
    pub fitted: Option<FittedRating>,
}

/// A tournament with its players in order.
#[derive(Debug)]
pub(super) struct Standings<'a> {
    pub tournament: &'a Tournament,
    pub regulations: &'a Regulations,
    pub rows: Vec<Standing<'a>>,
    /// The number of each entrant's row, counting from 1.
    pub row_numbers: Vec<usize>,
    pub rating_list: Option<RatingList>,
}

impl<'a> Standings<'a> {
    /// Fails if the ratings cannot be anchored as the regulations ask.
    pub fn new(tournament: &'a Tournament, regulations: &'a Regulations) -> Result<Self, String> {
        let rating_list = regulations.ratings.as_ref().map(|scale| RatingList::fit(&tournament.entrants, scale));
        let rating_list = rating_list.transpose()?;
        let standing = |(index, (entrant, sums)): (usize, (&'a Entrant, TieBreakSums))| Standing {
            index: index as u32,
            rank: None,
            entrant,
            points: regulations.scoring.total(&entrant.record),
            sums,
            fitted: rating_list.as_ref().and_then(|list| list.ratings[index]),
        };
        let with_sums = tournament.entrants.iter().zip(tournament.sums(regulations.scoring));
        let mut all = Vec::from_iter(with_sums.enumerate().map(standing));
        all.shared_sort_by_key(|standing| &standing.entrant.name);
        let rows = match rating_list {
            Some(_) => ranked_by_ratings(all),
            None => with_ranks(ties_after_tie_breaks(all, tournament, regulations)),
        };
        let mut row_numbers = vec![0; rows.len()];
        rows.iter().zip(1..).for_each(|(standing, number)| row_numbers[standing.index as usize] = number);
        Ok(Self { tournament, regulations, rows, row_numbers, rating_list })
    }

    /// The tie-breaks that were applied, in order.
    pub fn tie_breaks(&self) -> Vec<TieBreak> {
        if self.rating_list.is_some() { Vec::new() } else { self.tournament.tie_breaks(&self.regulations.tie_breaks) }
    }
}

/// Players who are level so far.
type Tie<'a> = Vec<Standing<'a>>;

/// Splits a tie into groups of equal merit, with the best group first.
fn parted_by<'a>(tie: Tie<'a>, merit: impl Fn(&Standing<'a>) -> Points) -> Vec<Tie<'a>> {
    if tie.len() == 1 {
        return vec![tie];
    }
    let mut ties: BTreeMap<Reverse<Points>, Tie<'a>> = BTreeMap::new();
    tie.into_iter().for_each(|standing| ties.entry(Reverse(merit(&standing))).or_default().push(standing));
    ties.into_values().collect()
}

fn with_ranks(ties: Vec<Tie<'_>>) -> Vec<Standing<'_>> {
    let mut rows = Vec::new();
    for tie in ties {
        let rank = Some(rows.len() + 1);
        rows.extend(tie.into_iter().map(|standing| Standing { rank, ..standing }));
    }
    rows
}

/// Each group of players is ranked by itself. The players without a rating come last, by their points.
fn ranked_by_ratings(mut rows: Vec<Standing<'_>>) -> Vec<Standing<'_>> {
    // Ratings that differ only by the noise of the arithmetic are equal.
    let merit = |fitted: FittedRating| (fitted.group, Reverse((fitted.rating * 1000.0).round() as i64));
    rows.shared_sort_by_key(|standing| {
        (standing.fitted.is_none(), standing.fitted.map(merit), Reverse(standing.points))
    });
    let group = |standing: &Standing<'_>| standing.fitted.map(|fitted| fitted.group);
    for members in rows.chunk_by_mut(|one, other| group(one) == group(other)) {
        let mut rank = 1;
        for tie in members.chunk_by_mut(|one, other| one.fitted.map(merit) == other.fitted.map(merit)) {
            tie.iter_mut().for_each(|standing| standing.rank = standing.fitted.map(|_| rank));
            rank += tie.len();
        }
    }
    rows
}

fn ties_after_tie_breaks<'a>(all: Tie<'a>, tournament: &Tournament, regulations: &Regulations) -> Vec<Tie<'a>> {
    let encounters = Encounters { scoring: regulations.scoring, is_swiss: tournament.swiss_rounds().is_some() };
    let mut ties = parted_by(all, |standing| standing.points);
    for tie_break in tournament.tie_breaks(&regulations.tie_breaks) {
        let part = |tie| match tie_break {
            TieBreak::BuchholzCut1 => parted_by(tie, |standing| standing.sums.buchholz_cut1),
            TieBreak::Buchholz => parted_by(tie, |standing| standing.sums.buchholz),
            TieBreak::SonnebornBerger => parted_by(tie, |standing| standing.sums.sonneborn_berger),
            TieBreak::Koya => parted_by(tie, |standing| standing.sums.koya),
            TieBreak::Direct => encounters.part(tie),
            TieBreak::Wins => parted_by(tie, |standing| standing.entrant.record.count(Outcome::Win).into()),
            TieBreak::OpponentsRating => {
                parted_by(tie, |standing| standing.entrant.rated.opponents_rating().unwrap_or(0) as Points)
            }
        };
        ties = ties.into_iter().flat_map(part).collect();
    }
    ties
}

/// The direct encounter tie-break (FIDE C.07, article 6).
#[derive(Clone, Copy)]
struct Encounters {
    scoring: Scoring,
    is_swiss: bool,
}

/// The least and the most that a player can have scored within a tie, had the missing games been played.
#[derive(Clone, Copy)]
struct ScoreRange {
    least: Points,
    most: Points,
}

impl Encounters {
    /// Parts a tie, and then applies the rule again to the players who remain tied.
    fn part(self, tie: Tie<'_>) -> Vec<Tie<'_>> {
        let mut settled = Vec::new();
        let mut open = vec![tie];
        while let Some(tie) = open.pop() {
            let parts = self.part_once(tie);
            if parts.len() == 1 { settled.extend(parts) } else { open.extend(parts.into_iter().rev()) }
        }
        settled
    }

    /// If all the tied players have met, their games against each other rank them. Otherwise a player is put first only
    /// if they would lead whatever the results of the missing games. The same then holds for second place, and so on.
    fn part_once(self, tie: Tie<'_>) -> Vec<Tie<'_>> {
        let members = HashSet::from_iter(tie.iter().map(|standing| standing.index));
        let range = |standing: &Standing<'_>| self.range(standing.entrant, &members);
        let mut ranges = Vec::from_iter(tie.iter().map(range));
        if ranges.iter().all(|range| range.least == range.most) {
            return parted_by(tie, |standing| range(standing).least);
        }
        ranges.shared_sort_by_key(|range| range.least);
        let mut lowest_sure = Points::MAX;
        while let Some(best) = ranges.pop().filter(|best| ranges.iter().all(|other| other.most < best.least)) {
            lowest_sure = best.least;
        }
        parted_by(tie, |standing| {
            Some(range(standing).least).filter(|&least| least >= lowest_sure).map_or(0, |least| least + 1)
        })
    }

    fn range(self, entrant: &Entrant, members: &HashSet<u32>) -> ScoreRange {
        let within = entrant.against.iter().filter(|(other, _)| members.contains(other));
        let means = Vec::from_iter(within.filter_map(|(_, record)| self.mean_score(record)));
        let missing = (members.len() - 1 - means.len()) as Points;
        let scored: Points = means.iter().sum();
        ScoreRange { least: scored, most: scored + missing * self.scoring.of(Outcome::Win) * PARTS }
    }

    /// A player's mean score against one opponent, in [`PARTS`]. In a Swiss, a forfeit does not count as an encounter.
    fn mean_score(self, record: &Record) -> Option<Points> {
        if self.is_swiss {
            let games: u64 = record.outcomes(Play::Played).iter().sum();
            (self.scoring.of_games(record, Play::Played) * PARTS).checked_div(games.into())
        } else {
            (self.scoring.total(record) * PARTS).checked_div(record.games().into())
        }
    }
}
