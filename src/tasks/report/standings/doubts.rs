//! What looks wrong in a tournament's games.

use crate::finding::grouped;

/// Of each kind, the rest are only counted.
const MAX_TOLD: u64 = 5;

#[derive(Debug, Clone, Copy)]
pub(super) enum Doubt {
    PairedTwice,
    Copy,
    Unfinished,
    Contradiction,
    Rounds,
    Forfeits,
}

const PLURALS: [&str; 6] = [
    "players are paired twice in a round",
    "games are given twice",
    "games are unfinished",
    "games have two results",
    "Round tags are doubtful",
    "events have many wins without moves",
];

/// For each kind: how many there are, and the first in words.
#[derive(Debug, Default)]
pub(crate) struct Doubts([(u64, Vec<String>); PLURALS.len()]);

impl Doubts {
    pub(super) fn add(&mut self, kind: Doubt, describe: impl FnOnce() -> String) {
        let (count, told) = &mut self.0[kind as usize];
        *count += 1;
        told.extend((*count <= MAX_TOLD).then(describe));
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.0.into_iter().zip(PLURALS).flat_map(|((count, told), plural)| {
            told.into_iter().chain((count > MAX_TOLD).then(|| format!("in all, {} {plural}", grouped(count))))
        })
    }
}
