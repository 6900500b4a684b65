//! CSV as programs and spreadsheets save it.

use std::io::{self, Chain, Read};
use std::sync::Arc;

use csv::{ByteRecord, Reader, ReaderBuilder, Terminator};

use super::row::{BLOCK_BYTES, Block, CellKind, Row, Rows};
use crate::pgn::heading_of;

/// A line of this alone is put after the text. If it ends up in a cell, a quote was never closed.
const END_MARK: u8 = 0x1e;

fn is_unclosed(record: &ByteRecord) -> bool {
    matches!(record.as_slice(), [.., END_MARK, b'\n' | b'\r'])
}

pub(super) struct CsvRows<R> {
    reader: Reader<Chain<R, &'static [u8]>>,
    has_newlines: bool,
    records: u64,
    heading: Option<Arc<ByteRecord>>,
    /// It comes after the rows that were read before it.
    failure: Option<io::Error>,
}

impl<R: Read> CsvRows<R> {
    /// The delimiter is whichever the heading has most of outside quotes.
    pub fn new(start: &[u8], text: R) -> Self {
        let (heading, below) = heading_of(start);
        let unquoted = || heading.split(|&byte| byte == b'"').step_by(2).flatten();
        let delimiter =
            [b'\t', b';', b','].into_iter().max_by_key(|sign| unquoted().filter(|&byte| byte == sign).count());
        // With one fixed byte to end a row, the reader's count of lines is exact after each.
        let has_newlines = !below.starts_with(b"\r") || below.starts_with(b"\r\n");
        let end: &'static [u8] = if has_newlines { b"\n\x1e\n" } else { b"\r\x1e\r" };
        let mut builder = ReaderBuilder::new();
        builder
            .delimiter(delimiter.unwrap_or(b','))
            .terminator(Terminator::Any(end[0]))
            .has_headers(false)
            .flexible(true);
        Self { reader: builder.from_reader(text.chain(end)), has_newlines, records: 0, heading: None, failure: None }
    }

    /// The next that is not empty, with the line on which it starts.
    fn next_record(&mut self, record: &mut ByteRecord) -> Option<u64> {
        loop {
            match self.reader.read_byte_record(record) {
                Ok(true) => self.records += 1,
                Ok(false) => return None,
                Err(error) => {
                    let cause = |kind| {
                        if let csv::ErrorKind::Io(cause) = kind { cause } else { io::Error::other("it is no CSV") }
                    };
                    self.failure = Some(cause(error.into_kind()));
                    return None;
                }
            }
            let is_remark = self.heading.is_none() && record.as_slice().starts_with(b"sep=");
            if !is_remark && !matches!(record.as_slice().trim_ascii(), [] | [END_MARK]) {
                let within = memchr::memchr_iter(b'\n', record.as_slice()).count() as u64;
                let line = self.reader.position().line().saturating_sub(within + u64::from(!is_unclosed(record)));
                return Some(if self.has_newlines { line } else { self.records });
            }
        }
    }
}

impl<R: Read> Rows for CsvRows<R> {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        let (mut record, mut records, mut bytes) = (ByteRecord::new(), Vec::new(), 0);
        while bytes < BLOCK_BYTES
            && self.failure.is_none()
            && let Some(line) = self.next_record(&mut record)
        {
            if self.heading.is_none() {
                self.heading = Some(Arc::new(record.iter().map(<[u8]>::trim_ascii).collect()));
                continue;
            }
            bytes += record.as_slice().len() + 64;
            let next = ByteRecord::with_capacity(2 * record.as_slice().len().min(BLOCK_BYTES), record.len());
            records.push((line, std::mem::replace(&mut record, next)));
        }
        match self.heading.clone().filter(|_| !records.is_empty()) {
            Some(heading) => Ok(Some(Box::new(CsvBlock { heading, records }))),
            None => self.failure.take().map_or(Ok(None), Err),
        }
    }
}

struct CsvBlock {
    heading: Arc<ByteRecord>,
    records: Vec<(u64, ByteRecord)>,
}

impl Block for CsvBlock {
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&Row)) {
        for (line, record) in &self.records {
            row.restart(*line);
            let (cells, columns) = (record.len(), self.heading.len());
            let raw = || Vec::from_iter(record).join(&b',');
            if is_unclosed(record) {
                row.refuse(
                    "a quote in this row is never closed, so it takes in all the rows after it".to_owned(),
                    &raw(),
                );
            } else if record.iter().skip(columns).any(|spare| !spare.trim_ascii().is_empty()) {
                let fault =
                    format!("this row has {cells} cells, and the heading {columns}; a cell may lack its quotes");
                row.refuse(fault, &raw());
            } else {
                let values = record.iter().map(unguarded).chain(std::iter::repeat(&b""[..]));
                self.heading.iter().zip(values).for_each(|(name, value)| row.push(name, value, CellKind::Plain));
            }
            take(row);
        }
    }
}

/// Without the `'` that keeps a spreadsheet from taking it for a formula.
fn unguarded(cell: &[u8]) -> &[u8] {
    if let [b'\'', b'=' | b'@' | b'+' | b'-', ..] = cell { &cell[1..] } else { cell }
}
