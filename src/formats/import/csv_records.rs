//! Splitting CSV into records. The csv crate would let one unclosed quote swallow all the rows after it.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memchr2};

use super::row::{BLOCK_BYTES, HEAD_BYTES, MAX_ROW_BYTES};

#[derive(Debug, Clone, Copy)]
pub(super) struct Dialect {
    pub delimiter: u8,
    /// LF, or in files from old Macs CR.
    pub line_end: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Damage {
    /// The record is taken to end with its first line, so that the rows after it are read.
    UnclosedQuote,
    /// Only the start of the record is given.
    TooLong,
}

pub(super) struct Record<'a> {
    pub line: u64,
    /// The record's text, without its line end.
    pub text: &'a [u8],
    pub damage: Option<Damage>,
}

pub(super) struct RecordSplitter<R> {
    input: R,
    dialect: Dialect,
    buffer: Vec<u8>,
    /// Where the next record starts in the buffer.
    at: usize,
    line: u64,
    is_at_end: bool,
    /// Whether the rest of an overlong line has yet to be skipped.
    is_in_long_line: bool,
    /// A read error, which is returned only after the records that were read before it.
    failure: Option<io::Error>,
}

enum Scan {
    /// The record has this length.
    Whole(usize),
    UnclosedQuote,
    NeedsMore,
}

impl<R: Read> RecordSplitter<R> {
    /// `line` is the number of the input's first line.
    pub fn new(input: R, dialect: Dialect, line: u64) -> Self {
        Self {
            input,
            dialect,
            buffer: Vec::new(),
            at: 0,
            line,
            is_at_end: false,
            is_in_long_line: false,
            failure: None,
        }
    }

    /// `columns` is the number of cells in the heading.
    pub fn next(&mut self, columns: usize) -> io::Result<Option<Record<'_>>> {
        self.pass_long_line();
        let (len, damage) = loop {
            let rest = &self.buffer[self.at..];
            // After an error, the end of the text is not the end of a record.
            let is_whole = self.is_at_end && self.failure.is_none();
            match self.dialect.scan(rest, is_whole, columns) {
                _ if rest.is_empty() && is_whole => return Ok(None),
                Scan::Whole(len) => break (len, None),
                Scan::NeedsMore if self.is_at_end => return self.failure.take().map_or(Ok(None), Err),
                Scan::NeedsMore if rest.len() <= MAX_ROW_BYTES => self.read_more(),
                Scan::NeedsMore | Scan::UnclosedQuote => match memchr(self.dialect.line_end, rest) {
                    Some(len) => break (len, Some(Damage::UnclosedQuote)),
                    None if rest.len() > MAX_ROW_BYTES => break (HEAD_BYTES, Some(Damage::TooLong)),
                    None if self.is_at_end => break (rest.len(), Some(Damage::UnclosedQuote)),
                    None => self.read_more(),
                },
            }
        };
        let text = &self.buffer[self.at..self.at + len];
        let line = self.line;
        self.line += 1 + memchr_iter(self.dialect.line_end, text).count() as u64;
        self.at = self.buffer.len().min(self.at + len + 1);
        self.is_in_long_line = damage == Some(Damage::TooLong);
        Ok(Some(Record { line, text, damage }))
    }

    fn pass_long_line(&mut self) {
        while self.is_in_long_line {
            let end = memchr(self.dialect.line_end, &self.buffer[self.at..]);
            self.at = end.map_or(self.buffer.len(), |end| self.at + end + 1);
            self.is_in_long_line = end.is_none() && !self.is_at_end;
            if self.is_in_long_line {
                self.read_more();
            }
        }
    }

    /// Reads more input. For a long record the buffer doubles each time, so that rescanning it takes linear time in
    /// all.
    fn read_more(&mut self) {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let wanted = self.buffer.len().min((MAX_ROW_BYTES + 1).saturating_sub(self.buffer.len())).max(BLOCK_BYTES);
        self.buffer.reserve_exact(wanted);
        match self.input.by_ref().take(wanted as u64).read_to_end(&mut self.buffer) {
            Ok(read) => self.is_at_end = read < wanted,
            Err(error) => {
                self.is_at_end = true;
                self.failure = Some(error);
            }
        }
    }
}

impl Dialect {
    /// Finds the end of the record that starts `text`. `is_whole` says that no more text follows.
    fn scan(self, text: &[u8], is_whole: bool, columns: usize) -> Scan {
        let mut at = 0;
        let mut quoted_cells = 0;
        while let Some(found) = memchr2(b'"', self.line_end, &text[at..]).map(|distance| at + distance) {
            at = found + 1;
            if text[found] == self.line_end {
                return Scan::Whole(found);
            }
            // Within a cell, a quote is an ordinary character.
            if found > 0 && text[found - 1] != self.delimiter {
                continue;
            }
            let Some(end) = after_closing_quote(text, at) else {
                return if is_whole { Scan::UnclosedQuote } else { Scan::NeedsMore };
            };
            let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\r') && **byte != self.line_end;
            let is_closed = text[end..]
                .iter()
                .find(|byte| !is_padding(byte))
                .is_none_or(|&next| next == self.delimiter || next == self.line_end);
            quoted_cells += 1;
            // After one missing quote, the others can pair up wrongly all the way to the end of the file.
            let is_out_of_step = quoted_cells > columns && text[found..end].contains(&self.line_end);
            if !is_closed || is_out_of_step {
                return Scan::UnclosedQuote;
            }
            at = end;
        }
        if is_whole { Scan::Whole(text.len()) } else { Scan::NeedsMore }
    }
}

/// The offset after the next quote that is not one of a doubled pair.
fn after_closing_quote(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr(b'"', &text[at..])? + 1;
        if text.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    }
}
