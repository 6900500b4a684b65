//! A position's pieces as sets of squares, for the library's users.

use super::{Bitboard, Color, Piece, Position, Role, Square};

impl Position {
    /// The piece on a square.
    pub fn piece(&self, square: Square) -> Option<Piece> {
        self.board.piece_at(square)
    }

    /// The squares that hold a piece.
    ///
    /// ```
    /// assert_eq!(chesstool::Position::new().occupied().len(), 32);
    /// ```
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.board.occupied()
    }

    /// The squares of one side's pieces. [`Bitboard`] has an example.
    #[inline]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.board.color(color)
    }

    /// The squares of both sides' pieces of one kind.
    #[inline]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.board.role(role)
    }

    /// The squares of the pieces that give check.
    ///
    /// ```
    /// use chesstool::{Position, Square};
    ///
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/K3R3 b - - 0 1")?;
    /// assert_eq!(position.checkers().first(), Some(Square::E1));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn checkers(&self) -> Bitboard {
        self.board.checkers(self.turn())
    }

    /// The squares that the piece on a square attacks or guards, whether or not it is pinned.
    ///
    /// ```
    /// use chesstool::{Position, Square};
    ///
    /// let attacked = Position::new().attacks_from(Square::G1);
    /// assert_eq!(Vec::from_iter(attacked), [Square::E2, Square::F3, Square::H3]);
    /// ```
    pub fn attacks_from(&self, square: Square) -> Bitboard {
        self.board.attacks_from(square)
    }
}
