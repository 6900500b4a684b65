//! A cache of decoded moves, by their text. A database spells the same few thousand moves over and over.

use std::cell::RefCell;

use super::fast::{ByteClass, class};
use crate::chess::notation::{common_move, questioned_move};
use crate::chess::rules::PlainMove;

const SLOTS: usize = 1 << 13;

/// The multiplier of the hash. Of some millions that were tried, this one least often gives two common moves the same
/// slot. Under 3% of a database's moves then miss the cache, where an arbitrary multiplier has about 5% miss.
const MULTIPLIER: u64 = 0xd698_446a_2cd4_ac43;

#[derive(Debug, Clone, Copy)]
#[repr(C, align(32))]
struct Slot {
    /// The text up to and including the white space after it, as a little-endian word. No text has the key 0.
    key: u64,
    plain: PlainMove,
}

const VACANT: Slot = Slot { key: 0, plain: PlainMove::NONE };

/// Each text has one slot, which holds the last move that fell into it. One more slot holds a move that is not kept.
pub(crate) struct MoveCache<'a>(&'a mut [Slot; SLOTS + 1]);

impl MoveCache<'_> {
    /// Lends this thread's cache.
    #[inline(always)]
    pub fn with<T>(work: impl FnOnce(MoveCache<'_>) -> T) -> T {
        thread_local! {
            static CACHE: RefCell<Vec<Slot>> = RefCell::new(vec![VACANT; SLOTS + 1]);
        }
        CACHE.with_borrow_mut(|slots| work(MoveCache(slots.first_chunk_mut().expect("the cache has all its slots"))))
    }

    /// Decodes the move at the start of `word`, and gives the number of bytes to skip. Those include the white space
    /// after the move, but not a closing bracket.
    #[inline(always)]
    pub fn decode(&mut self, word: u64) -> Option<(&PlainMove, u32)> {
        // The lowest of these bits marks the first byte that is a space or a control character.
        let ends = word.wrapping_sub(0x2121_2121_2121_2121) & !word & 0x8080_8080_8080_8080;
        let key = word & (ends ^ ends.wrapping_sub(1));
        let slot = (key.wrapping_mul(MULTIPLIER) >> (64 - SLOTS.ilog2())) as usize;
        let (slot, len) = if self.0[slot].key == key {
            (slot, ends.trailing_zeros() / 8 + 1)
        } else {
            std::hint::cold_path();
            let (slot, len) = Self::decode_anew(self.0, word, key, slot)?;
            (slot.min(SLOTS), len)
        };
        Some((&self.0[slot].plain, len))
    }

    #[inline(never)]
    fn decode_anew(slots: &mut [Slot; SLOTS + 1], word: u64, key: u64, slot: usize) -> Option<(usize, u32)> {
        if word as u8 == b'O' {
            return None;
        }
        let common = common_move(word).or_else(|| questioned_move(word))?;
        let rest = word.checked_shr(8 * common.len)?;
        let (nag, signs) = match rest.to_le_bytes() {
            [b'!', b'!', ..] => (3, 2),
            [b'?', b'?', ..] => (4, 2),
            [b'!', b'?', ..] => (5, 2),
            [b'?', b'!', ..] => (6, 2),
            [b'!', ..] => (1, 1),
            [b'?', ..] => (2, 1),
            _ => (0, 0),
        };
        let (slot, key, nag, len) = match class(rest >> (8 * signs)) {
            ByteClass::Space => (slot, key, nag, common.len + signs + 1),
            // The lexer reads whatever sign follows.
            _ if class(rest) == ByteClass::Sign => (SLOTS, 0, 0, common.len),
            _ => return None,
        };
        slots[slot] = Slot { key, plain: PlainMove::new(common.intent, common.says_check, nag) };
        Some((slot, len))
    }
}
