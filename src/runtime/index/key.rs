//! The keys under which an index lists games.

use xxhash_rust::xxh3::xxh3_64;

use crate::chess::rules::{Color, Position};

/// A hash of what the listed games have in common. The lowest bit is set unless that is a position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(pub(super) u64);

/// The lists of games that every segment has, beside those for positions and players.
#[derive(Debug, Clone, Copy)]
pub(super) enum List {
    /// The games that are invalid or unsupported.
    Faulty,
    /// The games with text that is not UTF-8.
    NotUtf8,
    /// The games whose positions are not listed, because they are too long or of a variant.
    Unlisted,
    /// The first game of each chunk in which the file is read without an index.
    ChunkStarts,
}

impl Key {
    /// The key of a position's pieces and its side to move.
    #[inline(always)]
    pub fn of_placement(position: &Position) -> Self {
        // Any number would do here whose bits look random.
        const BLACK_TO_MOVE: u64 = 0x9e37_79b9_7f4a_7c15;
        let words = position.board.packed().map(|set| set.0.to_le_bytes());
        Self((xxh3_64(words.as_flattened()) ^ position.turn().pick(0, BLACK_TO_MOVE)) & !1)
    }

    pub(super) fn of_player(folded_name: &str, color: Color) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(folded_name.as_bytes(), color as u64) | 1)
    }

    pub(super) fn of_list(list: List) -> Self {
        // No name is this text, since it is not UTF-8.
        Self(xxh3_64(&[0xff, list as u8]) | 1)
    }

    pub(super) fn is_placement(self) -> bool {
        self.0 & 1 == 0
    }

    /// The number that the key's top `bits` make.
    #[inline(always)]
    pub(super) fn top(self, bits: u32) -> usize {
        (self.0 >> (64 - bits)) as usize
    }

    /// Sixteen bits that play no part in choosing the key's bucket.
    pub(super) fn fingerprint(self) -> u16 {
        (self.0 >> 16) as u16
    }
}
