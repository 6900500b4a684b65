//! Reading a JSON object into the cells of a row, without building a tree of values.

use std::fmt;
use std::io::Write;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::json_text::WrittenNumbers;
use super::row::{CellKind, Row};

/// Adds the object's members to the row, under `path` if that is not empty.
pub(super) fn read_object(row: &mut Row, path: &[u8], json: &[u8]) -> serde_json::Result<()> {
    read(row, path, json, |deserializer, flattener| deserializer.deserialize_map(flattener))
}

/// Adds any JSON value to the row, as if it were an object's member with this name.
#[cfg(feature = "parquet")]
pub(super) fn read_value(row: &mut Row, name: &[u8], json: &[u8]) -> serde_json::Result<()> {
    read(row, name, json, |deserializer, flattener| deserializer.deserialize_any(flattener))
}

type JsonReader<'a> = serde_json::Deserializer<serde_json::de::SliceRead<'a>>;

fn read(
    row: &mut Row,
    path: &[u8],
    json: &[u8],
    flatten: impl FnOnce(&mut JsonReader<'_>, &mut Flattener<'_>) -> serde_json::Result<()>,
) -> serde_json::Result<()> {
    let disguised = str::from_utf8(json).is_err().then(|| disguise_other_bytes(json));
    let mut flattener = Flattener {
        row,
        path: path.to_vec(),
        list: None,
        is_in_item: false,
        is_disguised: disguised.is_some(),
        numbers: WrittenNumbers(json),
        whole_numbers_passed: 0,
    };
    let mut deserializer = serde_json::Deserializer::from_slice(disguised.as_ref().map_or(json, String::as_bytes));
    flatten(&mut deserializer, &mut flattener)?;
    deserializer.end()
}

/// A byte that is not UTF-8 is replaced by this code point plus its value, near the end of Unicode's private use area.
const DISGUISE: u32 = 0x10_fe00;

/// Replaces the bytes that are not UTF-8 with stand-ins. serde_json reads only UTF-8, but such bytes must reach the
/// game unchanged, so that they are reported there.
fn disguise_other_bytes(json: &[u8]) -> String {
    let mut text = String::with_capacity(json.len());
    for chunk in json.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(DISGUISE + u32::from(byte))));
    }
    text
}

fn write_undisguised(out: &mut Vec<u8>, text: &str) {
    for c in text.chars() {
        match u32::from(c).checked_sub(DISGUISE).and_then(|byte| u8::try_from(byte).ok()) {
            Some(byte) => out.push(byte),
            None => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
}

/// A serde visitor that adds each nested value to the row as a cell, named by its dotted path.
struct Flattener<'a> {
    row: &'a mut Row,
    path: Vec<u8>,
    /// The list so far, if the value being read is one of its items.
    list: Option<OpenList>,
    /// Whether the value being read lies in an object within a list.
    is_in_item: bool,
    is_disguised: bool,
    /// The source text of the numbers after the last fraction. It is scanned only when the next fraction comes.
    numbers: WrittenNumbers<'a>,
    whole_numbers_passed: usize,
}

#[derive(Default)]
struct OpenList {
    text: Vec<u8>,
    items: usize,
    texts: usize,
    /// Whether an object or a list has been among the items.
    is_nested: bool,
}

impl Flattener<'_> {
    fn put<E>(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), E> {
        let kind = self.kind(if self.list.is_some() { CellKind::Item } else { CellKind::Plain });
        match &mut self.list {
            Some(OpenList { is_nested: true, .. }) => self.row.push_with(&self.path, kind, write),
            Some(list) => {
                write(&mut list.text);
                list.text.push(b' ');
                list.items += 1;
            }
            None => self.row.push_with(&self.path, kind, write),
        }
        Ok(())
    }

    fn kind(&self, outside_items: CellKind) -> CellKind {
        if self.is_in_item { CellKind::InItem } else { outside_items }
    }

    /// Starts an object or a list. Returns the enclosing list, if any, and `is_in_item`, for the caller to restore.
    fn open_nested(&mut self) -> (Option<OpenList>, bool) {
        let was_in_item = self.is_in_item;
        let Some(list) = self.list.take() else { return (None, was_in_item) };
        // The items before this one keep their places.
        for _ in 0..=list.items {
            self.row.push(&self.path, b"", self.kind(CellKind::Item));
        }
        self.is_in_item = true;
        (Some(OpenList { is_nested: true, ..OpenList::default() }), was_in_item)
    }

    fn put_shown<E>(&mut self, value: impl fmt::Display) -> Result<(), E> {
        // Writing to memory cannot fail.
        self.put(|out| _ = write!(out, "{value}"))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Flattener<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Flattener<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        // A null keeps its place in a list, and its column's name in a row.
        let word: &[u8] = if self.list.as_ref().is_some_and(|list| !list.is_nested) { b"null" } else { b"" };
        self.put(|out| out.extend_from_slice(word))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.put_shown(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.whole_numbers_passed += 1;
        self.put_shown(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.whole_numbers_passed += 1;
        self.put_shown(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        match self.numbers.nth(std::mem::take(&mut self.whole_numbers_passed)) {
            Some(written) if !written.iter().any(u8::is_ascii_alphabetic) => {
                self.put(|out| out.extend_from_slice(written.strip_suffix(b".0").unwrap_or(written)))
            }
            _ => self.put_shown(value),
        }
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        if let Some(list) = &mut self.list {
            list.texts += 1;
        }
        if self.is_disguised {
            return self.put(|out| write_undisguised(out, value));
        }
        self.put(|out| out.extend_from_slice(value.as_bytes()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (outer_list, was_in_item) = self.open_nested();
        self.list = Some(OpenList::default());
        while items.next_element_seed(&mut *self)?.is_some() {}
        if let Some(list) = self.list.take().filter(|list| !list.is_nested) {
            let kind = if list.texts == list.items { CellKind::List } else { CellKind::MixedList };
            self.row.push(&self.path, &list.text, self.kind(kind));
        }
        self.list = outer_list;
        self.is_in_item = was_in_item;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let (outer_list, was_in_item) = self.open_nested();
        let path_len = self.path.len();
        let cells_before = self.row.len();
        while members.next_key_seed(Key(&mut self.path))?.is_some() {
            members.next_value_seed(&mut *self)?;
            self.path.truncate(path_len);
        }
        // An empty object still shows that the table has this column.
        if self.row.len() == cells_before && path_len > 0 {
            self.row.push(&self.path, b"", self.kind(CellKind::Plain));
        }
        self.list = outer_list;
        self.is_in_item = was_in_item;
        Ok(())
    }
}

/// Adds a key to a path.
struct Key<'a>(&'a mut Vec<u8>);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<(), E> {
        // Every member's name repeats its path, so a long key could make a small input take a lot of memory.
        const MAX_KEY_BYTES: usize = 128;
        self.0.extend((!self.0.is_empty()).then_some(b'.'));
        self.0.extend(key.bytes().take(MAX_KEY_BYTES));
        Ok(())
    }
}
