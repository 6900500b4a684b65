//! The two sides, the kinds of piece, and the pieces themselves.

use std::ops::Not;

/// A side. `!color` is the other one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// The side that moves first.
    White,
    /// The side that moves second.
    Black,
}

impl Color {
    /// White, then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    #[inline(always)]
    pub(crate) const fn pick<T: Copy>(self, white: T, black: T) -> T {
        match self {
            Self::White => white,
            Self::Black => black,
        }
    }

    /// The index of this side's `rank`, counted from its own end of the board.
    pub(crate) const fn own_rank(self, rank: u8) -> u8 {
        self.pick(rank, 7 - rank)
    }

    /// The change in a square's index when a pawn of this side advances.
    pub(crate) const fn forward(self) -> i8 {
        self.pick(8, -8)
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.pick(Self::Black, Self::White)
    }
}

/// A kind of piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// ♙
    Pawn,
    /// ♘
    Knight,
    /// ♗
    Bishop,
    /// ♖
    Rook,
    /// ♕
    Queen,
    /// ♔
    King,
}

impl Role {
    /// Every kind, from the pawn to the king.
    pub const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];
    pub(crate) const PROMOTIONS: [Self; 4] = [Self::Queen, Self::Rook, Self::Bishop, Self::Knight];
}

/// A piece of one side.
///
/// ```
/// use chesstool::{Color, Piece, Position, Role, Square};
///
/// let queen = Piece { color: Color::Black, role: Role::Queen };
/// assert_eq!(Position::new().piece(Square::D8), Some(queen));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The side that the piece belongs to.
    pub color: Color,
    /// The kind of piece.
    pub role: Role,
}
