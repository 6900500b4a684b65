//! The cells of columns as JSON, CSV or bare text.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use super::column::{Column, Items, Texts};
use super::csv_lines::CsvCells;
use crate::chess::notation::write_number;
use crate::finding::{is_unprintable, printable};
use crate::query::Shape;

/// Makes text safe for a spreadsheet. A `'` is put before anything that would be run as a formula, but not before a
/// number such as `-7`.
pub(crate) fn csv_cell(text: Cow<'_, str>) -> Cow<'_, str> {
    let text = if text.contains(is_unprintable) { printable(&text).into() } else { text };
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let start = text.trim_start();
    if start.starts_with(['=', '@']) || start.strip_prefix(['+', '-']).is_some_and(|rest| !is_number(rest)) {
        format!("'{text}").into()
    } else {
        text
    }
}

/// Turns the bytes from `start` onwards into one CSV cell, which is safe for a spreadsheet and quoted if need be.
pub(super) fn guard_csv_cell(out: &mut Vec<u8>, start: usize) {
    if let Cow::Owned(safe) = csv_cell(String::from_utf8_lossy(&out[start..])) {
        out.splice(start.., safe.into_bytes());
    }
    quote_csv_cell(out, start);
}

/// Like [`guard_csv_cell`], but for movetext. Line ends are kept, because they end `;` comments and `%` lines.
fn guard_csv_lines(out: &mut Vec<u8>, start: usize) {
    let text = String::from_utf8_lossy(&out[start..]);
    let lines = Vec::from_iter(text.split('\n').map(printable));
    out.splice(start.., lines.join("\n").into_bytes());
    quote_csv_cell(out, start);
}

fn quote_csv_cell(out: &mut Vec<u8>, start: usize) {
    if memchr::memchr3(b',', b'"', b'\n', &out[start..]).is_some() {
        let end = out.len();
        out.push(b'"');
        for index in start..end {
            out.extend((out[index] == b'"').then_some(b'"'));
            out.push(out[index]);
        }
        out.push(b'"');
        out.drain(start..end);
    }
}

/// Writes the cells of one column as JSON or CSV.
#[derive(Clone, Copy)]
pub(super) struct ColumnPrinter<'a> {
    column: &'a Column,
    /// Whether all the column's text can be written without quoting or escaping. This is checked once for all rows.
    is_plain: bool,
}

impl<'a> ColumnPrinter<'a> {
    pub fn new(column: &'a Column) -> Self {
        let is_special = |byte: u8| !matches!(byte, b' '..=b'~') | (byte == b'"') | (byte == b'\\') | (byte == b',');
        let bytes = if let Items::Texts(texts) = &column.items { &texts.bytes[..] } else { &[] };
        // Unlike `any`, a fold has no early exit, so the compiler can vectorise it.
        Self { column, is_plain: !bytes.iter().fold(false, |any, &byte| any | is_special(byte)) }
    }

    #[inline(always)]
    pub fn has_cell(self, row: usize) -> bool {
        self.column.has_cell(row)
    }

    #[inline(always)]
    pub fn write_json(self, out: &mut Vec<u8>, row: usize) {
        if self.column.lists.is_none() || !self.has_cell(row) {
            return if self.has_cell(row) { self.write_json_item(out, row) } else { out.extend_from_slice(b"null") };
        }
        out.push(b'[');
        let mut items = self.column.items_of(row);
        if let (Items::Texts(texts), true) = (&self.column.items, self.is_plain) {
            items.start += write_short_words(out, &texts.bytes, &texts.offsets[items.start..=items.end]);
        }
        for index in items {
            if self.column.is_present[index] {
                self.write_json_item(out, index)
            } else {
                out.extend_from_slice(b"null")
            }
            out.push(b',');
        }
        out.pop_if(|last| *last == b',');
        out.push(b']');
    }

    #[inline(always)]
    fn write_json_item(self, out: &mut Vec<u8>, index: usize) {
        // Writing to memory cannot fail.
        match &self.column.items {
            Items::Texts(texts) if self.column.shape == Shape::Json => copy(out, &texts.bytes, texts.range(index)),
            Items::Texts(texts) if self.is_plain => {
                out.push(b'"');
                copy(out, &texts.bytes, texts.range(index));
                out.push(b'"');
            }
            Items::Texts(texts) => {
                _ = serde_json::to_writer(out, &String::from_utf8_lossy(&texts.bytes[texts.range(index)]))
            }
            Items::Decimals(items) if !is_whole(items[index]) => _ = serde_json::to_writer(out, &items[index]),
            _ => self.write_bare_item(out, index),
        }
    }

    #[inline(always)]
    fn write_bare_item(self, out: &mut Vec<u8>, index: usize) {
        match &self.column.items {
            Items::Texts(texts) => copy(out, &texts.bytes, texts.range(index)),
            Items::Bools(items) => copy(out, b"falsetrue            ", if items[index] { 5..9 } else { 0..5 }),
            Items::Integers(items) => write_integer(out, items[index]),
            Items::Unsigned(items) => out.extend_from_slice(itoa::Buffer::new().format(items[index]).as_bytes()),
            Items::Decimals(items) if is_whole(items[index]) => write_integer(out, items[index] as i64),
            Items::Decimals(items) => _ = write!(out, "{}", items[index]),
        }
    }

    /// Writes a cell without quotes, on one line. A list of moves is separated by spaces, and any other list is JSON.
    pub fn write_bare(self, out: &mut Vec<u8>, row: usize, holds_moves: bool) {
        let start = out.len();
        match self.column.lists {
            None => self.write_bare_item(out, row),
            Some(_) if holds_moves => self.write_moves(out, row),
            Some(_) => self.write_json(out, row),
        }
        if !self.is_plain {
            let safe = printable(&String::from_utf8_lossy(&out[start..]));
            out.splice(start.., safe.into_bytes());
        }
    }

    #[inline(always)]
    fn write_moves(self, out: &mut Vec<u8>, row: usize) {
        let start = out.len();
        for index in self.column.items_of(row) {
            self.write_bare_item(out, index);
            out.push(b' ');
        }
        out.truncate(start.max(out.len().saturating_sub(1)));
    }

    /// The column's cells as they are written in CSV.
    pub fn csv_cells(self, holds_moves: bool) -> CsvCells<'a> {
        let is_present = &self.column.is_present;
        let short = match &self.column.items {
            _ if self.column.lists.is_some() => None,
            _ if !is_present.contains(&true) => Some(CsvCells::Empty),
            Items::Bools(items) => Some(CsvCells::of_truths(items, is_present)),
            Items::Integers(items) => CsvCells::of_integers(items, is_present),
            _ => None,
        };
        short.unwrap_or_else(|| CsvCells::of_texts(self.csv_texts(holds_moves)))
    }

    /// Most text needs no change in CSV, and is borrowed.
    fn csv_texts(self, holds_moves: bool) -> Cow<'a, Texts> {
        let rows = self.column.rows();
        if let (Items::Texts(texts), None, true) = (&self.column.items, &self.column.lists, self.is_plain)
            && !texts.offsets.iter().fold(false, |any, &start| any | may_start_formula(texts.bytes.get(start)))
        {
            return Cow::Borrowed(texts);
        }
        let mut cells = Texts { bytes: Vec::with_capacity(8 * rows + 16), offsets: vec![0; rows + 1] };
        if self.column.lists.is_some() || self.column.is_present.contains(&true) {
            for row in 0..rows {
                self.write_csv(&mut cells.bytes, row, holds_moves);
                cells.offsets[row + 1] = cells.bytes.len();
            }
        }
        cells.bytes.extend_from_slice(&[0; 16]);
        Cow::Owned(cells)
    }

    /// Writes one cell. A list of moves is separated by spaces, and any other list is written as JSON.
    #[inline(always)]
    pub fn write_csv(self, out: &mut Vec<u8>, row: usize, holds_moves: bool) {
        let start = out.len();
        match self.column.lists {
            _ if !self.has_cell(row) => return,
            None if holds_moves => {
                self.write_bare_item(out, row);
                return guard_csv_lines(out, start);
            }
            None => self.write_bare_item(out, row),
            Some(_) if holds_moves => self.write_moves(out, row),
            Some(_) => {
                self.write_json(out, row);
                return guard_csv_cell(out, start);
            }
        }
        if matches!(self.column.items, Items::Texts(_)) && (!self.is_plain || may_start_formula(out.get(start))) {
            guard_csv_cell(out, start);
        }
    }
}

fn may_start_formula(first: Option<&u8>) -> bool {
    matches!(first, Some(b'=' | b'@' | b'+' | b'-' | b' '))
}

/// A fast path for lists of short strings that need no escaping, such as moves. Writes each in quotes with a comma
/// after it, stops at the first that it cannot copy as eight bytes, and returns how many it wrote.
#[inline(never)]
fn write_short_words(out: &mut Vec<u8>, bytes: &[u8], offsets: &[usize]) -> usize {
    let mut end = out.len();
    let mut count = 0;
    out.resize(end + 11 * offsets.len(), 0);
    let room = &mut out[..];
    for pair in offsets.windows(2) {
        let (Some(word), len @ 1..=8) = (bytes[pair[0]..].first_chunk::<8>(), pair[1] - pair[0]) else { break };
        let place = &mut room[end..end + 11];
        place[0] = b'"';
        place[1..9].copy_from_slice(word);
        place[1 + len..3 + len].copy_from_slice(b"\",");
        end += len + 3;
        count += 1;
    }
    out.truncate(end);
    count
}

fn is_whole(number: f64) -> bool {
    number as i64 as f64 == number && number.abs() < 1e15
}

#[inline(always)]
fn write_integer(out: &mut Vec<u8>, number: i64) {
    match number {
        0..1000 => write_number(out, number as u32),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Appends `bytes[range]`. Most texts are short, and copying 16 bytes and then truncating avoids a call to `memcpy`.
#[inline(always)]
fn copy(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) {
    match bytes[range.start..].first_chunk::<16>() {
        Some(chunk) if range.len() <= chunk.len() => {
            out.extend_from_slice(chunk);
            out.truncate(out.len() - chunk.len() + range.len());
        }
        _ => out.extend_from_slice(&bytes[range]),
    }
}
