//! Choosing the reader for a table that is stored as text.

use std::io::{self, BufReader, Read};

use super::csv_rows::CsvRows;
use super::json_rows::{self, DocumentRows, Wrapper};
use super::row::{BLOCK_BYTES, Rows};
use super::text_block::LineRows;
use super::{Columns, move_lists};
use crate::pgn::syntax::BYTE_ORDER_MARK;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextTable {
    Csv,
    Json,
    MoveLists,
}

impl TextTable {
    /// How much of a table's start is examined to learn how its rows are laid out.
    pub const START_BYTES: usize = BLOCK_BYTES;

    /// Opens the table for reading. `start` is a copy of the first bytes of `text`.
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
