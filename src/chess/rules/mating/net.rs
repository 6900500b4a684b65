//! Whether the pieces' regions leave room for any mate.

use super::regions::Regions;
use super::steps::{around, step};
use crate::chess::rules::{Bitboard, Color, Position, Role, Square, attacks};

impl Position {
    /// Whether the walls rule out any mate by `winner` after this position.
    pub(super) fn walls_prevent_mate(&self, winner: Color) -> bool {
        Regions::of(self).is_some_and(|regions| !regions.may_allow_mate(self, winner))
    }
}

impl Regions {
    /// Whether a mate by `winner` may fit within the regions. A mate needs a check, and each flight square must be
    /// attacked or filled by a piece of the mated side. The mated side must also have had a move just before, unless
    /// the mate comes at once.
    fn may_allow_mate(&self, start: &Position, winner: Color) -> bool {
        let attacked = self.attacked_by(winner, &Role::ALL);
        let regions = self.army(!winner).map(|piece| piece.region);
        let blockers = Vec::from_iter(regions.filter(|&region| (region & self.walls).is_empty()));
        // The winner's king may also step out of its region. Such a step ends the game, perhaps by a discovered mate.
        let last_steps = step(winner, Role::King, self.king(winner)) & !self.guarded[!winner as usize];
        (self.king(!winner) & attacked).into_iter().any(|king| {
            let flights = around(king) & !(self.walls | attacked | self.guarded[winner as usize]);
            let winner_squares = (self.king(winner) | last_steps) & !around(king) & !Bitboard::of(king);
            let may_be_at_once = |winner_square| {
                (start.turn, start.board.king(winner), start.board.king(!winner)) == (winner, winner_square, king)
            };
            winner_squares.into_iter().any(|winner_square| {
                can_fill(flights & !around(winner_square), &blockers)
                    && (self.may_have_moved(!winner, king, winner_square)
                        || self.may_discover(winner, winner_square, king)
                        || may_be_at_once(winner_square))
            })
        })
    }

    fn attacked_by(&self, color: Color, roles: &[Role]) -> Bitboard {
        let pieces = self.army(color).filter(|piece| roles.contains(&piece.role));
        pieces.fold(Bitboard::EMPTY, |all, piece| all | step(color, piece.role, piece.region))
    }

    /// Whether `color`, whose king is on `king`, may have made a move while the other king stood on `winner_square`.
    fn may_have_moved(&self, color: Color, king: Square, winner_square: Square) -> bool {
        !self.has_only_king_moves[color as usize] || (around(king) & self.king(color) & !around(winner_square)).any()
    }

    /// Whether a king that steps to `winner_square` may uncover a check on `target`.
    fn may_discover(&self, color: Color, winner_square: Square, target: Square) -> bool {
        let lines =
            [(Role::Bishop, attacks::bishop(target, self.walls)), (Role::Rook, attacks::rook(target, self.walls))];
        lines.into_iter().any(|(role, line)| {
            (line & around(winner_square) & self.king(color) & !around(target)).any()
                && self.attacked_by(color, &[role, Role::Queen]).contains(target)
        })
    }
}

/// Whether each square can be filled by a different blocker, given the blockers' regions. By Hall's theorem, that is so
/// if every subset of the squares can be reached by at least as many blockers as it has squares.
fn can_fill(squares: Bitboard, blockers: &[Bitboard]) -> bool {
    let mut subset = squares;
    while subset.any() {
        if blockers.iter().filter(|&&region| (region & subset).any()).count() < subset.len() as usize {
            return false;
        }
        subset = Bitboard(subset.0 - 1) & squares;
    }
    true
}
