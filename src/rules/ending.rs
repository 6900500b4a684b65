use super::{Bitboard, Color, Position, Role};

/// Why a game is over, or may be claimed as drawn, going by the moves alone.
///
/// Where several hold, the first of these is reported.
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
    /// The position has occurred three times: a draw may be claimed.
    ThreefoldRepetition,
    /// 100 plies have passed without a capture or pawn move: a draw may be claimed.
    FiftyMoves,
}

impl Ending {
    #[cfg(feature = "cli")]
    pub(crate) const ALL: [Self; 7] = [
        Self::Checkmate,
        Self::Stalemate,
        Self::InsufficientMaterial,
        Self::FivefoldRepetition,
        Self::SeventyFiveMoves,
        Self::ThreefoldRepetition,
        Self::FiftyMoves,
    ];

    pub(crate) fn must_be_claimed(self) -> bool {
        matches!(self, Self::ThreefoldRepetition | Self::FiftyMoves)
    }
}

impl Position {
    /// The ending that this position shows by itself, so never a repetition.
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
        if self.has_legal_move() {
            self.draw_after(occurrences)
        } else {
            Some(if self.check { Ending::Checkmate } else { Ending::Stalemate })
        }
    }

    #[inline]
    pub(super) fn draw_after(&self, occurrences: usize) -> Option<Ending> {
        Some(match (occurrences, self.halfmoves) {
            _ if self.board.pawns_and_majors().is_empty()
                && Color::ALL.iter().all(|&color| self.cannot_mate(color)) =>
            {
                Ending::InsufficientMaterial
            }
            (5.., _) => Ending::FivefoldRepetition,
            (_, 150..) => Ending::SeventyFiveMoves,
            (3.., _) => Ending::ThreefoldRepetition,
            (_, 100..) => Ending::FiftyMoves,
            _ => return None,
        })
    }

    pub(crate) fn is_checkmate(&self) -> bool {
        self.check && !self.has_legal_move()
    }

    /// Whether the material rules out any mate by `color`, even with the opponent's help.
    pub(crate) fn cannot_mate(&self, color: Color) -> bool {
        let board = &self.board;
        let ours = board.color(color) & !board.role(Role::King);
        let (knights, bishops) = (board.role(Role::Knight), board.role(Role::Bishop));
        if (ours & board.pawns_and_majors()).any() {
            false
        } else if (ours & knights).any() {
            // A lone knight needs an enemy piece beside the king, and a queen there could take it.
            !ours.has_several() && (board.color(!color) & !board.role(Role::King) & !board.role(Role::Queen)).is_empty()
        } else {
            let share_a_shade = (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
            ours.is_empty() || share_a_shade && (knights | board.role(Role::Pawn)).is_empty()
        }
    }
}
