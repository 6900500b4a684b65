//! Keys by which `dedupe --by` and `positions --unique` know what they have already written.

use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use crate::chess::notation::write_uci_list;
use crate::chess::rules::Position;
use crate::pgn::replay::GameView;

/// A key of 128 bits. Among a few billion records, two would share a key of 64 bits, and one of them would be dropped.
pub(crate) type WideKey = [u64; 2];

/// The key of a position, which leaves out the move counters.
#[inline]
pub(crate) fn position_key(position: &Position) -> WideKey {
    let words = position.identity().words().map(u64::to_le_bytes);
    let key = if position.is_variant() {
        xxh3_128([&words[..], &position.variant.words().map(u64::to_le_bytes)].concat().as_flattened())
    } else {
        xxh3_128(words.as_flattened())
    };
    [key as u64, (key >> 64) as u64]
}

/// What makes two records the same, whatever their tags say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SameIf {
    /// They end in the same position.
    Position,
    /// They have the same start and the same main line.
    Moves,
}

impl SameIf {
    /// Returns `None` for a game that is not legal, since its moves and its end are not known.
    pub fn key(self, game: &GameView<'_>) -> Option<WideKey> {
        let last = game.last().filter(|_| game.is_legal())?;
        if self == Self::Position {
            return Some(position_key(last));
        }
        let mut text = Vec::from_iter(position_key(game.history.start()).into_iter().flat_map(u64::to_le_bytes));
        write_uci_list(&mut text, game.history.moves(), true);
        let key = xxh3_128_with_seed(&text, 0);
        Some([key as u64, (key >> 64) as u64])
    }
}
