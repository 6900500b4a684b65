//! Tables in which each row is a separate run of text, such as a line or a JSON object.

use std::io::{self, BufRead, Read};

use super::row::{BLOCK_BYTES, Block, HEAD_BYTES, MAX_ROW_BYTES, Row, Rows, too_long};

/// Fills a row from its text. Returns false if the text is not a row, as with a blank line.
type ReadRow = fn(&mut Row, &[u8]) -> bool;

/// A block of consecutive rows, held as their unparsed text.
pub(super) struct TextBlock {
    pub text: Vec<u8>,
    /// Where each row ends, and whether it was cut short for being too long.
    ends: Vec<(usize, bool)>,
    lines_before: u64,
    read_row: ReadRow,
}

impl TextBlock {
    pub fn new(lines_before: u64, read_row: ReadRow) -> Self {
        Self { text: Vec::with_capacity(BLOCK_BYTES + BLOCK_BYTES / 8), ends: Vec::new(), lines_before, read_row }
    }

    /// Ends a row at the current end of `text`. If the row is too long, only its start is kept.
    pub fn end_row(&mut self) {
        let start = self.ends.last().map_or(0, |&(end, _)| end);
        let is_too_long = self.text.len() - start > MAX_ROW_BYTES;
        if is_too_long {
            self.text.truncate(start + HEAD_BYTES);
            self.text.shrink_to(2 * BLOCK_BYTES);
        }
        self.ends.push((self.text.len(), is_too_long));
    }

    pub fn into_block(self) -> Option<Box<dyn Block>> {
        if self.ends.is_empty() { None } else { Some(Box::new(self)) }
    }
}

impl Block for TextBlock {
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&mut Row)) {
        let mut start = 0;
        for (&(end, is_too_long), line) in self.ends.iter().zip(self.lines_before + 1..) {
            let text = &self.text[std::mem::replace(&mut start, end)..end];
            row.restart(line);
            if is_too_long {
                row.refuse(too_long(), text);
            }
            if is_too_long || (self.read_row)(row, text) {
                take(row);
            }
        }
    }
}

pub(super) struct LineRows<R> {
    text: R,
    lines: u64,
    read_row: ReadRow,
    /// A read error, which is returned only after the lines that were read before it.
    failure: Option<io::Error>,
}

impl<R> LineRows<R> {
    pub fn new(text: R, read_row: ReadRow) -> Self {
        Self { text, lines: 0, read_row, failure: None }
    }
}

impl<R: BufRead> LineRows<R> {
    /// Appends the next line. A line that is too long is cut off one byte past the limit, so that the caller can tell.
    fn read_line(&mut self, out: &mut Vec<u8>) -> io::Result<usize> {
        let len = self.text.by_ref().take(MAX_ROW_BYTES as u64 + 1).read_until(b'\n', out)?;
        if len > MAX_ROW_BYTES && !out.ends_with(b"\n") {
            self.text.skip_until(b'\n')?;
        }
        Ok(len)
    }
}

impl<R: BufRead> Rows for LineRows<R> {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        let mut block = TextBlock::new(self.lines, self.read_row);
        while block.text.len() < BLOCK_BYTES && self.failure.is_none() {
            match self.read_line(&mut block.text) {
                Ok(0) => break,
                Ok(_) => block.end_row(),
                Err(error) => self.failure = Some(error),
            }
        }
        self.lines += block.ends.len() as u64;
        block.into_block().map_or_else(|| self.failure.take().map_or(Ok(None), Err), |boxed| Ok(Some(boxed)))
    }
}
