//! How a game ends by the rules: checkmate, stalemate and the other draws.

use super::{ChessPosition, Color, Position, Rules};

/// Why a game is over, or may be claimed as drawn, going by the moves alone.
///
/// If several endings apply, the one that is listed first here is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is in check and has no legal move.
    Checkmate,
    /// The side to move is not in check and has no legal move.
    Stalemate,
    /// Neither side has the material for any mate.
    InsufficientMaterial,
    /// The position has occurred five times: an automatic draw.
    FivefoldRepetition,
    /// 150 plies have passed without a capture or pawn move: an automatic draw.
    SeventyFiveMoves,
    /// There is material for a mate, but [no series of moves](Position::cannot_mate) leads to one.
    DeadPosition,
    /// The position has occurred three times: a draw may be claimed.
    ThreefoldRepetition,
    /// 100 plies have passed without a capture or pawn move: a draw may be claimed.
    FiftyMoves,
    /// A variant's own rule has ended the game. Only the commands play variants, and they report this before any other.
    VariantRule,
}

impl Ending {
    pub(crate) const ALL: [Self; 9] = [
        Self::Checkmate,
        Self::Stalemate,
        Self::InsufficientMaterial,
        Self::FivefoldRepetition,
        Self::SeventyFiveMoves,
        Self::DeadPosition,
        Self::ThreefoldRepetition,
        Self::FiftyMoves,
        Self::VariantRule,
    ];

    pub(crate) fn must_be_claimed(self) -> bool {
        matches!(self, Self::ThreefoldRepetition | Self::FiftyMoves)
    }
}

impl Position {
    /// The ending that this position shows by itself. That is never a repetition, which needs the earlier positions.
    ///
    /// ```
    /// use chesstool::{Ending, Position};
    ///
    /// let position = Position::from_fen("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1")?;
    /// assert_eq!(position.ending(), Some(Ending::Stalemate));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn ending(&self) -> Option<Ending> {
        self.ending_after(1)
    }

    /// The ending, given how often the position has occurred.
    pub(super) fn ending_after(&self, occurrences: usize) -> Option<Ending> {
        if self.is_variant() && self.variant_end().is_some() {
            Some(Ending::VariantRule)
        } else if self.has_legal_move() {
            match self.draw_after(occurrences) {
                Some(automatic) if !automatic.must_be_claimed() => Some(automatic),
                _ if self.in_chess().is_some_and(ChessPosition::is_dead) => Some(Ending::DeadPosition),
                claimable => claimable,
            }
        } else {
            Some(if self.check { Ending::Checkmate } else { Ending::Stalemate })
        }
    }

    #[inline]
    pub(crate) fn draw_after(&self, occurrences: usize) -> Option<Ending> {
        Some(match (occurrences, self.halfmoves) {
            _ if self.is_drawn_by_material() => Ending::InsufficientMaterial,
            (5.., _) => Ending::FivefoldRepetition,
            // Crazyhouse has no rules that count moves.
            (3.., _) if self.rules() == Rules::Crazyhouse => Ending::ThreefoldRepetition,
            _ if self.rules() == Rules::Crazyhouse => return None,
            (_, 150..) => Ending::SeventyFiveMoves,
            (3.., _) => Ending::ThreefoldRepetition,
            (_, 100..) => Ending::FiftyMoves,
            _ => return None,
        })
    }

    #[inline]
    pub(crate) fn is_drawn_by_material(&self) -> bool {
        if self.is_variant() {
            return self.is_drawn_by_material_in_variant();
        }
        self.board.pawns_and_majors().is_empty()
            && Color::ALL.iter().all(|&color| self.board.lacks_mating_material(color))
    }

    /// Whether the side to move has no legal move and is not in check.
    ///
    /// ```
    /// assert!(chesstool::Position::from_fen("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1")?.is_stalemate());
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn is_stalemate(&self) -> bool {
        !self.check && !self.has_legal_move() && self.variant_end().is_none()
    }

    /// Whether the side to move is mated.
    ///
    /// ```
    /// assert!(chesstool::Position::from_fen("k7/1Q6/1K6/8/8/8/8/8 b - - 0 1")?.is_checkmate());
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn is_checkmate(&self) -> bool {
        self.check && !self.has_legal_move() && self.variant_end().is_none()
    }
}
