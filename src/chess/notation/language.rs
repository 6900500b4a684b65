//! The letters for the pieces in different languages.

use super::{NO_MATCH, Parsed, spelling};
use crate::chess::rules::Role;

/// A set of letters for the pieces, such as German's `S`, `L`, `T`, `D` and `K`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Language {
    pub(crate) code: &'static str,
    pub(crate) name: &'static str,
    /// Knight, bishop, rook, queen, king.
    letters: [&'static str; 5],
}

const fn language(code: &'static str, name: &'static str, letters: [&'static str; 5]) -> Language {
    Language { code, name, letters }
}

/// A figurine names only the kind of piece. Its colour is ignored.
const FIGURINES: [(&str, Role); 12] = [
    ("♙", Role::Pawn),
    ("♘", Role::Knight),
    ("♗", Role::Bishop),
    ("♖", Role::Rook),
    ("♕", Role::Queen),
    ("♔", Role::King),
    ("♟", Role::Pawn),
    ("♞", Role::Knight),
    ("♝", Role::Bishop),
    ("♜", Role::Rook),
    ("♛", Role::Queen),
    ("♚", Role::King),
];

/// Russian texts mix in Latin letters that look like the Cyrillic ones. The king's two-letter spellings must be tried
/// before the knight's single letter, which starts them.
const RUSSIAN_LOOKALIKES: [(&str, Role); 6] = [
    ("Кр", Role::King),
    ("Кp", Role::King),
    ("Kр", Role::King),
    ("Kp", Role::King),
    ("K", Role::Knight),
    ("C", Role::Bishop),
];

impl Language {
    /// The letters of the PGN standard.
    pub const ENGLISH: Self = language("en", "English", ["N", "B", "R", "Q", "K"]);
    const RUSSIAN: Self = language("ru", "Russian", ["К", "С", "Л", "Ф", "Кр"]);

    pub(crate) const ALL: &[Self] = &[
        Self::ENGLISH,
        language("de", "German", ["S", "L", "T", "D", "K"]),
        language("fr", "French", ["C", "F", "T", "D", "R"]),
        language("es", "Spanish", ["C", "A", "T", "D", "R"]),
        language("it", "Italian", ["C", "A", "T", "D", "R"]),
        language("nl", "Dutch", ["P", "L", "T", "D", "K"]),
        language("pt", "Portuguese", ["C", "B", "T", "D", "R"]),
        language("pl", "Polish", ["S", "G", "W", "H", "K"]),
        language("cs", "Czech", ["J", "S", "V", "D", "K"]),
        Self::RUSSIAN,
        language("sv", "Swedish", ["S", "L", "T", "D", "K"]),
        language("da", "Danish", ["S", "L", "T", "D", "K"]),
        language("no", "Norwegian", ["S", "L", "T", "D", "K"]),
        language("hu", "Hungarian", ["H", "F", "B", "V", "K"]),
        language("figurine", "figurine", ["♘", "♗", "♖", "♕", "♔"]),
    ];

    /// Finds a language by its code: `en`, `de`, `fr`, `es`, `it`, `nl`, `pt`, `pl`, `cs`, `ru`, `sv`, `da`, `no`, `hu`
    /// or `figurine`.
    pub fn from_code(code: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|language| language.code.eq_ignore_ascii_case(code))
    }

    #[inline]
    pub(crate) fn is_english(&self) -> bool {
        self.code == Self::ENGLISH.code
    }

    pub(super) fn is_russian(&self) -> bool {
        self.code == Self::RUSSIAN.code
    }

    /// The piece's letter, which is empty for a pawn.
    #[inline]
    pub(crate) fn letter(&self, role: Role) -> &'static str {
        (role as usize).checked_sub(1).map_or("", |index| self.letters[index])
    }

    /// Parses a piece's letter or figurine. Other languages do not fall back on the English letters, because the
    /// letters clash: R is a king in French.
    pub(crate) fn role<'a>(&self, input: &'a [u8]) -> Parsed<'a, Role> {
        if self.is_russian()
            && let Ok(found) = spelling(input, &RUSSIAN_LOOKALIKES)
        {
            return Ok(found);
        }
        match input {
            [b'a'..=b'h', ..] => Err(NO_MATCH),
            // P is read as a pawn only before a full origin square. Otherwise a Dutch knight's move, such as `Pf3`,
            // would silently be misread as a pawn's.
            [b'P', b'a'..=b'h', b'1'..=b'8', b'a'..=b'h' | b'-' | b'x', b'a'..=b'h' | b'1'..=b'8', ..]
                if self.is_english() =>
            {
                Ok((&input[1..], Role::Pawn))
            }
            [letter @ (b'N' | b'B' | b'R' | b'Q' | b'K' | b'n' | b'r' | b'q' | b'k'), rest @ ..]
                if self.is_english() =>
            {
                Ok((rest, Role::from_letter(*letter).ok_or(NO_MATCH)?))
            }
            _ => {
                let own: [(&str, Role); 5] = std::array::from_fn(|index| (self.letters[index], Role::ALL[index + 1]));
                spelling(input, &own).or_else(|_| spelling(input, &FIGURINES))
            }
        }
    }
}
