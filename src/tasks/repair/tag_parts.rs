//! Tags whose values have parts, such as dates and rounds, compared part by part.

use crate::pgn::syntax::{DateReading, read_date};

/// A tag's value split into parts, as a date or a round is. A part may be unknown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct TagParts(pub Vec<Option<Vec<u8>>>);

/// The parts of a value without their leading zeros, or `None` for each that is unknown.
pub(super) fn parts_of(text: &[u8], separator: u8) -> impl Iterator<Item = Option<&[u8]>> {
    text.split(move |&byte| byte == separator).map(|part| {
        let part = part.trim_ascii();
        let zeros = part.iter().take_while(|&&byte| byte == b'0').count();
        (!part.iter().all(|byte| b"?-".contains(byte))).then(|| &part[zeros..])
    })
}

impl TagParts {
    pub fn split(text: &[u8], separator: u8) -> Self {
        Self(parts_of(text, separator).map(|part| part.map(<[u8]>::to_ascii_lowercase)).collect())
    }

    /// Splits a date. A date that is ambiguous or unreadable is compared as it is written.
    pub fn date(text: &[u8]) -> Self {
        match read_date(text) {
            DateReading::Standard(date) | DateReading::Loose(date) => Self::split(date.to_string().as_bytes(), b'.'),
            _ => Self(vec![Some(text.to_vec())]),
        }
    }

    /// Whether the value has exactly this many parts, all of them known.
    pub fn is_complete(&self, parts: usize) -> bool {
        self.0.len() == parts && self.0.iter().all(Option::is_some)
    }

    pub fn contradicts(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|parts| matches!(parts, (Some(own), Some(other)) if own != other))
    }
}
