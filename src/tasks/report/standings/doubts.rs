//! What looks wrong in a tournament's games.

use crate::finding::grouped;

/// Only this many doubts of each kind are described. The rest are just counted.
const MAX_DESCRIBED: u64 = 5;

#[derive(Debug, Clone, Copy)]
pub(super) enum EventDoubt {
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

/// For each kind of doubt: how often it arose, and descriptions of the first few cases.
#[derive(Debug, Default)]
pub(crate) struct EventDoubts([(u64, Vec<String>); PLURALS.len()]);

impl EventDoubts {
    pub(super) fn add(&mut self, kind: EventDoubt, describe: impl FnOnce() -> String) {
        let (count, described) = &mut self.0[kind as usize];
        *count += 1;
        described.extend((*count <= MAX_DESCRIBED).then(describe));
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.0.into_iter().zip(PLURALS).flat_map(|((count, described), plural)| {
            described.into_iter().chain((count > MAX_DESCRIBED).then(|| format!("in all, {} {plural}", grouped(count))))
        })
    }
}
