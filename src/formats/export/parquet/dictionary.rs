//! The distinct values of a column chunk, each with its index.

use foldhash::HashMap;

use crate::formats::export::column::Texts;

/// The number of slots in the cache of recent values. Chess has about so many common moves.
const CACHE_SLOTS: usize = 1 << 12;
/// The index in a slot that holds no value.
const EMPTY: u32 = u32::MAX;

pub(super) struct Dictionary<'a> {
    /// The values in Parquet's plain encoding, in the order of their indices.
    pub page: Vec<u8>,
    /// Numbers by their bits, and texts of under eight bytes as one word that also holds their length.
    words: HashMap<u64, u32>,
    long_texts: HashMap<&'a [u8], u32>,
    /// For each slot, the last word that fell into it, with its index. It spares nearly every search of `words`.
    cache: Box<[(u64, u32); CACHE_SLOTS]>,
}

/// Writes a text in Parquet's plain encoding.
#[inline(always)]
pub(super) fn write_plain_text(out: &mut Vec<u8>, text: &[u8]) {
    out.extend_from_slice(&(text.len() as u32).to_le_bytes());
    out.extend_from_slice(text);
}

impl<'a> Dictionary<'a> {
    pub fn new() -> Self {
        Self {
            page: Vec::new(),
            words: HashMap::default(),
            long_texts: HashMap::default(),
            cache: Box::new([(0, EMPTY); CACHE_SLOTS]),
        }
    }

    pub fn len(&self) -> usize {
        self.words.len() + self.long_texts.len()
    }

    #[inline(always)]
    pub fn index_of_number(&mut self, bits: u64) -> u32 {
        self.index_of_word(bits, |page| page.extend(bits.to_le_bytes()))
    }

    #[inline(always)]
    pub fn index_of_text(&mut self, texts: &'a Texts, item: usize) -> u32 {
        let range = texts.range(item);
        let len = range.len();
        let word = match texts.bytes[range.start..].first_chunk::<8>() {
            _ if len >= 8 => return self.index_of_long_text(&texts.bytes[range]),
            Some(&bytes) => u64::from_le_bytes(bytes) & !(u64::MAX << (8 * len)),
            None => texts.bytes[range].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        self.index_of_word(word | (len as u64) << 56, |page| write_plain_text(page, &word.to_le_bytes()[..len]))
    }

    #[inline(always)]
    fn index_of_word(&mut self, word: u64, write: impl FnOnce(&mut Vec<u8>)) -> u32 {
        let slot = (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_SLOTS.ilog2())) as usize;
        match self.cache[slot] {
            (cached, index) if cached == word && index != EMPTY => index,
            _ => self.fill_slot(slot, word, write),
        }
    }

    #[inline(never)]
    fn fill_slot(&mut self, slot: usize, word: u64, write: impl FnOnce(&mut Vec<u8>)) -> u32 {
        let unused = self.len() as u32;
        let index = *self.words.entry(word).or_insert(unused);
        if index == unused {
            write(&mut self.page);
        }
        self.cache[slot] = (word, index);
        index
    }

    #[inline(never)]
    fn index_of_long_text(&mut self, text: &'a [u8]) -> u32 {
        let unused = self.len() as u32;
        let index = *self.long_texts.entry(text).or_insert(unused);
        if index == unused {
            write_plain_text(&mut self.page, text);
        }
        index
    }
}
