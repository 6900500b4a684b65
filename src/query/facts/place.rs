//! Places in a game that has variations.

/// A position of a game, in the main line or in a variation. Earlier plies sort first, and then the main line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlaceInGame {
    pub ply: usize,
    /// The line that has the move, as an index into [`Annotations::lines`](super::annotations::Annotations::lines).
    pub line: usize,
}

/// Where a variation's positions are taken from. Going back to the start costs the length of the whole line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    FromBranch,
    FromStart,
}
