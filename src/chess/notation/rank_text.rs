//! One rank of a FEN, such as `2r3k1`, from the letters on its squares.

/// How to spell a rank on which certain files are occupied.
#[derive(Clone, Copy)]
struct RankForm {
    /// The rank's text and the `/` after it as a little-endian number, with zero bytes where the pieces' letters go.
    digits: u128,
    /// For each byte of the text, the file whose letter goes there, or [`NO_FILE`].
    files: [u8; 8],
    len: u8,
}

/// The processor's shuffle gives 0 for an index with this bit.
const NO_FILE: u8 = 0x80;

static RANK_FORMS: [RankForm; 256] = {
    let mut forms = [RankForm { digits: 0, files: [NO_FILE; 8], len: 0 }; 256];
    let mut occupied = 0;
    while occupied < 256 {
        let form = &mut forms[occupied];
        let mut file = 0;
        while file < 8 {
            let empty = ((occupied | 0x100) >> file).trailing_zeros() as u8;
            if empty == 0 {
                form.files[form.len as usize] = file;
                file += 1;
            } else {
                form.digits |= ((b'0' + empty) as u128) << (8 * form.len);
                file += empty;
            }
            form.len += 1;
        }
        form.digits |= (b'/' as u128) << (8 * form.len);
        form.len += 1;
        occupied += 1;
    }
    forms
};

#[derive(Clone, Copy)]
pub(super) struct RankSpeller {
    #[cfg(target_arch = "x86_64")]
    has_shuffle: bool,
}

impl RankSpeller {
    #[inline(always)]
    pub fn fastest() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            has_shuffle: crate::processor::has_modern_instructions(),
        }
    }

    /// Gives a rank's text and a `/` as a little-endian number, and its length. `letters` has a byte for each file, and
    /// `occupied` a bit.
    #[inline(always)]
    pub fn spell(self, letters: u64, occupied: u8) -> (u128, u8) {
        let form = &RANK_FORMS[usize::from(occupied)];
        (form.digits | u128::from(self.shuffle(letters, form.files)), form.len)
    }

    #[inline(always)]
    fn shuffle(self, letters: u64, files: [u8; 8]) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.has_shuffle {
            use std::arch::x86_64::{_mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_shuffle_epi8};
            // SAFETY: a processor with AVX2 has SSSE3. The one instruction does the work of forty.
            return unsafe {
                let indices = _mm_cvtsi64_si128(i64::from_le_bytes(files));
                _mm_cvtsi128_si64(_mm_shuffle_epi8(_mm_cvtsi64_si128(letters.cast_signed()), indices)).cast_unsigned()
            };
        }
        shuffle_portably(letters, files)
    }
}

#[inline(never)]
fn shuffle_portably(letters: u64, files: [u8; 8]) -> u64 {
    let letters = letters.to_le_bytes();
    u64::from_le_bytes(files.map(|file| letters.get(usize::from(file)).copied().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_processors_shuffle_agrees_with_the_portable_one() {
        let letters = u64::from_le_bytes(*b"rnbqkBNR");
        for form in RANK_FORMS {
            assert_eq!(RankSpeller::fastest().shuffle(letters, form.files), shuffle_portably(letters, form.files));
        }
    }
}
