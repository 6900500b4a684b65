//! Weighing the evidence that two spellings are one person's: their letters, their FIDE ids and their games.

use std::cmp::Reverse;

use super::census::{Census, Encounter, FideIds, NameId};
use super::groups::{Evidence, Groups, MAX_SPELLINGS, Objection};
use super::spelling::{Fit, Reading};
use crate::sorting::SharedSort;
use crate::tasks::repair::duplicates::hash;

/// A shortened name is not taken for a full one whose games lie more years away than this, or whose ratings lie
/// further away than this. Most short names that fit one name in a database and are someone else fail these tests.
const MAX_YEARS_APART: u16 = 10;
const MAX_RATINGS_APART: u16 = 150;
/// A spelling is not one person's alone if some of its games lie this many years, or this many rating points, outside
/// those of the other spelling.
const MAX_CAREER_YEARS: u16 = 60;
const MAX_CAREER_POINTS: u16 = 800;
/// How many of the following names in the alphabet are tested for a first name that differs by one letter.
const NEIGHBOURS: usize = 8;

/// Why two spellings that may be one person's are left to the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    Refused(Evidence, Objection),
    MayBeOwnName,
    FarApart,
    OneLetter,
}

/// The spellings to join, and those that are in doubt.
pub(crate) struct Proposals {
    pub(super) groups: Groups,
    /// For each spelling, the spellings with its family name that are as full or fuller, and how it fits them.
    pub(super) fits: Vec<Vec<(NameId, Fit)>>,
    /// For each spelling, whether it may stand for several people.
    pub(super) is_ambiguous: Vec<bool>,
    pub(super) doubts: Vec<([NameId; 2], Doubt)>,
}

impl Proposals {
    pub fn new(mut census: Census) -> Self {
        let groups = Groups::new(&mut census);
        let mut proposals = Self { groups, fits: Vec::new(), is_ambiguous: Vec::new(), doubts: Vec::new() };
        proposals.compare_letters();
        proposals.join_by_fide_ids();
        proposals.join_by_letters(Fit::Same);
        proposals.join_by_games(&mut census.encounters);
        proposals.join_by_letters(Fit::Shortened);
        proposals.join_by_letters(Fit::Perhaps);
        proposals
    }

    /// Finds the spellings that each spelling fits into. In a sorted list of all the readings, they stand together.
    fn compare_letters(&mut self) {
        let groups = &self.groups;
        let readings_of =
            |id| groups.spelling(id).readings.iter().map(move |reading| (hash(&reading.family), (reading, id)));
        // Sorting by a hash of the family name saves most of the comparisons of text.
        let mut sorted: Vec<(u64, (&Reading, NameId))> = groups.ids().flat_map(readings_of).collect();
        sorted.sort_unstable_by(|(own_hash, (own, own_id)), (other_hash, (other, other_id))| {
            let by_letters =
                || (&own.family, &own.given_letters, own_id).cmp(&(&other.family, &other.given_letters, other_id));
            own_hash.cmp(other_hash).then_with(by_letters)
        });
        let sorted = Vec::from_iter(sorted.into_iter().map(|(_, entry)| entry));
        self.fits = vec![Vec::new(); groups.ids().len()];
        self.is_ambiguous = vec![false; groups.ids().len()];
        for family in sorted.chunk_by(|(a, _), (b, _)| a.family == b.family).filter(|family| family.len() > 1) {
            for (index, &(reading, id)) in family.iter().enumerate() {
                let start = family.partition_point(|(other, _)| *other.given_letters < *reading.first_given());
                let mut candidates = family[start..]
                    .iter()
                    .take_while(|(other, _)| other.given_letters.starts_with(reading.first_given()));
                for &(fuller, other) in candidates.by_ref().take(MAX_SPELLINGS).filter(|(_, other)| *other != id) {
                    self.fits[id as usize].extend(reading.given_fit(fuller).map(|fit| (other, fit)));
                }
                self.is_ambiguous[id as usize] |= candidates.next().is_some();
                let neighbours = family[index + 1..].iter().take(NEIGHBOURS);
                let alike = neighbours.filter(|(neighbour, _)| reading.differs_by_a_letter(neighbour));
                self.doubts.extend(alike.map(|&(_, other)| ([id, other], Doubt::OneLetter)));
            }
        }
        for id in groups.ids() {
            // Two spellings may fit in several readings, of which the best counts.
            self.fits[id as usize].sort_unstable_by_key(|&(other, fit)| (other, Reverse(fit)));
            self.fits[id as usize].dedup_by_key(|(other, _)| *other);
            self.is_ambiguous[id as usize] = self.is_ambiguous[id as usize] || self.fits_several_people(id);
        }
    }

    /// Whether the spellings that this one fits into are more than one person's. A name that is complete in itself, as
    /// Daniel is, does not stand for Daniela as well.
    fn fits_several_people(&self, id: NameId) -> bool {
        let groups = &self.groups;
        let fits = &self.fits[id as usize];
        let best_fit = fits.iter().map(|(_, fit)| *fit).max();
        let counts = |(_, fit): &&(NameId, Fit)| *fit != Fit::Perhaps || best_fit != Some(Fit::Same);
        let mut people = Vec::from_iter(fits.iter().filter(counts).map(|(other, _)| *other));
        if people.len() < 2 {
            return groups.usage(id).fide_ids == FideIds::Several;
        }
        let fullest = groups.spelling(groups.fullest(&people));
        let is_one_name = people.iter().all(|&other| groups.spelling(other).fit(fullest) > Some(Fit::Perhaps));
        people.push(id);
        !is_one_name || groups.objection_of_games(&people).is_some()
    }

    fn join(&mut self, one: NameId, other: NameId, evidence: Evidence) {
        if let Err(objection) = self.groups.join(one, other, evidence) {
            self.doubts.push(([one, other], Doubt::Refused(evidence, objection)));
        }
    }

    fn join_by_fide_ids(&mut self) {
        // A new name applies to every game, so a spelling that fits several people needs the id in all its games.
        let identified = self.groups.ids().filter_map(|id| {
            let usage = self.groups.usage(id);
            let is_certain = !(self.is_ambiguous[id as usize] && usage.is_ever_without_id);
            if let (FideIds::One(fide_id), true) = (usage.fide_ids, is_certain) { Some((fide_id, id)) } else { None }
        });
        let mut identified = Vec::from_iter(identified);
        identified.shared_sort();
        // An id with very many names is a placeholder.
        for names in identified.chunk_by(|a, b| a.0 == b.0).filter(|names| names.len() <= MAX_SPELLINGS) {
            let ids = Vec::from_iter(names.iter().map(|(_, id)| *id));
            let fullest = self.groups.fullest(&ids);
            ids.into_iter().for_each(|id| self.join(id, fullest, Evidence::FideId(names[0].0)));
        }
    }

    /// Joins each spelling to the fullest one that it fits in the given way, or notes a doubt.
    fn join_by_letters(&mut self, wanted: Fit) {
        for id in self.groups.ids() {
            let is_clear = |id: NameId| !self.is_ambiguous[id as usize];
            let fitting = self.fits[id as usize].iter().filter(|&&(other, fit)| fit == wanted && is_clear(other));
            let others = Vec::from_iter(fitting.map(|(other, _)| *other));
            if others.is_empty() || !is_clear(id) {
                continue;
            }
            let other = self.groups.fullest(&others);
            match wanted {
                Fit::Same => others.into_iter().for_each(|other| self.join_same_letters(id, other)),
                Fit::Shortened if self.are_far_apart(id, other) || self.exceeds_a_career(id, other) => {
                    self.doubts.push(([id, other], Doubt::FarApart))
                }
                Fit::Shortened => self.join(id, other, Evidence::ShortenedName),
                Fit::Perhaps => self.doubts.push(([id, other], Doubt::MayBeOwnName)),
            }
        }
    }

    /// Initials fit many people, and Wang Yang need not be Yang Wang, so such spellings need games that lie close.
    fn join_same_letters(&mut self, one: NameId, other: NameId) {
        let [own_spelling, other_spelling] = [one, other].map(|id| self.groups.spelling(id));
        let is_weak = own_spelling.has_initials() || !own_spelling.has_order_of(other_spelling);
        let [own_years, other_years] = [one, other].map(|id| self.groups.usage_of_group(id).years);
        let are_lives_apart = own_years.zip(other_years).is_some_and(|(own, other)| own.gap(other) > MAX_CAREER_YEARS);
        if are_lives_apart || is_weak && self.are_far_apart(one, other) {
            self.doubts.push(([one, other], Doubt::FarApart));
        } else {
            self.join(one, other, Evidence::SameLetters);
        }
    }

    fn exceeds_a_career(&self, short: NameId, full: NameId) -> bool {
        let [short, full] = [short, full].map(|id| self.groups.usage_of_group(id));
        short.years.zip(full.years).is_some_and(|(own, other)| own.excess(other) > MAX_CAREER_YEARS)
            || short.ratings.zip(full.ratings).is_some_and(|(own, other)| own.excess(other) > MAX_CAREER_POINTS)
    }

    fn are_far_apart(&self, one: NameId, other: NameId) -> bool {
        let [one, other] = [one, other].map(|id| self.groups.usage_of_group(id));
        one.years.zip(other.years).is_some_and(|(own, other)| own.gap(other) > MAX_YEARS_APART)
            || one.ratings.zip(other.ratings).is_some_and(|(own, other)| own.gap(other) > MAX_RATINGS_APART)
    }

    /// Joins the spellings under which one game is recorded twice.
    fn join_by_games(&mut self, encounters: &mut Vec<Encounter>) {
        encounters.retain(|encounter| encounter.line != 0);
        encounters.sort_unstable_by_key(|game| (game.line, game.players, game.year, game.occasion));
        encounters.dedup_by_key(|game| (game.line, game.players, game.year, game.occasion));
        // A line that many pairs have played is a well-known draw or trap, and identifies nobody.
        for games in encounters.chunk_by(|a, b| a.line == b.line).filter(|games| games.len() <= MAX_SPELLINGS) {
            for (index, game) in games.iter().enumerate() {
                games[index + 1..].iter().for_each(|other| self.join_players_of_copies(game, other));
            }
        }
    }

    fn join_players_of_copies(&mut self, game: &Encounter, other: &Encounter) {
        let sides = [0, 1].map(|side| [game.players[side], other.players[side]]);
        let are_alike = |&[one, other]: &[NameId; 2]| {
            self.groups.are_joined(one, other) || self.groups.spelling(one).has_like_family(self.groups.spelling(other))
        };
        let has_other_year = game.year.zip(other.year).is_some_and(|(own, other)| own != other);
        if has_other_year || game.occasion.contradicts(other.occasion) || !sides.iter().all(are_alike) {
            return;
        }
        for [one, other] in sides {
            if !self.is_ambiguous[one as usize] && !self.is_ambiguous[other as usize] {
                self.join(one, other, Evidence::SameGame);
            }
        }
    }
}
