//! Searching 32 bytes at once. The distances searched are too short to be worth a call to `memchr`.

pub(super) const BLOCK: usize = 32;
pub(super) type Block = [u8; BLOCK];

#[inline(always)]
pub(super) fn block(text: &[u8], at: usize) -> Option<&Block> {
    text.get(at..at.wrapping_add(BLOCK))?.first_chunk()
}

/// A bit for each byte that is `a` or `b`, or is less than `floor`.
#[inline(always)]
pub(super) fn matches(block: &Block, a: u8, b: u8, floor: u8) -> u32 {
    #[cfg(target_arch = "x86_64")]
    return sse2_matches(block, a, b, floor);
    #[cfg(not(target_arch = "x86_64"))]
    return word_matches(block, a, b, floor);
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn sse2_matches(block: &Block, a: u8, b: u8, floor: u8) -> u32 {
    use std::arch::x86_64::{
        _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128, _mm_set1_epi8,
    };
    // SAFETY: every x86-64 processor has SSE2, and each unaligned load lies within `block`.
    // The compiler does not find these instructions in safe code.
    let half = |start: usize| unsafe {
        let bytes = _mm_loadu_si128(block[start..start + 16].as_ptr().cast());
        let every = |byte: u8| _mm_set1_epi8(byte as i8);
        let mut found = _mm_or_si128(_mm_cmpeq_epi8(bytes, every(a)), _mm_cmpeq_epi8(bytes, every(b)));
        if floor > 0 {
            found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, every(floor - 1))));
        }
        _mm_movemask_epi8(found) as u32
    };
    half(0) | half(16) << 16
}

/// The portable version of [`matches()`], which tests eight bytes at a time in a `u64`. `floor` must be at most 128.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn word_matches(block: &Block, a: u8, b: u8, floor: u8) -> u32 {
    let every = |byte: u8| u64::from_le_bytes([byte; 8]);
    let below = |word: u64, floor: u8| !(((word & every(0x7f)) + every(128 - floor)) | word) & every(0x80);
    let (words, _) = block.as_chunks::<8>();
    words.iter().rev().fold(0, |bits, &bytes| {
        let word = u64::from_le_bytes(bytes);
        let found = below(word ^ every(a), 1) | below(word ^ every(b), 1) | below(word, floor);
        bits << 8 | ((found >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn both_searches_find_the_matching_bytes(block: Block, floor in 0..=128_u8, a in 0..BLOCK, b: u8) {
            let a = block[a];
            let matching = (0..BLOCK).filter(|&at| block[at] == a || block[at] == b || block[at] < floor);
            let expected = matching.map(|at| 1 << at).sum::<u32>();
            prop_assert_eq!(matches(&block, a, b, floor), expected);
            prop_assert_eq!(word_matches(&block, a, b, floor), expected);
        }
    }
}
