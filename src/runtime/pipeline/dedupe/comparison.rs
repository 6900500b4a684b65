//! The second pass, which compares the suspects and decides what becomes of each.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::stored::{GameLoader, StoredGames};
use crate::pgn::replay::Depth;
use crate::pgn::syntax::GameResult;
use crate::runtime::io::InOrder;
use crate::tasks::repair::{Clusters, DedupeDecision, GameDigest, NewTags, TagMerger, suspect_groups};

/// About how many games one task compares.
const GAMES_PER_TASK: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Kept,
    Dropped,
    /// The game is written as a [`Merged`] game.
    Merged,
}

/// A game that is kept, with what it takes over from its dropped copies.
pub(super) struct Merged {
    pub kept: usize,
    pub tags: NewTags,
}

pub(super) struct Decisions {
    /// The destination of each game.
    pub destinations: Vec<Destination>,
    /// The merged games, by the index of their first copy. Each is written in that copy's place, so that a master file
    /// keeps its order.
    pub merged: HashMap<usize, Merged>,
    /// Text that is not UTF-8 may have kept two copies apart.
    pub compared_other_encoding: bool,
    /// How many games of the reference lack a tag that a dropped copy has.
    pub poorer_in_reference: u64,
}

/// What one task finds in its groups.
#[derive(Default)]
struct Found {
    dropped: Vec<usize>,
    merged: Vec<(usize, Merged)>,
    poorer_in_reference: u64,
    compared_other_encoding: bool,
}

impl Decisions {
    fn add(&mut self, found: Found) {
        found.dropped.iter().for_each(|&index| self.destinations[index] = Destination::Dropped);
        self.compared_other_encoding |= found.compared_other_encoding;
        self.poorer_in_reference += found.poorer_in_reference;
        for (place, merged) in found.merged {
            self.destinations[merged.kept] = Destination::Merged;
            self.merged.insert(place, merged);
        }
    }

    /// Drops each game that has the same bytes as an earlier one of its group, which takes no reading. Returns the
    /// indices of the others.
    fn drop_exact_copies(&mut self, group: &[GameDigest]) -> Vec<usize> {
        let mut seen = HashSet::default();
        let mut distinct = Vec::new();
        for digest in group {
            if digest.text_hash().is_none_or(|text| seen.insert(text)) {
                distinct.push(digest.index as usize);
            } else {
                self.destinations[digest.index as usize] = Destination::Dropped;
            }
        }
        distinct
    }
}

pub(super) fn compare(digests: &mut [GameDigest], games: &Arc<StoredGames>) -> io::Result<Decisions> {
    let mut decisions = Decisions {
        destinations: vec![Destination::Kept; games.provenances.len()],
        merged: HashMap::default(),
        compared_other_encoding: false,
        poorer_in_reference: 0,
    };
    let mut comparing: InOrder<io::Result<Found>> = InOrder::new(2);
    let mut groups = suspect_groups(digests).peekable();
    while groups.peek().is_some() {
        let mut task = Vec::new();
        let mut size = 0;
        while let Some(group) = groups.next_if(|_| size < GAMES_PER_TASK) {
            let distinct = decisions.drop_exact_copies(group);
            if distinct.len() > 1 {
                size += distinct.len();
                task.push(distinct);
            }
        }
        let games = games.clone();
        if let Some(found) = comparing.exchange(move || compare_groups(&task, &games)) {
            decisions.add(found?);
        }
    }
    while let Some(found) = comparing.pop() {
        decisions.add(found?);
    }
    Ok(decisions)
}

fn compare_groups(groups: &[Vec<usize>], games: &StoredGames) -> io::Result<Found> {
    let mut loader = games.loader();
    let mut found = Found::default();
    for group in groups {
        let mut clusters = Clusters::default();
        // For each game that takes over tags, the indices of that game and all its copies.
        let mut copies: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &index in group {
            match clusters.add(&loader.read(index, Depth::Annotations)?, index, games.provenances[index].source) {
                DedupeDecision::Kept => {}
                DedupeDecision::Dropped => found.dropped.push(index),
                DedupeDecision::MergedInto(kept) => copies.entry(kept).or_insert_with(|| vec![kept]).push(index),
            }
        }
        found.compared_other_encoding |= clusters.has_compared_other_encoding();
        for (kept, mut copies) in copies {
            copies.sort_unstable();
            let first_finished = first_finished(&mut loader, &copies)?;
            let mut survivor = Some(kept);
            if games.is_reference(kept) {
                // The reference is never changed, so a copy that brings a result which it lacks must stay.
                survivor = first_finished.filter(|&index| !games.is_reference(index));
                if survivor.is_none() && !games.is_reference(copies[0]) {
                    let (input, reference) = copies.split_at(copies.partition_point(|&own| !games.is_reference(own)));
                    let mut tags_with =
                        |copies: &[usize]| merged_tags(&mut loader, kept, copies, first_finished.is_some());
                    found.poorer_in_reference +=
                        u64::from(tags_with(&[reference, input].concat())?.has_more_than(&tags_with(reference)?));
                }
            } else {
                let tags = merged_tags(&mut loader, kept, &copies, first_finished.is_some())?;
                found.merged.push((copies[0], Merged { kept, tags }));
            }
            found.dropped.extend(copies.into_iter().filter(|&index| index != kept && Some(index) != survivor));
        }
    }
    Ok(found)
}

/// The first of the copies that has a result. One in the reference is preferred.
fn first_finished(loader: &mut GameLoader<'_>, copies: &[usize]) -> io::Result<Option<usize>> {
    let (input, reference) = copies.split_at(copies.partition_point(|&index| !loader.games.is_reference(index)));
    for &index in reference.iter().chain(input) {
        if loader.read(index, Depth::Skim)?.outcome() != GameResult::Unknown {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// `is_finished` says whether any of the copies has a result.
fn merged_tags(loader: &mut GameLoader<'_>, kept: usize, copies: &[usize], is_finished: bool) -> io::Result<NewTags> {
    let mut merger = TagMerger::new(&loader.read(kept, Depth::Replay)?, is_finished);
    for &index in copies {
        merger.add(&loader.read(index, Depth::Replay)?);
    }
    Ok(merger.finish())
}
