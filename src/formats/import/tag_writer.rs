//! Collecting the tags of one row, and writing them so that no value can break out of its tag.

use std::borrow::Cow;

use crate::chess::notation::Language;
use crate::finding::{Edit, Span, apply_edits};
use crate::pgn::syntax::{Cursor, GameResult, Header, means_unknown, write_tag};

/// A new tag is compared with at most this many earlier ones, which keeps the work linear.
const MAX_TAGS_COMPARED: usize = 256;

/// A row's tags. If a tag is given two values, the first wins, unless it only says that the value is unknown.
#[derive(Default)]
pub(super) struct TagWriter {
    entries: Vec<Entry>,
    /// The names and values of the entries.
    store: Vec<u8>,
    /// The edits that delete those tags of the row's PGN which a column has replaced.
    replaced: Vec<Edit>,
    header: Header,
}

struct Entry {
    name: Span,
    value: Span,
    /// Where the tag stands in the row's PGN, if it comes from there.
    in_pgn: Option<Span>,
}

/// The row has this tag already, with another value.
pub(super) struct Conflict;

impl TagWriter {
    /// Starts a row whose moves may come with tags of their own.
    pub fn restart(&mut self, pgn: &[u8]) {
        self.entries.clear();
        self.store.clear();
        self.replaced.clear();
        if !pgn.starts_with(b"[") {
            return;
        }
        let mut header = std::mem::take(&mut self.header);
        header.clear();
        header.read(&mut Cursor::new(pgn, 0), &Language::ENGLISH);
        for tag in header.effective() {
            self.push(tag.name.of(pgn), tag.unescaped(pgn).trim_ascii(), Some(tag.span));
        }
        self.header = header;
    }

    fn keep(&mut self, text: &[u8]) -> Span {
        self.store.extend_from_slice(text);
        Span::new(self.store.len() - text.len(), self.store.len())
    }

    fn push(&mut self, name: &[u8], value: &[u8], in_pgn: Option<Span>) {
        let entry = Entry { name: self.keep(name), value: self.keep(value), in_pgn };
        self.entries.push(entry);
    }

    fn position(&self, name: &str) -> Option<usize> {
        let is_named = |entry: &Entry| entry.name.of(&self.store).eq_ignore_ascii_case(name.as_bytes());
        self.entries.iter().take(MAX_TAGS_COMPARED).position(is_named)
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        Some(self.entries[self.position(name)?].value.of(&self.store))
    }

    pub fn result(&self) -> Option<GameResult> {
        GameResult::from_tag(self.get("Result")?)
    }

    /// Adds a tag, unless its value is blank.
    pub fn add(&mut self, name: &str, value: &[u8]) -> Result<(), Conflict> {
        let value = value.trim_ascii();
        let is_unknown = |value: &[u8]| value == b"*" || means_unknown(value);
        let is_same_result = |earlier| {
            name == "Result"
                && GameResult::from_tag(earlier).is_some_and(|result| Some(result) == GameResult::from_tag(value))
        };
        match self.get(name) {
            _ if value.is_empty() => {}
            None => self.push(name.as_bytes(), value, None),
            Some(earlier) if earlier.eq_ignore_ascii_case(value) || is_unknown(value) || is_same_result(earlier) => {}
            Some(earlier) if is_unknown(earlier) => self.replace(name, value),
            Some(_) => return Err(Conflict),
        }
        Ok(())
    }

    /// Sets a tag's value, whether or not it already has one.
    pub fn replace(&mut self, name: &str, value: &[u8]) {
        let Some(index) = self.position(name) else { return self.push(name.as_bytes(), value, None) };
        self.replaced.extend(self.entries[index].in_pgn.take().map(Edit::delete));
        self.entries[index].value = self.keep(value);
    }

    /// Whether there is a tag that the row's PGN does not hold.
    pub fn has_new_tags(&self) -> bool {
        self.entries.iter().any(|entry| entry.in_pgn.is_none())
    }

    /// Writes the tags that the row's PGN does not hold, each on a line.
    pub fn write_new_tags(&self, out: &mut Vec<u8>) {
        for entry in self.entries.iter().filter(|entry| entry.in_pgn.is_none()) {
            let start = out.len();
            write_tag(out, entry.name.of(&self.store), entry.value.of(&self.store));
            for byte in &mut out[start..] {
                *byte = if byte.is_ascii_control() { b' ' } else { *byte };
            }
            out.push(b'\n');
        }
    }

    /// The row's PGN without the tags that have been replaced, and without the lines that they stood on.
    pub fn without_replaced<'a>(&mut self, pgn: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        if self.replaced.is_empty() {
            return pgn;
        }
        for edit in &mut self.replaced {
            let line_end = [&b"\r\n"[..], b"\n"].into_iter().find(|end| pgn[edit.span.end..].starts_with(end));
            edit.span.end += line_end.map_or(0, <[u8]>::len);
        }
        self.replaced.sort_by_key(|edit| edit.span.start);
        apply_edits(&pgn, Span::new(0, pgn.len()), &self.replaced).trim_ascii().to_vec().into()
    }
}
