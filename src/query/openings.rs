//! Opening names from the moves, by Lichess's table as the esca crate ships it.
//!
//! esca can only look a position up, from its FEN, which is far slower than replaying a game. So we
//! keep the fingerprints of its positions, ask it only about those that match, and cache its answers.

use std::cell::RefCell;
use std::sync::LazyLock;

pub(super) use esca::openings::Opening;
use foldhash::HashMap;

use crate::rules::{History, Identity, Position, fingerprint};

/// No line in the table is as long. Lichess looks no further either.
const DEEPEST_PLY: usize = 40;
const MOST_CACHED: usize = 1 << 14;

/// A bit for each value of a fingerprint's top bits.
static NAMED: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let mut bits = vec![0; 1 << 13];
    for fingerprint in
        include_str!("opening_fingerprints.txt").split_whitespace().filter_map(|hex| u32::from_str_radix(hex, 16).ok())
    {
        bits[slot(fingerprint).0] |= slot(fingerprint).1;
    }
    bits
});

fn slot(fingerprint: u32) -> (usize, u64) {
    ((fingerprint >> 19) as usize, 1 << (fingerprint >> 13 & 63))
}

thread_local! {
    static ANSWERS: RefCell<HashMap<Identity, Option<Opening>>> = RefCell::default();
}

/// The last named position of a main line that ends in `last`.
pub(super) fn classify(history: &History, last: &Position) -> Option<Opening> {
    let named = &NAMED[..];
    let fingerprints = history.fingerprints().chain([fingerprint(last)]).take(DEEPEST_PLY + 1);
    let mut suspects = fingerprints
        .enumerate()
        .fold(0_u64, |plies, (ply, print)| plies | u64::from(named[slot(print).0] & slot(print).1 != 0) << ply);
    while let Some(ply) = suspects.checked_ilog2() {
        let position =
            history.moves().take(ply as usize).fold(*history.start(), |position, played| position.after(played));
        if let Some(opening) = look_up(&position) {
            return Some(opening);
        }
        suspects ^= 1 << ply;
    }
    None
}

fn look_up(position: &Position) -> Option<Opening> {
    ANSWERS.with_borrow_mut(|answers| {
        if answers.len() >= MOST_CACHED {
            answers.clear();
        }
        *answers
            .entry(position.identity())
            .or_insert_with(|| esca::openings::lookup(&esca::Position::from_fen(&position.fen()).ok()?))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    use super::*;
    use crate::Reader;

    fn esca_folder() -> PathBuf {
        let arguments = ["metadata", "--format-version=1", "--filter-platform=host-tuple"];
        let metadata: serde_json::Value =
            serde_json::from_slice(&Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();
        let esca = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "esca").unwrap();
        Path::new(esca["manifest_path"].as_str().unwrap()).with_file_name("data/openings")
    }

    #[test]
    fn the_fingerprints_are_those_of_the_table() {
        let (mut fingerprints, folder) = (BTreeSet::new(), esca_folder());
        for volume in ["a", "b", "c", "d", "e"] {
            for row in std::fs::read_to_string(folder.join(volume).with_extension("tsv")).unwrap().lines().skip(1) {
                let game = Reader::new(row.split('\t').nth(2).unwrap().as_bytes()).next().unwrap().unwrap();
                let last = game.final_position().unwrap();
                assert!(game.moves().len() <= DEEPEST_PLY && look_up(&last).is_some(), "{row}");
                fingerprints.insert(format!("{:08x}", fingerprint(&last)));
            }
        }
        let fresh: String = Vec::from_iter(fingerprints).chunks(12).map(|line| line.join(" ") + "\n").collect();
        crate::testing::assert_generated("src/query/opening_fingerprints.txt", &fresh);
    }
}
