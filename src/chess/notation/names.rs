//! The names and letters of squares, sides, pieces and endings.

use std::fmt;

use crate::chess::rules::{Color, Ending, Piece, Role, Square, Wing};

impl Square {
    #[inline(always)]
    pub(crate) const fn name(self) -> [u8; 2] {
        [b'a' + self.file(), b'1' + self.rank()]
    }

    pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
        match *name {
            [file, rank] => Self::new(file.wrapping_sub(b'a'), rank.wrapping_sub(b'1')),
            _ => None,
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.name()))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Color {
    /// The lower-case name that data formats use. Sentences use `Display` instead.
    pub(crate) const fn key(self) -> &'static str {
        self.pick("white", "black")
    }
}

impl fmt::Display for Color {
    /// `White` or `Black`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("White", "Black"))
    }
}

impl Role {
    /// The English letter, in upper case.
    #[inline(always)]
    pub(crate) const fn letter(self) -> u8 {
        b"PNBRQK"[self as usize]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self as usize]
    }

    /// Reads an English letter in either case.
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase())
    }
}

impl fmt::Display for Role {
    /// The English name in lower case.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Piece {
    /// The letter in FEN.
    pub const fn letter(self) -> u8 {
        self.color.pick(self.role.letter(), self.role.letter().to_ascii_lowercase())
    }

    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Self { color, role: Role::from_letter(letter)? })
    }
}

impl fmt::Display for Wing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::King { "kingside" } else { "queenside" })
    }
}

impl Ending {
    /// The stable name, such as `threefold-repetition`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient-material",
            Self::FivefoldRepetition => "fivefold-repetition",
            Self::SeventyFiveMoves => "seventy-five-moves",
            Self::ThreefoldRepetition => "threefold-repetition",
            Self::FiftyMoves => "fifty-moves",
            Self::DeadPosition => "dead-position",
            Self::VariantRule => "variant-rule",
        }
    }
}

impl fmt::Display for Ending {
    /// Words for a sentence, such as `the fifty-move rule`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SeventyFiveMoves => f.pad("the seventy-five-move rule"),
            Self::FiftyMoves => f.pad("the fifty-move rule"),
            Self::VariantRule => f.pad("the variant's own rule"),
            _ => f.pad(&self.name().replace('-', " ")),
        }
    }
}
