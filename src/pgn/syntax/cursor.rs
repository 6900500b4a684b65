//! A place in a text that may be only the first part of a file.

use memchr::memchr2;

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
    /// Whether a search ran into the end of `text`, so that more of the file might change what was read.
    pub starved: bool,
}

#[inline(always)]
pub(crate) const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[inline(always)]
pub(crate) const fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The length of the padding at the start of `input`: a space that is not ASCII, a byte-order mark,
/// NUL, Ctrl-Z or a web page's `<br>`. It is 0 if there is none.
#[inline]
pub(crate) fn padding(input: &[u8]) -> usize {
    match input {
        [0 | 0x1a, ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0x80..=0x8f | 0xa8 | 0xa9 | 0xaf, ..]
        | [0xe2, 0x81, 0xa0, ..]
        | [0xe3, 0x80, 0x80, ..]
        | [0xef, 0xbb, 0xbf, ..] => 3,
        [b'<', b'b' | b'B', b'r' | b'R', rest @ ..] => match rest {
            [b'>', ..] => 4,
            [b'/', b'>', ..] => 5,
            [b' ', b'/', b'>', ..] => MAX_PADDING_BYTES,
            _ => 0,
        },
        _ => 0,
    }
}

const MAX_PADDING_BYTES: usize = "<br />".len();

/// The length of the padding at the end of `text`.
pub(crate) fn final_padding(text: &[u8]) -> usize {
    (1..=text.len().min(MAX_PADDING_BYTES)).find(|&len| padding(&text[text.len() - len..]) == len).unwrap_or(0)
}

/// Whether `gap`, which is white space, holds a whole empty line.
#[inline]
pub(crate) fn has_blank_line(gap: &[u8]) -> bool {
    let count = |end| gap.iter().filter(|&&byte| byte == end).count();
    // Counting CR only where there is no LF also copes with the CR CR LF of a file converted twice.
    gap.len() > 1
        && match count(b'\n') {
            0 => count(b'\r') > 1,
            feeds => feeds > 1,
        }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at, starved: false }
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    /// The offset of `rest`, which must be a suffix of the text.
    #[inline(always)]
    pub(super) fn offset_of(&self, rest: &[u8]) -> usize {
        self.text.len() - rest.len()
    }

    #[inline(always)]
    pub fn skip_spaces(&mut self) {
        while self.peek().is_some_and(is_space) {
            self.at += 1;
        }
    }

    pub fn skip_spaces_and_padding(&mut self) {
        loop {
            self.skip_spaces();
            match padding(self.rest()) {
                0 => return,
                len => self.at += len,
            }
        }
    }

    /// Moves to the start of the next line that holds anything, or to the next word of this one.
    pub(super) fn skip_blank_lines(&mut self) {
        let from = self.at;
        self.skip_spaces();
        if self.peek().is_none() {
            self.starved = true;
        } else if let Some(end) = self.text[from..self.at].iter().rposition(|&byte| is_line_end(byte)) {
            self.at = from + end + 1;
        }
    }

    /// Where the current line ends, before its CR or LF.
    pub fn line_end(&mut self) -> usize {
        let found = memchr2(b'\n', b'\r', self.rest());
        self.starved |= found.is_none();
        found.map_or(self.text.len(), |distance| self.at + distance)
    }

    /// The white space just before the cursor.
    pub fn gap(&self) -> &'a [u8] {
        let before = &self.text[..self.at];
        &before[before.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)..]
    }

    /// Whether only white space stands before the cursor on its line.
    pub(super) fn starts_line(&self) -> bool {
        let gap = self.gap();
        let before = &self.text[..self.at - gap.len()];
        before.is_empty() || gap.iter().any(|&byte| is_line_end(byte)) || final_padding(before) > 0
    }

    pub fn follows_blank_line(&self) -> bool {
        has_blank_line(self.gap())
    }
}
