//! The tables that are text: telling which one a file is, and what their readers share.

use std::io::{self, BufRead, BufReader, Read};

use super::csv_rows::CsvRows;
use super::json_rows::{self, DocumentRows};
use super::row::{BLOCK_BYTES, Block, Row, Rows};
use super::{Columns, move_lists};
use crate::pgn::{BYTE_ORDER_MARK, TableFormat, heading_of, table_format};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextTable {
    Csv,
    Json,
    MoveLists,
}

impl TextTable {
    /// By its start; or, where that could be a heading and no PGN, by its name or by `--moves-column`.
    pub fn recognise(name: &str, start: &[u8], columns: &Columns) -> Option<Self> {
        let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
        let is_named = |extensions: &[&str]| {
            let name = name.to_ascii_lowercase();
            let mut ends = name.rsplit('.').skip_while(|end| ["gz", "zst", "bz2", "xz"].contains(end));
            ends.next().is_some_and(|end| extensions.contains(&end)) && ends.next().is_some()
        };
        let may_be_heading = !matches!(heading_of(text).0.trim_ascii(), [] | [b'[' | b'{' | b'%' | b'0'..=b'9', ..]);
        match table_format(start) {
            Some(TableFormat::Json) => Some(Self::Json),
            Some(TableFormat::Csv) => Some(Self::Csv),
            _ if is_named(&["json", "jsonl", "ndjson"]) && text.trim_ascii_start().starts_with(b"{") => {
                Some(Self::Json)
            }
            _ if text.trim_ascii() == b"[]" => Some(Self::Json),
            _ => (may_be_heading && (columns.moves.is_some() || is_named(&["csv", "tsv"]))).then_some(Self::Csv),
        }
    }

    /// `start` is that of `text`.
    pub fn rows<'a>(self, start: &[u8], text: impl Read + 'a) -> io::Result<Box<dyn Rows + 'a>> {
        let mut text = BufReader::with_capacity(1 << 16, text);
        let mark = if start.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        text.read_exact(&mut [0; BYTE_ORDER_MARK.len()][..mark])?;
        Ok(match self {
            Self::Csv => Box::new(CsvRows::new(&start[mark..], text)),
            Self::Json if json_rows::is_document(&start[mark..]) => Box::new(DocumentRows::new(text)),
            Self::Json => Box::new(LineRows { text, lines: 0, read_row: json_rows::read_row, failure: None }),
            Self::MoveLists => Box::new(LineRows { text, lines: 0, read_row: move_lists::read_row, failure: None }),
        })
    }
}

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

struct LineRows<R> {
    text: R,
    lines: u64,
    read_row: ReadRow,
    /// It comes after the lines that were read before it.
    failure: Option<io::Error>,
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
