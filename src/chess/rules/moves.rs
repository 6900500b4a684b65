//! A move, and the kinds of move.

use super::{Role, Square, Wing};

/// A move, which has meaning only in the [`Position`](super::Position) that it came from.
///
/// ```
/// use chesstool::{Position, Role};
///
/// let knight = Position::new().parse_san("Nf3")?;
/// assert_eq!((knight.role(), knight.from().to_string()), (Role::Knight, "g1".into()));
/// # Ok::<(), chesstool::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub struct Move {
    pub(crate) from: Square,
    /// The target square. For castling this is the rook's square, which is unambiguous in Chess960 too.
    pub(crate) to: Square,
    pub(crate) role: Role,
    pub(crate) kind: MoveKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MoveKind {
    Plain,
    Promotion(Role),
    EnPassant,
    Castling,
    Null,
    /// In crazyhouse, a piece is put on the board from the pocket. Both of the move's squares are its target.
    Drop,
}

impl Move {
    #[inline(always)]
    pub(crate) const fn plain(role: Role, from: Square, to: Square) -> Self {
        Self { from, to, role, kind: MoveKind::Plain }
    }

    #[inline(always)]
    pub(crate) const fn dropping(role: Role, to: Square) -> Self {
        Self { from: to, to, role, kind: MoveKind::Drop }
    }

    /// The same move with ranks mirrored.
    #[inline(always)]
    pub(crate) fn flipped(self) -> Self {
        let [from, to] = [self.from, self.to].map(|square| Square::at(square.file(), 7 - square.rank()));
        Self { from, to, ..self }
    }

    /// The square that the piece leaves. When castling or passing, the piece is the king.
    pub const fn from(self) -> Square {
        self.from
    }

    /// The square on which the piece lands. When castling it is the king's, such as g1.
    pub fn to(self) -> Square {
        self.wing().map_or(self.to, |wing| wing.king_target(self.from.rank()))
    }

    /// The kind of piece that moves.
    pub const fn role(self) -> Role {
        self.role
    }

    /// What a pawn becomes.
    pub const fn promotion(self) -> Option<Role> {
        match self.kind {
            MoveKind::Promotion(role) => Some(role),
            _ => None,
        }
    }

    /// Whether the king castles.
    pub const fn is_castling(self) -> bool {
        matches!(self.kind, MoveKind::Castling)
    }

    /// Whether a pawn captures en passant.
    pub const fn is_en_passant(self) -> bool {
        matches!(self.kind, MoveKind::EnPassant)
    }

    /// Whether the player passes, as annotators write with `--`.
    pub const fn is_null(self) -> bool {
        matches!(self.kind, MoveKind::Null)
    }

    pub(crate) fn wing(self) -> Option<Wing> {
        self.is_castling().then(|| Wing::of(self.from, self.to))
    }
}
