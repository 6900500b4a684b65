//! A JSON object as the cells of a row, with no tree built on the way.

use std::fmt;
use std::io::Write;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::row::{CellKind, Row};

/// Adds the object's members to the row, under `path` if that is not empty.
pub(super) fn read(row: &mut Row, path: &[u8], json: &[u8]) -> serde_json::Result<()> {
    let mut flattener = Flattener { row, path: path.to_vec(), depth: usize::from(!path.is_empty()), list: None };
    let mut deserializer = serde_json::Deserializer::from_slice(json);
    deserializer.deserialize_map(&mut flattener)?;
    deserializer.end()
}

struct Flattener<'a> {
    row: &'a mut Row,
    path: Vec<u8>,
    /// How many objects are open.
    depth: usize,
    /// The items so far, if the value being read is one of a list.
    list: Option<Vec<u8>>,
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
