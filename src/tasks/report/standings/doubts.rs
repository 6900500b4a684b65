//! What looks wrong in a tournament's games.

use foldhash::HashMap;

use super::EventGame;
use crate::finding::{excerpt, grouped};
use crate::pgn::syntax::GameResult;
use crate::query::folded;

/// Only this many doubts of each kind are described. The rest are just counted.
const MAX_DESCRIBED: u64 = 5;

#[derive(Debug, Clone, Copy)]
pub(super) enum EventDoubt {
    PairedTwice,
    Copy,
    Unfinished,
    Contradiction,
    Unwinnable,
    Rounds,
    Forfeits,
    BlankBye,
    BlankOpponent,
    Spelling,
}

const PLURALS: [&str; 10] = [
    "players are paired twice in a round",
    "games are given twice",
    "games are unfinished",
    "games have two results",
    "wins should be draws",
    "Round tags are doubtful",
    "events have many wins without moves",
    "byes have no result",
    "players have no opponent",
    "names may be misspelt",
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
        if let Some(why) = &game.why_unwinnable {
            self.add(EventDoubt::Unwinnable, || {
                format!("{}: {why}; the win counts until it is corrected", game.label())
            });
        }
        if let Some(name) = &game.unopposed {
            self.add(EventDoubt::BlankOpponent, || {
                let player = excerpt(name) + &game.in_round();
                format!("{player} has no opponent, and scores nothing; for a bye, write BYE as the opponent")
            });
        } else if game.outcome == GameResult::Unknown && game.bye.is_some() {
            self.add(EventDoubt::BlankBye, || format!("the bye {} has no result, and scores nothing", game.label()));
        } else if game.outcome == GameResult::Unknown && !game.is_disproved {
            self.add(EventDoubt::Unfinished, || format!("{} is unfinished, and scores nothing", game.label()));
        }
    }

    /// Adds a doubt for each name that differs from an earlier one only in letter case or accents.
    pub(super) fn add_alike(&mut self, names: impl Iterator<Item = impl AsRef<str>>) {
        let mut spellings = HashMap::default();
        for name in names {
            let name = name.as_ref();
            if let Some(earlier) = spellings.insert(folded(name), excerpt(name.as_bytes())) {
                self.add(EventDoubt::Spelling, || {
                    format!("{earlier} and {} are ranked apart, but may be one name", excerpt(name.as_bytes()))
                });
            }
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.0.into_iter().zip(PLURALS).flat_map(|((count, described), plural)| {
            described.into_iter().chain((count > MAX_DESCRIBED).then(|| format!("in all, {} {plural}", grouped(count))))
        })
    }
}
