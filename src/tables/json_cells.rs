//! A JSON object as the cells of a row, with no tree built on the way.

use std::fmt;
use std::io::Write;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::row::{CellKind, Row};

/// Adds the object's members to the row, under `path` if that is not empty.
pub(super) fn read(row: &mut Row, path: &[u8], json: &[u8]) -> serde_json::Result<()> {
    let disguised = str::from_utf8(json).is_err().then(|| disguise_other_bytes(json));
    let mut flattener = Flattener {
        row,
        path: path.to_vec(),
        depth: usize::from(!path.is_empty()),
        list: None,
        is_disguised: disguised.is_some(),
    };
    let mut deserializer = serde_json::Deserializer::from_slice(disguised.as_ref().map_or(json, String::as_bytes));
    deserializer.deserialize_map(&mut flattener)?;
    deserializer.end()
}

/// The last characters of Unicode's private use planes, which stand in for bytes that are not UTF-8.
const DISGUISE: u32 = 0x10_fe00;

/// serde_json reads only UTF-8, and other bytes must reach the game as they are, to be named there.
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

struct Flattener<'a> {
    row: &'a mut Row,
    path: Vec<u8>,
    /// How many objects are open.
    depth: usize,
    /// The items so far, if the value being read is one of a list.
    list: Option<Vec<u8>>,
    is_disguised: bool,
}

impl Flattener<'_> {
    fn put<E>(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), E> {
        match &mut self.list {
            Some(items) => {
                write(items);
                items.push(b' ');
            }
            None => {
                self.row.push_with(&self.path, if self.depth > 1 { CellKind::Nested } else { CellKind::Plain }, write)
            }
        }
        Ok(())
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
        self.put(|_| {})
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.put_shown(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.put_shown(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.put_shown(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.put_shown(value)
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        if self.is_disguised {
            return self.put(|out| write_undisguised(out, value));
        }
        self.put(|out| out.extend_from_slice(value.as_bytes()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (outer, mut count) = (self.list.replace(Vec::new()), 0);
        while items.next_element_seed(&mut *self)?.is_some() {
            count += 1;
        }
        let text = std::mem::replace(&mut self.list, outer).unwrap_or_default();
        // A list of objects or of lists has given cells of its own.
        if self.list.is_none() && (count == 0 || !text.is_empty()) {
            self.row.push(&self.path, &text, CellKind::List);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let (outer, path_len) = (self.list.take(), self.path.len());
        self.depth += 1;
        while members.next_key_seed(Key(&mut self.path))?.is_some() {
            members.next_value_seed(&mut *self)?;
            self.path.truncate(path_len);
        }
        (self.list, self.depth) = (outer, self.depth - 1);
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
        // Each member repeats its path, so a long one would make much of little.
        const LONGEST_KEY: usize = 128;
        self.0.extend((!self.0.is_empty()).then_some(b'.'));
        self.0.extend(key.bytes().take(LONGEST_KEY));
        Ok(())
    }
}
