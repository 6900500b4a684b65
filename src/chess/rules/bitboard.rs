//! Sets of squares, held as the bits of a `u64`.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::Square;

/// A set of squares, with bit 0 for a1, bit 7 for h1 and bit 63 for h8. `&`, `|`, `^` and `!` combine sets.
///
/// ```
/// use chesstool::{Bitboard, Color, Position, Role, Square};
///
/// let position = Position::new();
/// let bishops = position.by_color(Color::White) & position.by_role(Role::Bishop);
/// assert_eq!(bishops.len(), 2);
/// assert_eq!(Vec::from_iter(bishops & Bitboard::DARK), [Square::C1]);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub(crate) fn filter(self, test: impl Fn(Square) -> bool) -> Self {
        self.into_iter().filter(|&square| test(square)).fold(Self::EMPTY, |kept, square| kept | Self::of(square))
    }

    /// No square.
    pub const EMPTY: Self = Self(0);
    /// All 64 squares.
    pub const FULL: Self = Self(!0);
    pub(crate) const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);
    /// The dark squares.
    pub const DARK: Self = Self(0xaa55_aa55_aa55_aa55);

    /// The set of one square.
    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        Self(1 << square.index())
    }

    #[inline(always)]
    pub(crate) const fn all_if(condition: bool) -> Self {
        Self((condition as u64).wrapping_neg())
    }

    pub(crate) const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    pub(crate) const fn rank(rank: u8) -> Self {
        Self(0xff << (8 * rank))
    }

    /// Whether the set has no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The number of squares in the set.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether the set has this square.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The lowest square of a set that is known not to be empty.
    #[inline(always)]
    pub(crate) const fn lowest(self) -> Square {
        Square::from_index(self.0.trailing_zeros() as u8)
    }

    /// The lowest square, counting from a1 along each rank.
    pub fn first(self) -> Option<Square> {
        self.any().then(|| self.lowest())
    }

    /// The highest square, counting from a1 along each rank.
    pub fn last(self) -> Option<Square> {
        self.0.checked_ilog2().map(|index| Square::from_index(index as u8))
    }

    /// The set with `step` added to each square's index. Squares that leave the top or bottom of the board are lost.
    #[inline(always)]
    pub(crate) const fn shift(self, step: i8) -> Self {
        Self(if step >= 0 { self.0 << step } else { self.0 >> -step })
    }
}

/// The squares of a [`Bitboard`], from a1 along each rank.
#[derive(Debug, Clone)]
pub struct BitboardIter(Bitboard);

impl Iterator for BitboardIter {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = BitboardIter;

    #[inline(always)]
    fn into_iter(self) -> BitboardIter {
        BitboardIter(self)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! operator {
    ($name:ident $method:ident $assign_name:ident $assign_method:ident) => {
        impl $name for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign_name for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

operator!(BitAnd bitand BitAndAssign bitand_assign);
operator!(BitOr bitor BitOrAssign bitor_assign);
operator!(BitXor bitxor BitXorAssign bitxor_assign);
