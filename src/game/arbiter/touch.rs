//! Touch-move (FIDE Laws 4.3).

use crate::chess::notation::Action;
use crate::chess::rules::{Bitboard, Move, Position, Role, Square};
use crate::finding::listed;

/// What a player who has touched a piece must do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Obligation {
    /// Move a piece on one of these squares. There are several if the text could mean more than one piece.
    Move(Bitboard),
    /// Capture the piece on this square.
    Take(Square),
}

impl Obligation {
    /// The obligation after an illegal move. The player must move the piece that was picked up or, if it has no legal
    /// move, capture the piece on the target square.
    pub fn after_illegal(position: &Position, action: Action) -> Option<Self> {
        let mover = Self::Move(movers(position, action));
        if mover.can_be_met(position) {
            return Some(mover);
        }
        let Action::PieceMove { to, .. } = action else { return None };
        Some(Self::Take(to)).filter(|obligation| obligation.can_be_met(position))
    }

    pub fn can_be_met(self, position: &Position) -> bool {
        position.legal_moves().into_iter().any(|played| self.is_met_by(position, played))
    }

    pub fn is_met_by(self, position: &Position, played: Move) -> bool {
        match self {
            Self::Move(from) => from.contains(played.from()),
            Self::Take(victim) => {
                let theirs = |position: &Position, color| position.board.color(color).contains(victim);
                theirs(position, !position.turn()) && !theirs(&position.after(played), !position.turn())
            }
        }
    }

    pub fn reminder(self, position: &Position) -> String {
        let (verb, squares) = match self {
            Self::Move(squares) => ("move", squares),
            Self::Take(square) => ("take", Bitboard::of(square)),
        };
        let role = position.piece_at(squares.lowest()).map_or("piece", |(_, role)| role.name());
        format!("Touch-move: {} must {verb} the {role} on {}.", position.turn(), listed(squares, "or"))
    }
}

/// The pieces that a move's text may mean.
fn movers(position: &Position, action: Action) -> Bitboard {
    let board = &position.board;
    let turn = position.turn();
    let Action::PieceMove { role, file, rank, to, .. } = action else { return board.pieces(turn, Role::King) };
    let pieces = if role.is_none() && rank.is_some() {
        board.color(turn)
    } else {
        board.pieces(turn, role.unwrap_or(Role::Pawn))
    };
    let file = file.or(role.is_none().then_some(to.file()));
    pieces & file.map_or(Bitboard::FULL, Bitboard::file) & rank.map_or(Bitboard::FULL, Bitboard::rank)
}
