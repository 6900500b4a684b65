//! The legal moves of a position, on the stack.

use std::fmt;
use std::ops::Deref;

use super::generate::MoveCollector;
use super::{Move, Position, Role, Square};
use crate::processor::with_fastest_instructions;

/// A position from a game has at most 218 legal moves. A composed position has fewer than 300, however many queens it
/// holds.
const CAPACITY: usize = 320;

/// The legal moves of a position, held without allocating. It is used as a slice of [`Move`]s.
#[derive(Clone)]
pub struct MoveList {
    moves: [Move; CAPACITY],
    len: usize,
}

impl Position {
    /// Every legal move, in no promised order. Unlike [`Self::legal_moves`], it allocates nothing.
    ///
    /// ```
    /// let position = chesstool::Position::new();
    /// let moves = position.move_list();
    /// assert_eq!(moves.len(), 20);
    /// assert!(moves.contains(&position.parse_san("e4")?));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn move_list(&self) -> MoveList {
        let mut list = MoveList { moves: [Move::plain(Role::Pawn, Square::A1, Square::A1); CAPACITY], len: 0 };
        with_fastest_instructions(
            #[inline(always)]
            || self.generate(&mut list),
        );
        list
    }
}

impl MoveCollector for MoveList {
    #[inline(always)]
    fn add_move(&mut self, played: Move) {
        self.moves[self.len] = played;
        self.len += 1;
    }
}

impl Deref for MoveList {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.moves[..self.len]
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = std::iter::Take<std::array::IntoIter<Move, CAPACITY>>;

    fn into_iter(self) -> Self::IntoIter {
        self.moves.into_iter().take(self.len)
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}
