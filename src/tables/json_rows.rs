//! Parting JSON into its rows: the lines of JSON Lines, or the objects of a document.

use std::io::{self, BufRead};

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::multispace0;

use super::json_cells;
use super::pieces::Pieces;
use super::row::{BLOCK_BYTES, Block, MAX_ROW_BYTES, Row, Rows};
use crate::notation::Parsed;

pub(super) fn read_row(row: &mut Row, json: &[u8]) -> bool {
    if json.trim_ascii().is_empty() {
        return false;
    }
    if let Err(error) = json_cells::read(row, b"", json) {
        let cause = error.to_string();
        row.refuse(
            format!("this row is no JSON object: {}", cause.split(" at line ").next().unwrap_or_default()),
            json,
        );
    }
    true
}

/// Whether the rows lie in a list, or over several lines each.
pub(super) fn is_document(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    start.starts_with(b"[") || games_member(start).is_ok() || first_line.trim_ascii() == b"{"
}

/// How chess.com's reply starts.
fn games_member(input: &[u8]) -> Parsed<'_, ()> {
    (tag("{"), multispace0, tag("\"games\""), multispace0, tag(":"), multispace0, tag("[")).map(|_| ()).parse(input)
}

pub(super) struct DocumentRows<R> {
    text: R,
    rows: u64,
    /// The lists of rows that have not been closed.
    open_lists: usize,
}

impl<R: BufRead> DocumentRows<R> {
    pub fn new(text: R) -> Self {
        Self { text, rows: 0, open_lists: 0 }
    }

    /// Appends the next object, with any stray text before it, and gives false at the end. Of an object that is
    /// too long, it appends one byte more than the limit.
    fn next_object(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let (start, mut depth, mut is_quoted, mut is_escaped) = (out.len(), 0_usize, false, false);
        loop {
            let (buffer, mut used, mut is_whole) = (self.text.fill_buf()?, 0, false);
            if buffer.is_empty() {
                return Ok(out.len() > start);
            }
            while let Some(&byte) = buffer.get(used).filter(|_| !is_whole) {
                if is_quoted
                    && !is_escaped
                    && let plain @ 1.. = memchr::memchr2(b'"', b'\\', &buffer[used..]).unwrap_or(buffer.len() - used)
                {
                    out.extend_from_slice(&buffer[used..used + plain]);
                    used += plain;
                    continue;
                }
                used += 1;
                if out.len() == start && (byte.is_ascii_whitespace() || b",[]}".contains(&byte)) {
                    self.open_lists =
                        (self.open_lists + usize::from(byte == b'[')).saturating_sub(usize::from(byte == b']'));
                    continue;
                }
                out.push(byte);
                match byte {
                    _ if is_escaped => is_escaped = false,
                    b'\\' => is_escaped = is_quoted,
                    b'"' => is_quoted = !is_quoted,
                    b'{' => depth += 1,
                    b'}' => (is_whole, depth) = (depth <= 1, depth.saturating_sub(1)),
                    b'[' if depth == 1 && games_member(&out[start..]).is_ok_and(|(rest, ())| rest.is_empty()) => {
                        out.truncate(start);
                        (depth, self.open_lists) = (0, self.open_lists + 1);
                    }
                    _ => {}
                }
            }
            self.text.consume(used);
            out.truncate(start + MAX_ROW_BYTES + 1);
            if is_whole {
                return Ok(true);
            }
        }
    }
}

impl<R: BufRead> Rows for DocumentRows<R> {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        let mut pieces = Pieces::new(self.rows, read_row);
        while pieces.text.len() < BLOCK_BYTES && self.next_object(&mut pieces.text)? {
            pieces.end_piece();
            self.rows += 1;
        }
        if pieces.text.is_empty() && self.open_lists > 0 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "its list is never closed"));
        }
        Ok(pieces.into_block())
    }
}
