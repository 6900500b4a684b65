//! What a Variant tag names.

use crate::chess::rules::Rules;
use crate::pgn::syntax::{Header, KnownTag};

/// The spellings of standard chess and of Chess960, without their punctuation and in lower case.
const STANDARD: [&str; 11] = [
    "standard",
    "normal",
    "regular",
    "thematic",
    "chess",
    "classical",
    "orthodox",
    "fromposition",
    "standardchess",
    "oddschess",
    "odds",
];
const CHESS960: [&str; 9] =
    ["chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "frc", "dfrc", "freestyle", "wildfr"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariantTag {
    /// The tag is absent, blank or `?`.
    Silent,
    Standard,
    Chess960,
    Variant(Rules),
    Unsupported,
}

impl VariantTag {
    #[inline]
    pub fn of(text: &[u8], header: &Header) -> Self {
        header.get(KnownTag::Variant).map_or(Self::Silent, |tag| Self::named(tag.value.of(text)))
    }

    #[inline]
    pub fn named(name: &[u8]) -> Self {
        if name == b"Standard" { Self::Standard } else { Self::spelt(name) }
    }

    fn spelt(name: &[u8]) -> Self {
        // No name is nearly this long.
        let mut room = [0; 32];
        let letters = name.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let len = room.iter_mut().zip(letters).map(|(place, letter)| *place = letter.to_ascii_lowercase()).count();
        let letters = &room[..len];
        let is_among = |names: &[&str]| names.iter().any(|known| known.as_bytes() == letters);
        // A variant's name may end in either word, as in "Atomic chess" and "Crazyhouse960".
        let stem = letters.strip_suffix(b"960").unwrap_or(letters);
        match Rules::of_variant_spelt(stem.strip_suffix(b"chess").unwrap_or(stem)) {
            _ if letters.is_empty() => Self::Silent,
            _ if is_among(&STANDARD) => Self::Standard,
            _ if is_among(&CHESS960) => Self::Chess960,
            Some(rules) => Self::Variant(rules),
            None => Self::Unsupported,
        }
    }

    /// The rules that the tag names, or `usual` if it is silent. An unsupported variant has none.
    #[inline]
    pub fn rules(self, usual: Rules) -> Option<Rules> {
        match self {
            Self::Silent => Some(usual),
            Self::Standard | Self::Chess960 => Some(Rules::Chess),
            Self::Variant(rules) => Some(rules),
            Self::Unsupported => None,
        }
    }
}

pub(crate) fn names_its_variant(text: &[u8], header: &Header) -> bool {
    VariantTag::of(text, header) != VariantTag::Silent
}
