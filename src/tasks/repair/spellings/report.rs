//! Writing the proposals as a file for `fix --rename-file`, with the evidence and the doubts as remarks.

use std::io::{self, Write};

use super::census::{FideIds, NameId};
use super::groups::{Evidence, Objection};
use super::proposals::{Doubt, Proposals};
use super::spelling::Fit;
use crate::finding::{counted, listed};
use crate::sorting::SharedSort;
use crate::tasks::repair::renaming_line;

/// A remark names at most this many of the people that a short name fits.
const MAX_PEOPLE_NAMED: usize = 5;

/// What a file of proposals holds.
#[derive(Debug, Default)]
pub(crate) struct ProposalCounts {
    pub spellings: u64,
    pub renamed: u64,
    pub people: u64,
    pub doubts: u64,
}

fn evidence_text(evidence: Evidence) -> String {
    match evidence {
        Evidence::FideId(id) => format!("the same FIDE id, {id}"),
        Evidence::SameGame => "a game under both spellings".to_owned(),
        Evidence::SameLetters => "only case, accents, punctuation or word order differ".to_owned(),
        Evidence::ShortenedName => "a shortened first name".to_owned(),
    }
}

/// The wording of a doubt, or `None` if the games show that the two are different people.
fn doubt_text(doubt: Doubt) -> Option<String> {
    Some(match doubt {
        Doubt::Refused(_, Objection::TwoFideIds | Objection::PlayedEachOther) => return None,
        Doubt::Refused(evidence, Objection::OtherNames) => format!("{}, but other names", evidence_text(evidence)),
        Doubt::Refused(evidence, Objection::TooManySpellings) => {
            format!("{}, but too many spellings to compare", evidence_text(evidence))
        }
        Doubt::MayBeOwnName => "the shorter may be a name of its own".to_owned(),
        Doubt::FarApart => "names that fit, but years or ratings that lie far apart".to_owned(),
        Doubt::OneLetter => "first names that differ by one letter".to_owned(),
    })
}

impl Proposals {
    pub fn write(&self, out: &mut impl Write) -> io::Result<ProposalCounts> {
        let groups = &self.groups;
        let mut counts = ProposalCounts { spellings: groups.ids().len() as u64, ..ProposalCounts::default() };
        let mut new_names = Vec::from_iter(groups.ids());
        for members in
            groups.ids().map(|id| (id, groups.members(id))).filter(|(id, all)| all[0] == *id).map(|(_, all)| all)
        {
            let fullest = groups.fullest(members);
            members.iter().for_each(|&member| new_names[member as usize] = fullest);
        }
        // What the games show about each spelling, and failing that about any spelling of its group.
        let mut shown_by_games = vec![None; new_names.len()];
        for (pair, found) in
            groups.links.iter().filter(|(_, found)| matches!(found, Evidence::FideId(_) | Evidence::SameGame))
        {
            for id in [pair[0], pair[1], new_names[pair[0] as usize]] {
                shown_by_games[id as usize].get_or_insert(*found);
            }
        }
        let evidence = |old: NameId, new: NameId| {
            shown_by_games[old as usize].unwrap_or(match groups.spelling(old).fit(groups.spelling(new)) {
                Some(Fit::Same) => Evidence::SameLetters,
                Some(Fit::Shortened) => Evidence::ShortenedName,
                _ => shown_by_games[new as usize].unwrap_or(Evidence::ShortenedName),
            })
        };

        for new in groups.ids().filter(|&id| new_names[id as usize] == id && groups.members(id).len() > 1) {
            let mut others = Vec::from_iter(groups.members(new).iter().copied().filter(|&member| member != new));
            others.shared_sort();
            writeln!(out, "{}# {}", if counts.people > 0 { "\n" } else { "" }, self.described(new))?;
            for &old in &others {
                let reason = evidence_text(evidence(old, new));
                writeln!(out, "#   {}: {reason}", self.described(old))?;
            }
            others.iter().try_for_each(|&old| writeln!(out, "{}", self.renaming(old, new)))?;
            counts.people += 1;
            counts.renamed += others.len() as u64;
        }

        let mut remarks = self.doubtful_pairs(&new_names);
        remarks.extend(groups.ids().filter_map(|id| Some((id, self.ambiguity(id, &new_names)?))));
        remarks.shared_sort();
        if !remarks.is_empty() {
            let gap = if counts.people > 0 { "\n" } else { "" };
            writeln!(
                out,
                "{gap}# The spellings below are not joined. To join a pair, take the # from its line OLD=NEW."
            )?;
        }
        remarks.iter().try_for_each(|(_, remark)| writeln!(out, "\n{remark}"))?;
        Ok(ProposalCounts { doubts: remarks.len() as u64, ..counts })
    }

    fn renaming(&self, old: NameId, new: NameId) -> String {
        renaming_line(&self.groups.spelling(old).text, &self.groups.spelling(new).text)
    }

    /// A spelling with what helps to recognise its owner, as in `Side, Anna (12 games, 1990-1995, rated 2210-2305)`.
    fn described(&self, id: NameId) -> String {
        let usage = self.groups.usage(id);
        let mut facts = counted(usage.games, "game");
        for (label, extent) in [("", usage.years), ("rated ", usage.ratings)] {
            match extent {
                Some(extent) if extent.lowest == extent.highest => facts += &format!(", {label}{}", extent.lowest),
                Some(extent) => facts += &format!(", {label}{}-{}", extent.lowest, extent.highest),
                None => {}
            }
        }
        format!("{} ({facts})", self.groups.spelling(id).text)
    }

    /// A remark for each pair of people that may be one, with the spelling by which it is sorted.
    fn doubtful_pairs(&self, new_names: &[NameId]) -> Vec<(NameId, String)> {
        let groups = &self.groups;
        let mut pairs = Vec::new();
        for (pair, doubt) in &self.doubts {
            let mut pair = pair.map(|id| new_names[id as usize]);
            pair.shared_sort();
            // Doubts about letters alone come last, so that the stronger evidence is the one that is told.
            pairs.push((pair, !matches!(doubt, Doubt::Refused(..)), *doubt));
        }
        pairs.shared_sort_by_key(|(pair, is_weak, _)| (*pair, *is_weak));
        pairs.dedup_by_key(|(pair, ..)| *pair);
        let remark = |([one, other], _, doubt): ([NameId; 2], bool, Doubt)| {
            let all = [groups.members(one), groups.members(other)].concat();
            let reason = doubt_text(doubt).filter(|_| one != other && groups.objection_of_games(&all).is_none())?;
            let new = groups.fullest(&[one, other]);
            let old = if new == one { other } else { one };
            let lines =
                String::from_iter(groups.members(old).iter().map(|&old| format!("\n#{}", self.renaming(old, new))));
            Some((old, format!("# {} and {}: {reason}{lines}", self.described(old), self.described(new))))
        };
        pairs.into_iter().filter_map(remark).collect()
    }

    /// The remark for a spelling that is left alone because it may stand for several people.
    fn ambiguity(&self, id: NameId, new_names: &[NameId]) -> Option<String> {
        if self.groups.usage(id).fide_ids == FideIds::Several {
            return Some(format!("# {} has more than one FIDE id", self.described(id)));
        }
        let is_no_clearer = |&&(other, fit): &&(NameId, Fit)| fit == Fit::Same && self.is_ambiguous[other as usize];
        let mut people = Vec::from_iter(
            self.fits[id as usize]
                .iter()
                .filter(|fit| !is_no_clearer(fit))
                .map(|(other, _)| new_names[*other as usize]),
        );
        people.shared_sort();
        people.dedup();
        if !self.is_ambiguous[id as usize] || self.groups.members(id).len() > 1 || people.is_empty() {
            return None;
        }
        let mut names = Vec::from_iter(people.iter().take(MAX_PEOPLE_NAMED).map(|&person| self.described(person)));
        names.extend((people.len() > MAX_PEOPLE_NAMED).then(|| "another".to_owned()));
        Some(format!("# {} may be {}", self.described(id), listed(names, "or")))
    }
}
