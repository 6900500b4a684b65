//! Finding where a game ends without reading its moves.

use super::delimiters::STRUCTURAL;
use super::{Closing, Lexer, TokenKind, is_space};

impl Lexer<'_> {
    /// Skips the rest of the game, and leaves the lexer in the same state as if it had read every token.
    pub fn skip_to_end(&mut self) {
        while !self.ended {
            let mut stop = self.cursor.at;
            if self.closing == Closing::Missing && self.tagless_from.is_none() {
                let skimmed = skim(self.cursor.text, self.cursor.at);
                self.cursor.at = skimmed.restart(self.cursor.text);
                stop = skimmed.stop;
            }
            while self.next().kind != TokenKind::End && self.cursor.at <= stop {}
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Skimmed {
    /// The end of the last comment that was skipped, or else the offset at which the skim began.
    floor: usize,
    /// The first byte that needs the lexer.
    stop: usize,
}

impl Skimmed {
    /// An offset at which a token is sure to start. The stop may be in the second word of a token, as in `1/2 - 1/2` or
    /// `Event "Open"]`, so this goes back two words.
    fn restart(self, text: &[u8]) -> usize {
        let mut at = self.stop;
        for in_gap in [false, true, false] {
            while at > self.floor && is_space(text[at - 1]) == in_gap {
                at -= 1;
            }
        }
        at
    }
}

/// How far one skim may go. A comment that is this short is closed by its `}`, whatever it holds.
const SURELY_CLOSED: usize = 1 << 16;

fn skim(text: &[u8], from: usize) -> Skimmed {
    #[cfg(target_arch = "x86_64")]
    if crate::processor::has_modern_instructions() {
        // SAFETY: the processor has the features that the function is compiled for.
        return unsafe { avx2::skim(text, from) };
    }
    skim_with(text, from, classify)
}

/// Masks with a bit for each byte of a block, which mark `{`, `}` and the bytes that need the lexer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Classes {
    opening: u64,
    closing: u64,
    significant: u64,
}

fn classify(block: &[u8; 64]) -> Classes {
    const TABLE: [u8; 256] = {
        let mut table = [0; 256];
        let mut index = 0;
        while index < 128 {
            table[128 + index] = 1;
            table[STRUCTURAL[index % STRUCTURAL.len()] as usize] = 1;
            index += 1;
        }
        table
    };
    let bits = |test: fn(u8) -> u8| {
        let flags = block.map(test);
        let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks::<8>().0.iter().rev().fold(0, |bits, bytes| bits << 8 | gather(bytes))
    };
    Classes {
        opening: bits(|byte| u8::from(byte == b'{')),
        closing: bits(|byte| u8::from(byte == b'}')),
        significant: bits(|byte| TABLE[usize::from(byte)]),
    }
}

#[inline(always)]
fn skim_with(text: &[u8], from: usize, classify: impl Fn(&[u8; 64]) -> Classes) -> Skimmed {
    let mut base = from;
    let mut in_comment = false;
    let mut blocks = text[from..text.len().min(from + SURELY_CLOSED)].as_chunks::<64>().0.iter();
    let mut stop = loop {
        let Some(block) = blocks.next() else { break base };
        let Classes { opening, closing, significant } = classify(block);
        // While braces alternate, subtracting sets the bits from each `{` up to its `}`.
        let inside = closing.wrapping_sub(opening).wrapping_sub(u64::from(in_comment));
        let after_inside = inside << 1 | u64::from(in_comment);
        let mut stops = significant & !after_inside | opening & after_inside;
        while stops != 0 && is_castling_dash(text, base + stops.trailing_zeros() as usize) {
            stops &= stops - 1;
        }
        if stops != 0 {
            break base + stops.trailing_zeros() as usize;
        }
        base += 64;
        in_comment = inside >> 63 == 1;
    };
    // A comment that is open at the stop is left to the lexer.
    let mut last_brace = memchr::memrchr2(b'{', b'}', &text[from..stop]).map(|at| from + at);
    if let Some(open) = last_brace.filter(|&at| text[at] == b'{') {
        stop = open;
        last_brace = memchr::memrchr(b'}', &text[from..stop]).map(|at| from + at);
    }
    Skimmed { floor: last_brace.map_or(from, |at| at + 1), stop }
}

#[inline(always)]
fn is_castling_dash(text: &[u8], at: usize) -> bool {
    text.get(at.wrapping_sub(1)..at + 2) == Some(b"O-O")
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Classes, STRUCTURAL, Skimmed, skim_with};

    /// A table of 16 bytes, indexed by a byte's low nibble. Each entry has a bit for each high nibble with which the
    /// byte is structural.
    const BY_LOW_HALF: u128 = {
        let mut table = 0;
        let mut index = 0;
        while index < STRUCTURAL.len() {
            table |= 1 << (8 * (STRUCTURAL[index] & 15) + (STRUCTURAL[index] >> 4));
            index += 1;
        }
        table
    };

    #[target_feature(enable = "avx2,bmi1")]
    pub(super) fn skim(text: &[u8], from: usize) -> Skimmed {
        skim_with(text, from, |block| classify(block))
    }

    #[target_feature(enable = "avx2,bmi1")]
    #[inline]
    fn classify(block: &[u8; 64]) -> Classes {
        let table = |bytes: u128| _mm256_broadcastsi128_si256(_mm_set_epi64x((bytes >> 64) as i64, bytes as i64));
        let every = |byte: u8| _mm256_set1_epi8(byte as i8);
        let bits = |lanes| u64::from(_mm256_movemask_epi8(lanes) as u32);
        let half = |start: usize| {
            // SAFETY: the unaligned load lies within `block`.
            let bytes = unsafe { _mm256_loadu_si256(block[start..start + 32].as_ptr().cast()) };
            // A byte that is not ASCII looks up 0 in both tables, and so counts as significant.
            let high_bit = _mm256_shuffle_epi8(
                table(0x8040_2010_0804_0201),
                _mm256_and_si256(_mm256_srli_epi16(bytes, 4), every(15)),
            );
            let wanted = _mm256_and_si256(_mm256_shuffle_epi8(table(BY_LOW_HALF), bytes), high_bit);
            [
                _mm256_cmpeq_epi8(bytes, every(b'{')),
                _mm256_cmpeq_epi8(bytes, every(b'}')),
                _mm256_cmpeq_epi8(wanted, high_bit),
            ]
        };
        let low = half(0);
        let high = half(32);
        let joined = |class: usize| bits(low[class]) | bits(high[class]) << 32;
        Classes { opening: joined(0), closing: joined(1), significant: joined(2) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_vector_and_scalar_skims_agree(before in "([a-z 0-9.]{0,30}(\\{[^{}]{0,90}\\}| O-O )){0,9}", byte: u8) {
            let text = [before.as_bytes(), &[byte], &[b' '; 200]].concat();
            prop_assert_eq!(skim(&text, 0), skim_with(&text, 0, classify));
        }
    }
}
