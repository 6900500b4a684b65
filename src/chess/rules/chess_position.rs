//! The questions that have an answer only in chess and Chess960.

use super::{Color, Position};

/// A position that is known not to be a variant's. Code that may be given a variant's position asks through this.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ChessPosition<'a>(&'a Position);

impl Position {
    #[inline(always)]
    pub(crate) fn in_chess(&self) -> Option<ChessPosition<'_>> {
        (!self.is_variant()).then_some(ChessPosition(self))
    }
}

impl ChessPosition<'_> {
    pub fn polyglot_key(self) -> u64 {
        self.0.key()
    }

    pub fn cannot_mate(self, color: Color) -> bool {
        self.0.cannot_mate(color)
    }

    /// Whether the quick tests prove that neither side can ever mate.
    #[inline]
    pub fn is_dead(self) -> bool {
        self.0.is_dead()
    }
}
