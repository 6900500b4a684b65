//! A game's tags, owned.

use std::borrow::Cow;
use std::fmt;

use crate::pgn::syntax::{Header, KnownTag, TimingTags};

/// The tags of a game, in the order of its text. If a name is repeated, only its last tag is kept.
///
/// Bytes that are not UTF-8 show as U+FFFD, and are written back as they were.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Tags {
    /// All the names and values, joined without separators.
    text: String,
    /// The offsets in `text` at which each tag's name and value end.
    ends: Vec<[usize; 2]>,
    /// The original bytes of each value that is not UTF-8, with the index of its tag.
    originals: Vec<(usize, Vec<u8>)>,
}

impl Tags {
    pub(super) fn of(header: &Header, text: &[u8]) -> Self {
        let len = header.tags.iter().map(|tag| tag.name.len() + tag.value.len()).sum();
        let mut bytes = Vec::with_capacity(len);
        let mut ends = Vec::with_capacity(header.tags.len());
        for tag in header.effective() {
            bytes.extend_from_slice(tag.name_in(text));
            let name_end = bytes.len();
            bytes.extend_from_slice(&tag.unescaped(text));
            ends.push([name_end, bytes.len()]);
        }
        // Names are ASCII, so if the whole is UTF-8, so is each part.
        match String::from_utf8(bytes) {
            Ok(text) => Self { text, ends, originals: Vec::new() },
            Err(_) => {
                let mut tags = Self::default();
                header.effective().for_each(|tag| tags.push(tag.name_in(text), &tag.unescaped(text)));
                tags
            }
        }
    }

    fn push(&mut self, name: &[u8], value: &[u8]) {
        self.text += &String::from_utf8_lossy(name);
        let name_end = self.text.len();
        self.text += &String::from_utf8_lossy(value);
        self.originals.extend(str::from_utf8(value).is_err().then(|| (self.ends.len(), value.to_vec())));
        self.ends.push([name_end, self.text.len()]);
    }

    /// The value of a tag, named in any letter case.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Like [`Self::get`], but gives the bytes that were read, which need not be UTF-8.
    pub fn get_bytes(&self, name: &str) -> Option<&[u8]> {
        self.as_read().find(|(own, _)| own.eq_ignore_ascii_case(name.as_bytes())).map(|(_, value)| value)
    }

    /// Names and values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut start = 0;
        self.ends.iter().map(move |&[name_end, end]| {
            (&self.text[std::mem::replace(&mut start, end)..name_end], &self.text[name_end..end])
        })
    }

    /// Names and values, with the bytes that they were read from.
    pub(super) fn as_read(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.iter().enumerate().map(|(index, (name, value))| {
            let original = self.originals.binary_search_by_key(&index, |original| original.0);
            (name.as_bytes(), original.map_or(value.as_bytes(), |found| &self.originals[found].1))
        })
    }

    /// Sets a tag's value, or with `None` removes the tag. An existing tag keeps its place, and a new one goes last.
    pub(super) fn set(&mut self, name: &str, mut value: Option<&str>) {
        let mut tags = Self::default();
        for (own, old) in self.as_read() {
            if !own.eq_ignore_ascii_case(name.as_bytes()) {
                tags.push(own, old);
            } else if let Some(value) = value.take() {
                tags.push(own, value.as_bytes());
            }
        }
        value.inspect(|value| tags.push(name.as_bytes(), value.as_bytes()));
        *self = tags;
    }
}

impl TimingTags for Tags {
    fn known_tag(&self, known: KnownTag) -> Option<Cow<'_, [u8]>> {
        self.get_bytes(known.name()).map(|value| value.trim_ascii().into())
    }

    fn has_tag_starting(&self, prefix: &str) -> bool {
        self.iter().any(|(name, _)| name.starts_with(prefix))
    }
}

impl fmt::Debug for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
