//! Lines and columns, worked out from byte offsets only when they are wanted.

use std::iter::zip;

use memchr::{memchr2, memchr2_iter, memrchr2};

use super::{BYTE_ORDER_MARK, Cursor, is_line_end};
use crate::finding::{Location, Span};
use crate::processor::with_fastest_instructions;

/// Turns offsets into locations. It is fastest when they come in rising order.
#[derive(Debug, Clone)]
pub(crate) struct Locator<'a> {
    text: &'a [u8],
    reached: Location,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, reached: Location::START }
    }

    pub fn locate(&mut self, offset: usize) -> Location {
        let mut from = self.reached.offset as usize;
        if offset < from {
            // Go back to the start of the offset's line. That is not far in the usual case, where a game is examined
            // twice.
            let line_start = memrchr2(b'\n', b'\r', &self.text[..offset]).map_or(0, |end| end + 1);
            self.reached.line -= self.line_ends(line_start, from);
            self.reached.column = 1;
            from = line_start;
        }
        self.reached.line += self.line_ends(from, offset);
        if let Some(end) = memrchr2(b'\n', b'\r', &self.text[from..offset]) {
            self.reached.column = 1;
            from += end + 1;
        }
        self.reached.column += characters(&self.text[from..offset]);
        self.reached.offset = offset as u64;
        self.reached
    }

    /// Counts the line ends between two offsets. LF, CRLF and a lone CR each count as one.
    fn line_ends(&self, from: usize, to: usize) -> u64 {
        let part = &self.text[from..to];
        let ends_inside_pair = part.ends_with(b"\r") && self.text.get(to) == Some(&b'\n');
        let count = with_fastest_instructions(
            #[inline(always)]
            || count_line_ends(part),
        );
        count - u64::from(ends_inside_pair)
    }
}

/// Every byte of the input comes through here, so the loop has a form that the compiler turns into vector instructions.
#[inline(always)]
fn count_line_ends(text: &[u8]) -> u64 {
    const LANES: usize = 64;
    let ends_line = |byte: u8, next: u8| u8::from((byte == b'\n') | (byte == b'\r') & (next != b'\n'));
    let Some((&last, bytes)) = text.split_last() else { return 0 };
    let (blocks, rest) = bytes.as_chunks::<LANES>();
    let (next_blocks, next_rest) = text[1..].as_chunks::<LANES>();
    let mut total = u64::from(ends_line(last, 0));
    total += u64::from(zip(rest, next_rest).map(|(&byte, &next)| ends_line(byte, next)).sum::<u8>());
    // A lane counts in one byte, so the lanes are added up before they can overflow.
    for (blocks, next_blocks) in zip(blocks.chunks(255), next_blocks.chunks(255)) {
        let mut counts = [0u8; LANES];
        for (block, next) in zip(blocks, next_blocks) {
            counts = std::array::from_fn(|lane| counts[lane] + ends_line(block[lane], next[lane]));
        }
        total += u64::from(counts.iter().map(|&count| u16::from(count)).sum::<u16>());
    }
    total
}

/// Counts characters as an editor does. A byte that is not valid UTF-8 counts as one, and a leading byte-order mark
/// does not count.
fn characters(bytes: &[u8]) -> u64 {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    if bytes.is_ascii() {
        return bytes.len() as u64;
    }
    bytes.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum::<usize>() as u64
}

/// The line that holds `offset`, as far as it lies within `bounds`.
pub(crate) fn line_around(text: &[u8], bounds: Span, offset: usize) -> Span {
    let start = memrchr2(b'\n', b'\r', &text[bounds.start..offset]).map_or(bounds.start, |end| bounds.start + end + 1);
    Span::new(start, memchr2(b'\n', b'\r', &text[offset..bounds.end]).map_or(bounds.end, |end| offset + end))
}

/// The lines of `span` that are not empty, without their ends.
pub(crate) fn lines(text: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start;
    let ends = memchr2_iter(b'\n', b'\r', span.of(text)).map(move |end| span.start + end).chain([span.end]);
    ends.map(move |end| Span::new(std::mem::replace(&mut start, end + 1), end)).filter(|line| !line.is_empty())
}

/// CRLF if that is how the first line of `text` ends, else LF.
pub(crate) fn line_ending(text: &[u8]) -> &'static [u8] {
    let first = text.iter().take(1024).position(|&byte| is_line_end(byte));
    if first.is_some_and(|at| text[at..].starts_with(b"\r\n")) { b"\r\n" } else { b"\n" }
}

/// The text of each line between games, without the padding before it.
pub(crate) fn hidden_lines(text: &[u8], span: Span) -> impl Iterator<Item = Span> {
    lines(text, span).map(|line| Span::new(after_padding(text, line), line.end)).filter(|line| !line.is_empty())
}

/// The offset at which a line's text starts, after any spaces and padding.
pub(crate) fn after_padding(text: &[u8], line: Span) -> usize {
    let mut cursor = Cursor::new(&text[..line.end], line.start);
    cursor.skip_spaces_and_padding();
    cursor.at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_counts_once_at_any_length() {
        for line_end in ["\n", "\r\n", "\r"] {
            for lines in [0, 1, 31, 32, 33, 64, 65, 40_000] {
                for line in ["", "e4"] {
                    let text = format!("{line}{line_end}").repeat(lines);
                    assert_eq!(count_line_ends(text.as_bytes()), lines as u64, "{line:?} {line_end:?}");
                }
            }
        }
    }

    #[test]
    fn a_crlf_that_is_reached_in_two_steps_counts_once() {
        let mut locator = Locator::new(b"e4\r\ne5");
        locator.locate(3);
        assert_eq!(locator.locate(4).line, 2);
    }
}
