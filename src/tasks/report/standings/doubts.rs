//! What looks wrong in a tournament's games.

use super::EventGame;
use crate::finding::grouped;
use crate::pgn::syntax::GameResult;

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

    pub(super) fn add_copy(&mut self, game: &EventGame) {
        self.add(EventDoubt::Copy, || format!("{} is given twice, and counts once", game.label()));
    }

    /// Adds the doubts that a game raises by itself.
    pub(super) fn add_those_of(&mut self, game: &EventGame) {
        if let Some(marked) = game.contrary_marker {
            self.add(EventDoubt::Contradiction, || {
                let result = game.outcome;
                format!("{}: the Result tag says {result}, and counts, but the moves end with {marked}", game.label())
            });
        }
        if game.outcome == GameResult::Unknown && game.bye.is_none() && !game.is_disproved {
            self.add(EventDoubt::Unfinished, || format!("{} is unfinished, and scores nothing", game.label()));
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.0.into_iter().zip(PLURALS).flat_map(|((count, described), plural)| {
            described.into_iter().chain((count > MAX_DESCRIBED).then(|| format!("in all, {} {plural}", grouped(count))))
        })
    }
}
