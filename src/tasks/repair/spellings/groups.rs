//! The spellings that have been joined so far, and the rules that forbid a join.

use std::cmp::Reverse;

use super::census::{Census, FideIds, NameId, Usage};
use super::spelling::Spelling;

/// The most spellings of one person, and the most that one spelling is compared with. It keeps the work linear.
pub(super) const MAX_SPELLINGS: usize = 32;

/// Why two spellings are taken for one person's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    FideId(i64),
    SameGame,
    SameLetters,
    ShortenedName,
}

/// Why two spellings are not joined in spite of some evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Objection {
    TwoFideIds,
    PlayedEachOther,
    OtherNames,
    TooManySpellings,
}

pub(super) struct Groups {
    spellings: Vec<Spelling>,
    usages: Vec<Usage>,
    /// The pairs that have played each other, each with its lower id first, in sorted order.
    opponents: Vec<[NameId; 2]>,
    /// For each spelling, the one under which its group's members are listed.
    leaders: Vec<NameId>,
    members: Vec<Vec<NameId>>,
    /// The joins that were made.
    pub links: Vec<([NameId; 2], Evidence)>,
}

fn ordered([one, other]: [NameId; 2]) -> [NameId; 2] {
    [one.min(other), one.max(other)]
}

impl Groups {
    /// Puts each spelling of the census in a group of its own.
    pub fn new(census: &mut Census) -> Self {
        let spellings = Vec::from_iter(census.take_sorted_names().into_iter().map(Spelling::new));
        let mut opponents = Vec::from_iter(census.encounters.iter().map(|encounter| ordered(encounter.players)));
        opponents.sort_unstable();
        opponents.dedup();
        let leaders = Vec::from_iter(0..spellings.len() as NameId);
        let members = leaders.iter().map(|&id| vec![id]).collect();
        Self { spellings, usages: std::mem::take(&mut census.usages), opponents, leaders, members, links: Vec::new() }
    }

    pub fn ids(&self) -> std::ops::Range<NameId> {
        0..self.spellings.len() as NameId
    }

    pub fn spelling(&self, id: NameId) -> &Spelling {
        &self.spellings[id as usize]
    }

    pub fn usage(&self, id: NameId) -> &Usage {
        &self.usages[id as usize]
    }

    /// The spellings in the same group, this one among them.
    pub fn members(&self, id: NameId) -> &[NameId] {
        &self.members[self.leaders[id as usize] as usize]
    }

    pub fn are_joined(&self, one: NameId, other: NameId) -> bool {
        self.leaders[one as usize] == self.leaders[other as usize]
    }

    /// What the games tell about the whole group of a spelling.
    pub fn usage_of_group(&self, id: NameId) -> Usage {
        let mut usage = Usage::default();
        self.members(id).iter().for_each(|&member| usage.add(*self.usage(member)));
        usage
    }

    /// The fullest of some spellings. Among equally full ones, one with accents wins, and then the commonest. Accents
    /// in under a tenth as many games as the commonest spelling has are more likely damage, and do not count.
    pub fn fullest(&self, ids: &[NameId]) -> NameId {
        let most_games = ids.iter().map(|&id| self.usage(id).games).max().unwrap_or_default();
        let rank = |&&id: &&NameId| {
            let own = self.spelling(id);
            let is_fuller = |&&other: &&NameId| {
                let other = self.spelling(other);
                own.is_within(other) && !other.is_within(own)
            };
            let has_accents = own.text.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
            (
                ids.iter().filter(is_fuller).count(),
                own.has_only_initials(),
                !has_accents || self.usage(id).games < most_games / 10,
                Reverse(self.usage(id).games),
                !own.text.contains(", "),
                id,
            )
        };
        if let [only] = ids { *only } else { ids.iter().min_by_key(rank).copied().unwrap_or_default() }
    }

    /// Why the games show that some of these spellings are different people, if they do.
    pub fn objection_of_games(&self, ids: &[NameId]) -> Option<Objection> {
        let have_played = |one, other| one != other && self.opponents.binary_search(&ordered([one, other])).is_ok();
        if ids.iter().map(|&id| self.usage(id).fide_ids).fold(FideIds::Unknown, FideIds::join) == FideIds::Several {
            return Some(Objection::TwoFideIds);
        }
        let has_played_a_later =
            |(index, &id): (usize, &NameId)| ids[index + 1..].iter().any(|&later| have_played(id, later));
        ids.iter().enumerate().any(has_played_a_later).then_some(Objection::PlayedEachOther)
    }

    /// Joins the groups of two spellings, unless something forbids it.
    pub fn join(&mut self, one: NameId, other: NameId, evidence: Evidence) -> Result<(), Objection> {
        if self.are_joined(one, other) {
            return Ok(());
        }
        let all = [self.members(one), self.members(other)].concat();
        if all.len() > MAX_SPELLINGS {
            return Err(Objection::TooManySpellings);
        }
        self.objection_of_games(&all).map_or(Ok(()), Err)?;
        let [own_fullest, other_fullest] = [one, other].map(|id| self.spelling(self.fullest(self.members(id))));
        if !own_fullest.resembles(other_fullest) {
            return Err(Objection::OtherNames);
        }
        let leader = self.leaders[one as usize];
        self.members[self.leaders[other as usize] as usize].clear();
        all.iter().for_each(|&id| self.leaders[id as usize] = leader);
        self.members[leader as usize] = all;
        self.links.push(([one, other], evidence));
        Ok(())
    }
}
