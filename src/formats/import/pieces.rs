//! Rows that are each a piece of text, such as a line.

use std::io::{self, BufRead, Read};

use super::row::{BLOCK_BYTES, Block, HEAD_BYTES, MAX_ROW_BYTES, Row, Rows, too_long};

/// Fills a row from its text, unless that is no row.
type ReadRow = fn(&mut Row, &[u8]) -> bool;

/// Rows that follow each other, each as its text.
pub(super) struct Pieces {
    pub text: Vec<u8>,
    /// Where each piece ends, and whether it is only the start of one that is too long.
    ends: Vec<(usize, bool)>,
    lines_before: u64,
    read_row: ReadRow,
}

impl Pieces {
    pub fn new(lines_before: u64, read_row: ReadRow) -> Self {
        Self { text: Vec::with_capacity(BLOCK_BYTES + BLOCK_BYTES / 8), ends: Vec::new(), lines_before, read_row }
    }

    /// Takes the text since the last piece as a row. If that is too long, only its start is kept.
    pub fn end_piece(&mut self) {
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

impl Block for Pieces {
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
    /// It comes after the lines that were read before it.
    failure: Option<io::Error>,
}

impl<R> LineRows<R> {
    pub fn new(text: R, read_row: ReadRow) -> Self {
        Self { text, lines: 0, read_row, failure: None }
    }
}

impl<R: BufRead> LineRows<R> {
    /// Appends the next line, or of a line that is too long one byte more than the limit.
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
        let mut pieces = Pieces::new(self.lines, self.read_row);
        while pieces.text.len() < BLOCK_BYTES && self.failure.is_none() {
            match self.read_line(&mut pieces.text) {
                Ok(0) => break,
                Ok(_) => pieces.end_piece(),
                Err(error) => self.failure = Some(error),
            }
        }
        self.lines += pieces.ends.len() as u64;
        pieces.into_block().map_or_else(|| self.failure.take().map_or(Ok(None), Err), |block| Ok(Some(block)))
    }
}
