//! Places in a game that has variations.

/// A position of a game, in the main line or in a variation. Places sort by ply, and within a ply the main line comes
/// first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlaceInGame {
    pub ply: usize,
    /// The line that has the move, as an index into [`Annotations::lines`](super::annotations::Annotations::lines).
    pub line: usize,
}

/// Whether a variation's positions are taken from where it branches off, or from the start of the game. Taking them
/// from the start means replaying every move that leads to the variation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    FromBranch,
    FromStart,
}
