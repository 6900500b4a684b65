//! Reading the commonest tokens without the grammar. Each method either does what the lexer would
//! have done, or declines.

use super::comment::common_comment;
use crate::finding::Span;
use crate::rules::Color;

/// A copy of a lexer's place, small enough to live in registers.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FastLexer<'a> {
    pub text: &'a [u8],
    pub at: usize,
}

/// A move number as a little-endian word.
#[derive(Clone, Copy)]
struct Label {
    bytes: u64,
    unused_bits: u32,
    len: u32,
}

const LABELLED_MOVES: usize = 512;

/// `12.` for White and `12...` for Black.
static LABELS: [[Label; LABELLED_MOVES]; 2] = {
    let mut labels = [[Label { bytes: 0, unused_bits: 0, len: 0 }; LABELLED_MOVES]; 2];
    let mut index = 0;
    while index < 2 * LABELLED_MOVES {
        let (side, number) = (index / LABELLED_MOVES, index % LABELLED_MOVES);
        let (mut bytes, mut len) = if side == 0 { (0x2e, 1) } else { (0x2e_2e2e, 3) };
        let mut digits = number as u64;
        while digits > 0 {
            (bytes, len, digits) = (bytes << 8 | (b'0' as u64 + digits % 10), len + 1, digits / 10);
        }
        labels[side][number] = Label { bytes, unused_bits: 64 - 8 * len, len };
        index += 1;
    }
    labels
};

#[inline(always)]
fn is_plain_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r')
}

impl FastLexer<'_> {
    /// The next eight bytes, first byte lowest.
    #[inline(always)]
    pub fn word(&self) -> Option<u64> {
        Some(u64::from_le_bytes(*self.text.get(self.at..self.at.wrapping_add(8))?.first_chunk()?))
    }

    /// Passes white space and short comments, and returns the word after them.
    #[inline(always)]
    pub fn skip_to_word(&mut self, mut comment: impl FnMut(Span)) -> Option<u64> {
        loop {
            let word = self.word()?;
            if word as u8 == b'{' {
                let end = common_comment(self.text, self.at)?;
                comment(Span::new(self.at + 1, end - 1));
                self.at = end + usize::from(self.text.get(end).is_some_and(|&byte| byte == b' ' || byte == b'\n'));
            } else if word as u8 <= b' ' && is_plain_space(word as u8) {
                self.at += 1;
            } else {
                return Some(word);
            }
        }
    }

    /// Passes the number that `word` starts with, if there is one, and returns the word after it.
    /// It declines any number but the right one.
    #[inline(always)]
    pub fn skip_number(&mut self, word: u64, number: u32, side: Color) -> Option<u64> {
        if word as u8 > b'9' {
            return Some(word);
        }
        let label = LABELS[side as usize].get(number as usize)?;
        if (word ^ label.bytes) << label.unused_bits != 0 {
            return None;
        }
        let next = (word >> (8 * label.len)) as u8;
        self.at += label.len as usize + usize::from((next == b' ') | (next == b'\n'));
        self.word()
    }

    /// Passes a token that takes the first `len` bytes of `word`, if it really ends there.
    #[inline(always)]
    pub fn skip_token(&mut self, word: u64, len: usize) -> Option<()> {
        let next = (word >> (8 * len)) as u8;
        if is_plain_space(next) {
            self.at += len + 1;
        } else if next == b')' {
            self.at += len;
        } else {
            return None;
        }
        Some(())
    }
}
