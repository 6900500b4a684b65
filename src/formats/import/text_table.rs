//! The tables that are text: telling which one a file is, and starting to read it.

use std::io::{self, BufReader, Read};

use super::csv_rows::CsvRows;
use super::json_rows::{self, DocumentRows, Wrapper};
use super::pieces::LineRows;
use super::row::{BLOCK_BYTES, Rows};
use super::{Columns, move_lists};
use crate::pgn::syntax::{BYTE_ORDER_MARK, TableFormat, TableStart, table_format};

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
        let heading = TableStart::of(text, columns.moves.as_deref()).heading;
        let may_be_heading = !matches!(heading.trim_ascii(), [] | [b'[' | b'{' | b'%' | b'0'..=b'9', ..]);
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

    /// So much of a table's start shows how its rows are laid out.
    pub const START_BYTES: usize = BLOCK_BYTES;

    /// `start` is that of `text`.
    pub fn rows<'a>(self, start: &[u8], text: impl Read + 'a, columns: &Columns) -> io::Result<Box<dyn Rows + 'a>> {
        let mut text = BufReader::with_capacity(1 << 16, text);
        let mark = if start.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        text.read_exact(&mut [0; BYTE_ORDER_MARK.len()][..mark])?;
        let start = &start[mark..];
        Ok(match self {
            Self::Csv => Box::new(CsvRows::new(start, text, columns.moves.as_deref())?),
            Self::Json => match Wrapper::find(start, columns) {
                None if !json_rows::is_document(start) => Box::new(LineRows::new(text, json_rows::read_row)),
                wrapper => Box::new(DocumentRows::new(text, wrapper)),
            },
            Self::MoveLists => Box::new(LineRows::new(text, move_lists::read_row)),
        })
    }
}
