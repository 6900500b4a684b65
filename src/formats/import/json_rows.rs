//! Splitting JSON into rows: the lines of JSON Lines, or the objects of a document.

use std::io::{self, BufRead};

use super::columns::Columns;
use super::doubts::{TableDoubts, Trouble};
use super::json_cells;
use super::json_text::Quotes;
use super::row::{BLOCK_BYTES, Block, CellKind, MAX_ROW_BYTES, Row, Rows};
use super::text_block::TextBlock;
use crate::pgn::syntax::KnownTag;

pub(super) fn read_row(row: &mut Row, json: &[u8]) -> bool {
    if json.trim_ascii().is_empty() {
        return false;
    }
    if let Err(error) = json_cells::read_object(row, b"", json) {
        let cause = error.to_string();
        row.refuse(
            format!("this row is no JSON object: {}", cause.split(" at line ").next().unwrap_or_default()),
            json,
        );
    }
    true
}

/// Whether the text is a document rather than JSON Lines: its rows are in a list, or each spans several lines.
pub(super) fn is_document(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    start.starts_with(b"[") || first_line.trim_ascii() == b"{"
}

/// An object that is not a game itself, but holds a list of games.
pub(super) struct Wrapper {
    /// The path of the list of games.
    path: Vec<u8>,
    columns: Columns,
    /// The keys beside the list that are named like tags, such as `event`.
    unread_keys: Vec<String>,
}

impl Wrapper {
    /// Finds out whether the first object of a text is a wrapper. `start` is the beginning of that text.
    pub fn find(start: &[u8], columns: &Columns) -> Option<Self> {
        let mut first = Row::default();
        // The object may be cut off at the end of `start`. The part that can be read is enough.
        let _ = json_cells::read_object(&mut first, b"", start);
        let mut list = None;
        let mut games = None;
        for cell in first.cells() {
            match (cell.kind, list) {
                (CellKind::Item, _) if !columns.holds_moves(cell.name) => list = Some(cell.name),
                (CellKind::InItem, Some(path)) => {
                    let key = cell.name.get(path.len() + 1..).unwrap_or_default();
                    games = games.or(is_key_of_game(key, columns).then_some(path));
                }
                _ if columns.holds_moves(cell.name) && cell.kind != CellKind::InItem => return None,
                _ => {}
            }
        }
        // chess.com's list has this name, and may be empty or start with a game that has no moves.
        let is_position = first.cells().any(|cell| cell.kind == CellKind::Plain && columns.makes_a_record(cell.name));
        let has_games = first.cells().any(|cell| cell.kind == CellKind::InItem && cell.name.starts_with(b"games."));
        if is_position && !has_games {
            return None;
        }
        let path = games.or(first.cells().map(|cell| cell.name).find(|&name| name == b"games"))?;
        let values = first.cells().filter(|cell| cell.kind == CellKind::Plain && !cell.value.is_empty());
        let keys = values.map(|cell| String::from_utf8_lossy(cell.name).into_owned());
        let unread_keys = keys.filter(|key| KnownTag::from_column_name(key).is_some()).collect();
        Some(Self { path: path.to_vec(), columns: columns.clone(), unread_keys })
    }

    /// Whether an object in the list under `key` is a game. The wrapper's other lists may hold games too, or other
    /// things such as players.
    fn is_game(&self, key: &[u8], object: &[u8]) -> bool {
        if self.path.ends_with(key) {
            return true;
        }
        let mut row = Row::default();
        let is_damaged = json_cells::read_object(&mut row, b"", object).is_err();
        is_damaged || row.cells().any(|cell| is_key_of_game(cell.name, &self.columns))
    }
}

/// Whether an object with this key, in one of a wrapper's lists, is a row.
fn is_key_of_game(key: &[u8], columns: &Columns) -> bool {
    columns.makes_a_record(key) || columns.takes_results() && key.eq_ignore_ascii_case(b"white")
}

pub(super) struct DocumentRows<R> {
    text: R,
    wrapper: Option<Wrapper>,
    rows: u64,
    /// How many lists of rows are open.
    open_lists: usize,
    /// The key of the wrapper's list that is being read.
    key: Vec<u8>,
}

impl<R: BufRead> DocumentRows<R> {
    pub fn new(text: R, wrapper: Option<Wrapper>) -> Self {
        Self { text, wrapper, rows: 0, open_lists: 0, key: Vec::new() }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.text.fill_buf()?.first().copied())
    }

    /// Moves to the next row. Returns false at the end of the text.
    fn find_row(&mut self) -> io::Result<bool> {
        const MAX_KEY_BYTES: usize = 128;
        let mut quotes = Quotes::default();
        while let Some(byte) = self.peek()? {
            let is_in_wrapper = self.wrapper.is_some() && self.open_lists == 0;
            let is_in_other_list = self.wrapper.as_ref().is_some_and(|wrapper| !wrapper.path.ends_with(&self.key));
            let was_in_string = quotes.is_open;
            let is_in_string = (is_in_wrapper || is_in_other_list) && quotes.take(byte);
            match byte {
                b'"' if is_in_wrapper && !was_in_string => self.key.clear(),
                _ if is_in_string => {
                    let is_part_of_key = is_in_wrapper && quotes.is_open && self.key.len() < MAX_KEY_BYTES;
                    self.key.extend(is_part_of_key.then_some(byte));
                }
                b'[' => self.open_lists += 1,
                b']' => self.open_lists = self.open_lists.saturating_sub(1),
                _ if is_in_wrapper || is_in_other_list && byte != b'{' => {}
                _ if byte.is_ascii_whitespace() || b",}".contains(&byte) => {}
                _ => return Ok(true),
            }
            self.text.consume(1);
        }
        Ok(false)
    }

    /// Appends the next object, with any stray text before it. An object that is too long is cut off one byte past the
    /// limit, so that the caller can tell.
    fn read_object(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        let start = out.len();
        let mut depth = 0_usize;
        let mut quotes = Quotes::default();
        let mut is_whole = false;
        while !is_whole {
            let buffer = self.text.fill_buf()?;
            let mut used = 0;
            is_whole = buffer.is_empty();
            while !is_whole && used < buffer.len() {
                if quotes.is_open && !quotes.is_escaped {
                    let rest = &buffer[used..buffer.len() - 1];
                    used += memchr::memchr2(b'"', b'\\', rest).unwrap_or(rest.len());
                }
                match buffer[used] {
                    byte if quotes.take(byte) => {}
                    b'{' => depth += 1,
                    b'}' => {
                        depth = depth.saturating_sub(1);
                        is_whole = depth == 0;
                    }
                    _ => {}
                }
                used += 1;
            }
            out.extend_from_slice(&buffer[..used]);
            out.truncate(start + MAX_ROW_BYTES + 1);
            self.text.consume(used);
        }
        Ok(())
    }
}

impl<R: BufRead> Rows for DocumentRows<R> {
    fn doubts(&self) -> TableDoubts {
        let mut doubts = TableDoubts::default();
        for key in self.wrapper.iter().flat_map(|wrapper| &wrapper.unread_keys) {
            doubts.add_for_table(Trouble::OutsideRows, key);
        }
        doubts
    }

    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        let mut block = TextBlock::new(self.rows, read_row);
        while block.text.len() < BLOCK_BYTES && self.find_row()? {
            let start = block.text.len();
            self.read_object(&mut block.text)?;
            if self.wrapper.as_ref().is_some_and(|wrapper| !wrapper.is_game(&self.key, &block.text[start..])) {
                block.text.truncate(start);
                continue;
            }
            block.end_row();
            self.rows += 1;
        }
        if block.text.is_empty() && self.open_lists > 0 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "its list is never closed"));
        }
        Ok(block.into_block())
    }
}
