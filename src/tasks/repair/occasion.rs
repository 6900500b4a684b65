//! When and where a game was played, in a few bytes.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;

use super::address::address_of;
use super::tag_parts::parts_of;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{DateReading, KnownTag, read_date};

/// Short hashes of a game's address, its full date, the first two parts of its round, and its start time. Each is 0
/// where it is unknown. Two copies of a game never have different hashes for something that both know.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Occasion([u16; 5]);

/// A hash of all the parts, in any letter case, or 0 if one of them is unknown.
fn short_hash<'a>(parts: impl IntoIterator<Item = Option<&'a [u8]>>) -> u16 {
    let mut hasher = FixedState::default().build_hasher();
    for part in parts {
        let Some(part) = part else { return 0 };
        part.iter().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
        hasher.write_u8(0);
    }
    hasher.finish() as u16 | 1
}

impl Occasion {
    pub fn of(game: &GameView<'_>) -> Self {
        let tag = |known| game.tag(known).unwrap_or_default();
        let day = match read_date(&tag(KnownTag::Date)) {
            DateReading::Standard(date) | DateReading::Loose(date) => {
                date.parts().map(|part| part.map(u16::to_le_bytes))
            }
            _ => [None; 3],
        };
        let round = tag(KnownTag::Round);
        let round_part = |index| short_hash([parts_of(&round, b'.').nth(index).flatten()]);
        let time = tag(KnownTag::UtcTime);
        let has_seconds = parts_of(&time, b':').count() == 3;
        Self([
            short_hash([address_of(game).as_deref()]),
            short_hash(day.iter().map(|part| part.as_ref().map(|bytes| &bytes[..]))),
            round_part(0),
            round_part(1),
            if has_seconds { short_hash(parts_of(&time, b':')) } else { 0 },
        ])
    }

    /// Forgets whatever the other occasion does not know.
    pub fn limited_to(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| if other.0[index] == 0 { 0 } else { self.0[index] }))
    }

    pub fn contradicts(self, other: Self) -> bool {
        self.limited_to(other) != other.limited_to(self)
    }
}
