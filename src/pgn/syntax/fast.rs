//! Reading the commonest tokens without the grammar. Each method either does what the lexer would
//! have done, or declines.

use super::comment::{SHORT_CLOCK_BYTES, common_comment, is_short_clock};
use super::delimiters::COMMON_AFTER_A_MOVE;
use super::{has_blank_line, is_space};
use crate::chess::rules::Color;
use crate::finding::Span;

/// A copy of a lexer's text and offset, small enough to stay in registers.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FastLexer<'a> {
    text: &'a [u8],
    /// The offset is only 32 bits wide, so that sums with it as a `usize` need no overflow check.
    at: u32,
}

/// A move number as a little-endian word.
#[derive(Clone, Copy)]
struct NumberWord {
    bytes: u64,
    unused_bits: u32,
    len: u32,
}

const TABLED_MOVES: usize = 512;

/// The text of each move number, indexed by side and number: `12.` for White and `12...` for Black.
static NUMBER_WORDS: [[NumberWord; TABLED_MOVES]; 2] = {
    let mut words = [[NumberWord { bytes: 0, unused_bits: 0, len: 0 }; TABLED_MOVES]; 2];
    let mut index = 0;
    while index < 2 * TABLED_MOVES {
        let side = index / TABLED_MOVES;
        let number = index % TABLED_MOVES;
        let (mut bytes, mut len) = if side == 0 { (0x2e, 1) } else { (0x2e_2e2e, 3) };
        let mut digits = number as u64;
        while digits > 0 {
            bytes = bytes << 8 | (b'0' as u64 + digits % 10);
            len += 1;
            digits /= 10;
        }
        words[side][number] = NumberWord { bytes, unused_bits: 64 - 8 * len, len };
        index += 1;
    }
    words
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ByteClass {
    Space,
    /// Punctuation that starts a token of its own, even straight after a move.
    Sign,
    Other,
}

/// The class of each byte. A table is used because comparing with each kind of space would be an unpredictable branch.
static BYTES: [ByteClass; 256] = {
    let mut bytes = [ByteClass::Other; 256];
    bytes[b' ' as usize] = ByteClass::Space;
    bytes[b'\n' as usize] = ByteClass::Space;
    bytes[b'\r' as usize] = ByteClass::Space;
    let mut sign = 0;
    while sign < COMMON_AFTER_A_MOVE.len() {
        bytes[COMMON_AFTER_A_MOVE[sign] as usize] = ByteClass::Sign;
        sign += 1;
    }
    bytes
};

#[inline(always)]
pub(super) fn class(word: u64) -> ByteClass {
    BYTES[usize::from(word as u8)]
}

/// Whether the white space at the end of `text` holds a blank line, or is too long to look through.
#[inline(never)]
fn may_end_blank_line(text: &[u8]) -> bool {
    const MAX_LEN: usize = 16;
    let gap = text.iter().rev().take(MAX_LEN).take_while(|&&byte| is_space(byte)).count();
    gap == MAX_LEN || has_blank_line(&text[text.len() - gap..])
}

/// What may stand between two moves without ending the fast path.
pub(crate) enum MoveNote {
    Comment(Span),
    Nag(u8),
}

/// Reads a NAG of one or two digits with white space after it, and gives the number of bytes that those take.
#[inline(never)]
fn short_nag(word: u64) -> Option<(u8, u32)> {
    match word.to_le_bytes() {
        [_, units @ b'0'..=b'9', b' ' | b'\n' | b'\r', ..] => Some((units - b'0', 3)),
        [_, tens @ b'0'..=b'9', units @ b'0'..=b'9', b' ' | b'\n' | b'\r', ..] => {
            Some((10 * (tens - b'0') + units - b'0', 4))
        }
        _ => None,
    }
}

impl<'a> FastLexer<'a> {
    /// Returns `None` for a text of 2 GiB or more, which is longer than any chunk or game.
    #[inline(always)]
    pub fn new(text: &'a [u8], at: usize) -> Option<Self> {
        (text.len() < 1 << 31).then_some(Self { text, at: at as u32 })
    }

    #[inline(always)]
    pub fn at(&self) -> usize {
        self.at as usize
    }

    /// The next eight bytes, first byte lowest.
    #[inline(always)]
    fn word(&self) -> Option<u64> {
        Some(u64::from_le_bytes(*self.text.get(self.at()..self.at() + 8)?.first_chunk()?))
    }

    /// Skips white space, short comments and NAGs, and returns the word after them.
    ///
    /// Each step depends on the length of the one before. The usual lengths therefore get branches of their own, which
    /// the processor can predict instead of waiting.
    #[inline(always)]
    pub fn skip_to_word(&mut self, minds_blank_lines: bool, mut note: impl FnMut(MoveNote)) -> Option<u64> {
        loop {
            let word = self.word()?;
            if word as u8 == b'{' {
                if word == u64::from_le_bytes(*b"{ [%clk ") && is_short_clock(self.text, self.at()) {
                    note(MoveNote::Comment(Span::new(self.at() + 1, self.at() + SHORT_CLOCK_BYTES - 1)));
                    self.at += SHORT_CLOCK_BYTES as u32 + 1;
                    continue;
                }
                let end = common_comment(self.text, self.at())?;
                note(MoveNote::Comment(Span::new(self.at() + 1, end - 1)));
                self.at = end as u32;
                if self.text.get(end).is_some_and(|&next| BYTES[usize::from(next)] == ByteClass::Space) {
                    self.at += 1;
                } else {
                    std::hint::cold_path();
                    return None;
                }
            } else if word as u8 >= b'0' {
                return Some(word);
            } else if word as u8 == b'$' && !minds_blank_lines {
                let (nag, len) = short_nag(word)?;
                note(MoveNote::Nag(nag));
                self.at += len;
            } else if class(word) == ByteClass::Space {
                if minds_blank_lines && may_end_blank_line(&self.text[..=self.at()]) {
                    return None;
                }
                self.at += 1;
            } else {
                return None;
            }
        }
    }

    #[inline(always)]
    pub fn follows_space(&self) -> bool {
        BYTES[usize::from(self.text[self.at() - 1])] == ByteClass::Space
    }

    /// Skips all but the last byte of a piece letter that is `len` bytes long. Returns the word that starts at that
    /// byte, with the byte replaced by `english`.
    #[inline(always)]
    pub fn skip_into_letter(&mut self, len: usize, english: u8) -> Option<u64> {
        self.at += len as u32 - 1;
        Some(self.word()? & !0xff | u64::from(english))
    }

    /// Skips the move number that `word` starts with, if there is one, and returns the word after it. Returns `None` if
    /// the number is not the expected one.
    #[inline(always)]
    pub fn skip_number(&mut self, word: u64, number: u32, side: Color) -> Option<u64> {
        if word as u8 > b'9' {
            return Some(word);
        }
        let written = NUMBER_WORDS[side as usize].get(number as usize)?;
        if (word ^ written.bytes) << written.unused_bits != 0 {
            return None;
        }
        self.at += written.len;
        let next = self.word()?;
        // This branch predicts well, since a file either always or never has a space after its numbers.
        if next as u8 >= b'0' {
            return Some(next);
        }
        if next as u8 != b' ' && class(next) != ByteClass::Space {
            return None;
        }
        self.at += 1;
        self.word()
    }

    #[inline(always)]
    pub fn skip(&mut self, len: u32) {
        self.at += len;
    }

    /// Skips a token that takes the first `len` bytes of `word`. Returns `None` if the token does not really end there.
    #[inline(always)]
    pub fn skip_token(&mut self, word: u64, len: u32) -> Option<()> {
        let next = class(word >> (8 * len));
        if next == ByteClass::Space {
            self.at += len + 1;
            return Some(());
        }
        std::hint::cold_path();
        self.at += len;
        (next == ByteClass::Sign).then_some(())
    }
}
