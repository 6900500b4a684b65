//! Whether the pieces' regions leave room for any mate.

use super::regions::Regions;
use super::steps::{around, step};
use crate::chess::rules::{Bitboard, Color, Position, Role, Square, attacks};

impl Position {
    /// Whether the walls rule out any mate by `winner` after this position.
    pub(super) fn is_shut_in(&self, winner: Color) -> bool {
        Regions::of(self).is_some_and(|regions| !regions.may_allow_mate(self, winner))
    }
}

impl Regions {
    /// A mate needs a check, each flight attacked or filled by a piece of the mated side, and a move before it.
    fn may_allow_mate(&self, start: &Position, winner: Color) -> bool {
        let attacked = self.attacked_by(winner, &Role::ALL);
        let regions = self.army(!winner).map(|piece| piece.region);
        let blockers = Vec::from_iter(regions.filter(|&region| (region & self.walls).is_empty()));
        // A step out of its region ends the game, perhaps by a discovered mate.
        let last_steps = step(winner, Role::King, self.king(winner)) & !self.guarded[!winner as usize];
        (self.king(!winner) & attacked).into_iter().any(|king| {
            let flights = around(king) & !(self.walls | attacked | self.guarded[winner as usize]);
            let posts = (self.king(winner) | last_steps) & !around(king) & !Bitboard::of(king);
            let may_be_at_once =
                |post| (start.turn, start.board.king(winner), start.board.king(!winner)) == (winner, post, king);
            posts.into_iter().any(|post| {
                can_fill(flights & !around(post), &blockers)
                    && (self.may_have_moved(!winner, king, post)
                        || self.may_discover(winner, post, king)
                        || may_be_at_once(post))
            })
        })
    }

    fn attacked_by(&self, color: Color, roles: &[Role]) -> Bitboard {
        let pieces = self.army(color).filter(|piece| roles.contains(&piece.role));
        pieces.fold(Bitboard::EMPTY, |all, piece| all | step(color, piece.role, piece.region))
    }

    /// Whether a side with its king on a square may have made a move while the other king stood on `post`.
    fn may_have_moved(&self, color: Color, king: Square, post: Square) -> bool {
        !self.has_only_king_moves[color as usize] || (around(king) & self.king(color) & !around(post)).any()
    }

    /// Whether a king that steps to `post` may uncover a check on `target`.
    fn may_discover(&self, color: Color, post: Square, target: Square) -> bool {
        let lines =
            [(Role::Bishop, attacks::bishop(target, self.walls)), (Role::Rook, attacks::rook(target, self.walls))];
        lines.into_iter().any(|(role, line)| {
            (line & around(post) & self.king(color) & !around(target)).any()
                && self.attacked_by(color, &[role, Role::Queen]).contains(target)
        })
    }
}

/// Whether each square can have a blocker of its own. By Hall's theorem, every subset needs as many as it has squares.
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
