//! Rows that are each a piece of text, such as a line.

use std::io::{self, BufRead};

use super::row::{BLOCK_BYTES, Block, Row, Rows};

/// Fills a row from its text, unless that is no row.
type ReadRow = fn(&mut Row, &[u8]) -> bool;

/// Rows that follow each other, each as its text.
pub(super) struct Pieces {
    pub text: Vec<u8>,
    ends: Vec<usize>,
    lines_before: u64,
    read_row: ReadRow,
}

impl Pieces {
    pub fn new(lines_before: u64, read_row: ReadRow) -> Self {
        Self { text: Vec::with_capacity(BLOCK_BYTES + BLOCK_BYTES / 8), ends: Vec::new(), lines_before, read_row }
    }

    pub fn end_piece(&mut self) {
        self.ends.push(self.text.len());
    }

    pub fn into_block(self) -> Option<Box<dyn Block>> {
        if self.ends.is_empty() { None } else { Some(Box::new(self)) }
    }
}

impl Block for Pieces {
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&Row)) {
        let mut start = 0;
        for (&end, line) in self.ends.iter().zip(self.lines_before + 1..) {
            row.restart(line);
            if (self.read_row)(row, &self.text[std::mem::replace(&mut start, end)..end]) {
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

impl<R: BufRead> Rows for LineRows<R> {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        let mut pieces = Pieces::new(self.lines, self.read_row);
        while pieces.text.len() < BLOCK_BYTES && self.failure.is_none() {
            match self.text.read_until(b'\n', &mut pieces.text) {
                Ok(0) => break,
                Ok(_) => pieces.end_piece(),
                Err(error) => self.failure = Some(error),
            }
        }
        self.lines += pieces.ends.len() as u64;
        pieces.into_block().map_or_else(|| self.failure.take().map_or(Ok(None), Err), |block| Ok(Some(block)))
    }
}
