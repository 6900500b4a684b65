//! Naming the opening of a game from its moves, with Lichess's table in `data/`.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use crate::chess::notation::{Language, resolve, whole_move};
use crate::chess::rules::{History, Position, fingerprint};

/// The last ply at which a name is looked for. Every line in the table is shorter, and Lichess has the same limit.
const MAX_PLY: usize = 40;

/// A named position of Lichess's table of openings. It prints as its code and its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opening {
    eco: &'static str,
    name: &'static str,
}

impl Opening {
    /// The opening's code in the Encyclopaedia of Chess Openings, such as `B90`.
    pub const fn eco(self) -> &'static str {
        self.eco
    }

    /// The full name, such as `Sicilian Defense: Najdorf Variation`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The name up to its colon.
    pub fn family(self) -> &'static str {
        self.name.split_once(':').map_or(self.name, |(family, _)| family)
    }

    /// The opening that the table names for exactly this position.
    pub fn of(position: &Position) -> Option<Self> {
        let table = &TABLE.by_key;
        table.binary_search_by_key(&position.in_chess()?.polyglot_key(), |row| row.0).ok().map(|row| table[row].1)
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}

struct OpeningTable {
    by_key: Vec<(u64, Opening)>,
    /// A bit set, indexed by the top bits of a fingerprint, in which each named position has its bit set. Replaying a
    /// game computes its fingerprints anyway, so this rules out most positions without computing their Zobrist keys.
    fingerprints: Vec<u64>,
}

/// The table is built on first use, which takes about two milliseconds.
static TABLE: LazyLock<OpeningTable> = LazyLock::new(|| {
    let mut table = OpeningTable { by_key: Vec::new(), fingerprints: vec![0; 1 << 13] };
    // The moves of the row before, each with the position after it. Neighbouring rows share most of their moves.
    let mut line: Vec<(&str, Position)> = Vec::new();
    // The table has only a few hundred different words, so each is parsed once.
    let mut actions = HashMap::new();
    for (opening, moves) in rows() {
        let mut last = Position::new();
        for (ply, san) in moves.split_ascii_whitespace().filter(|word| !word.ends_with('.')).enumerate() {
            if line.get(ply).is_none_or(|known| known.0 != san) {
                line.truncate(ply);
                let read = || whole_move(san.as_bytes(), &Language::ENGLISH).map(|written| written.action);
                let played = actions.entry(san).or_insert_with(read).and_then(|action| resolve(&last, action).ok());
                line.push((san, played.map_or(last, |played| last.after(played))));
            }
            last = line[ply].1;
        }
        let (word, bit) = slot(fingerprint(&last));
        table.fingerprints[word] |= bit;
        table.by_key.push((last.key(), opening));
    }
    table.by_key.sort_by_key(|row| row.0);
    table.by_key.dedup_by_key(|row| row.0);
    table
});

fn rows() -> impl Iterator<Item = (Opening, &'static str)> {
    include_str!("../../data/openings.tsv").lines().skip(1).filter_map(|row| {
        let mut cells = row.split('\t');
        Some((Opening { eco: cells.next()?, name: cells.next()? }, cells.next()?))
    })
}

/// The index of the word, and the mask of the bit, that stand for a fingerprint in [`OpeningTable::fingerprints`].
fn slot(fingerprint: u32) -> (usize, u64) {
    ((fingerprint >> 19) as usize, 1 << (fingerprint >> 13 & 63))
}

/// The last named position of a main line that ends in `last`.
pub(crate) fn opening_of(history: &History, last: &Position) -> Option<Opening> {
    last.in_chess()?;
    let named = &TABLE.fingerprints[..];
    let fingerprints = history.fingerprints().chain([fingerprint(last)]).take(MAX_PLY + 1);
    let mut candidates = fingerprints
        .enumerate()
        .fold(0_u64, |plies, (ply, print)| plies | u64::from(named[slot(print).0] & slot(print).1 != 0) << ply);
    while let Some(ply) = candidates.checked_ilog2() {
        if let Some(opening) = Opening::of(&history.unexamined_position(ply as usize)) {
            return Some(opening);
        }
        candidates ^= 1 << ply;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_legal_and_found() {
        assert_eq!(rows().count(), 3810);
        for (_, moves) in rows() {
            let game = crate::Reader::new(moves.as_bytes()).next().unwrap().unwrap();
            assert!(game.status() == crate::Status::Valid && game.moves().len() <= MAX_PLY, "{moves}");
            assert_eq!(game.opening(), Opening::of(&game.final_position().unwrap()));
            assert!(game.opening().is_some(), "{moves}");
        }
    }
}
