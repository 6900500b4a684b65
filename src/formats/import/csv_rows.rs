//! CSV as programs and spreadsheets save it.

use std::io::{self, Read};
use std::sync::Arc;

use csv::{ByteRecord, Reader, ReaderBuilder, Terminator};

use super::csv_records::{Damage, Dialect, RecordSplitter};
use super::row::{BLOCK_BYTES, Block, CellKind, Row, Rows, too_long};
use crate::pgn::syntax::TableStart;

/// The columns of Lichess's puzzles, whose older files have no heading and give the opening in two columns.
const PUZZLE_COLUMNS: [&str; 9] =
    ["PuzzleId", "FEN", "Moves", "Rating", "RatingDeviation", "Popularity", "NbPlays", "Themes", "GameUrl"];

pub(super) struct CsvRows<R> {
    records: RecordSplitter<R>,
    dialect: Dialect,
    heading: Option<Arc<ByteRecord>>,
    /// A read error, which is returned only after the rows that were read before it.
    failure: Option<io::Error>,
}

impl Dialect {
    /// The delimiter is the candidate that occurs most often in the heading, outside quotes.
    fn of(TableStart { heading, below, .. }: TableStart<'_>) -> Self {
        let unquoted = || heading.split(|&byte| byte == b'"').step_by(2).flatten();
        let delimiter =
            [b'|', b'\t', b';', b','].into_iter().max_by_key(|sign| unquoted().filter(|&byte| byte == sign).count());
        let has_newlines = !below.starts_with(b"\r") || below.starts_with(b"\r\n");
        Self { delimiter: delimiter.unwrap_or(b','), line_end: if has_newlines { b'\n' } else { b'\r' } }
    }

    /// A reader of records that are known to be sound.
    fn reader(self, text: &[u8]) -> Reader<&[u8]> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(self.delimiter).terminator(Terminator::Any(self.line_end)).has_headers(false).flexible(true);
        builder.from_reader(text)
    }

    fn is_empty_row(self, text: &[u8]) -> bool {
        text.iter().all(|&byte| byte == self.delimiter || byte == b'"' || byte.is_ascii_whitespace())
    }
}

impl<R: Read> CsvRows<R> {
    pub fn new(start: &[u8], mut text: R, moves_column: Option<&str>) -> io::Result<Self> {
        let start = TableStart::of(start, moves_column);
        let dialect = Dialect::of(start);
        io::copy(&mut text.by_ref().take(start.above.len() as u64), &mut io::sink())?;
        let first_line = 1 + memchr::memchr_iter(dialect.line_end, start.above).count() as u64;
        let heading = start.puzzle_cells().map(|cells| {
            let opening: &[&str] = if cells > 10 { &["OpeningFamily", "OpeningVariation"] } else { &["OpeningTags"] };
            Arc::new(PUZZLE_COLUMNS.iter().chain(opening).collect())
        });
        Ok(Self { records: RecordSplitter::new(text, dialect, first_line), dialect, heading, failure: None })
    }

    fn read_heading(&mut self) -> io::Result<Option<Arc<ByteRecord>>> {
        while self.heading.is_none() {
            let Some(record) = self.records.next(usize::MAX)? else { break };
            if record.damage.is_some() {
                return Err(io::Error::other("its heading has a quote that is never closed, or is too long"));
            }
            if !self.dialect.is_empty_row(record.text) {
                let mut names = ByteRecord::new();
                self.dialect.reader(record.text).read_byte_record(&mut names)?;
                self.heading = Some(Arc::new(names.iter().map(<[u8]>::trim_ascii).collect()));
            }
        }
        Ok(self.heading.clone())
    }
}

impl<R: Read> Rows for CsvRows<R> {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        let Some(heading) = self.read_heading()? else { return Ok(None) };
        let mut block = CsvBlock { heading, dialect: self.dialect, text: Vec::new(), rows: Vec::new() };
        let mut bytes = 0;
        while bytes < BLOCK_BYTES && self.failure.is_none() {
            let record = match self.records.next(block.heading.len()) {
                Ok(Some(record)) => record,
                ended => {
                    self.failure = ended.err();
                    break;
                }
            };
            if self.dialect.is_empty_row(record.text) {
                continue;
            }
            bytes += record.text.len() + 64;
            block.rows.push((record.line, record.damage.map(|damage| (damage, record.text.to_vec()))));
            if record.damage.is_none() {
                block.text.extend_from_slice(record.text);
                block.text.push(self.dialect.line_end);
            }
        }
        if block.rows.is_empty() { self.failure.take().map_or(Ok(None), Err) } else { Ok(Some(Box::new(block))) }
    }
}

/// What is wrong with a row, and the row's text.
type DamagedRow = (Damage, Vec<u8>);

struct CsvBlock {
    heading: Arc<ByteRecord>,
    dialect: Dialect,
    /// The records that are sound.
    text: Vec<u8>,
    /// The line number of each row, with its damage if it has any.
    rows: Vec<(u64, Option<DamagedRow>)>,
}

impl CsvBlock {
    fn fill(&self, row: &mut Row, record: &ByteRecord) {
        let columns = self.heading.len();
        if record.iter().skip(columns).any(|spare| !spare.trim_ascii().is_empty()) {
            let fault =
                format!("this row has {} cells, and the heading {columns}; a cell may lack its quotes", record.len());
            return row.refuse(fault, &Vec::from_iter(record).join(&self.dialect.delimiter));
        }
        let values = record.iter().map(unguarded).chain(std::iter::repeat(&b""[..]));
        self.heading.iter().zip(values).for_each(|(name, value)| row.push(name, value, CellKind::Plain));
    }
}

impl Block for CsvBlock {
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&mut Row)) {
        let mut reader = self.dialect.reader(&self.text);
        let mut record = ByteRecord::new();
        for (line, damage) in &self.rows {
            row.restart(*line);
            match damage {
                Some((Damage::UnclosedQuote, text)) => {
                    row.refuse("a quote in this row is never closed properly".to_owned(), text)
                }
                Some((Damage::TooLong, text)) => row.refuse(too_long(), text),
                None => {
                    // Reading from memory cannot fail.
                    let _ = reader.read_byte_record(&mut record);
                    // Sheets repeat their heading for each round, and so do files that were joined.
                    if record.iter().map(<[u8]>::trim_ascii).eq(self.heading.iter()) {
                        continue;
                    }
                    self.fill(row, &record);
                }
            }
            take(row);
        }
    }
}

/// Removes the `'` that keeps a spreadsheet from taking a cell for a formula.
fn unguarded(cell: &[u8]) -> &[u8] {
    if let [b'\'', b'=' | b'@' | b'+' | b'-', ..] = cell { &cell[1..] } else { cell }
}
