//! The tags of one row, as text that no value can break out of.

use crate::finding::Span;
use crate::pgn::{GameResult, write_tag};

/// Past so many, no more are compared, which keeps the work linear.
const MOST_TAGS: usize = 256;

/// A row's tags. Of two with one name, the first stands.
#[derive(Default)]
pub(super) struct TagWriter {
    pub text: Vec<u8>,
    /// Those that are taken, within `taken`.
    names: Vec<Span>,
    taken: Vec<u8>,
    pub result: Option<GameResult>,
}

impl TagWriter {
    /// For a row whose moves may come with tags of their own.
    pub fn restart(&mut self, pgn: &[u8]) {
        self.text.clear();
        self.names.clear();
        self.taken.clear();
        self.result = None;
        for bracket in memchr::memchr_iter(b'[', if pgn.starts_with(b"[") { pgn } else { b"" }).take(MOST_TAGS) {
            let mut words = pgn[bracket + 1..pgn.len().min(bracket + 64)].splitn(2, |&byte| byte == b' ');
            if let (Some(name), Some([b'"', ..])) = (words.next(), words.next()) {
                self.take(name);
            }
        }
    }

    /// Whether the name was free.
    fn take(&mut self, name: &[u8]) -> bool {
        let is_free = !self.names.iter().take(MOST_TAGS).any(|own| own.of(&self.taken).eq_ignore_ascii_case(name));
        self.names.push(Span::new(self.taken.len(), self.taken.len() + name.len()));
        self.taken.extend_from_slice(name);
        is_free
    }

    pub fn add(&mut self, name: &[u8], value: &[u8]) {
        let value = value.trim_ascii();
        if value.is_empty() || !self.take(name) {
            return;
        }
        if name == b"Result" {
            self.result = GameResult::from_tag(value);
        }
        let start = self.text.len();
        write_tag(&mut self.text, name, value);
        self.text[start..].iter_mut().for_each(|byte| *byte = if byte.is_ascii_control() { b' ' } else { *byte });
        self.text.push(b'\n');
    }
}
