//! Finding the legal move that a written move names.

use super::Action;
use crate::chess::rules::{Bitboard, Found, Illegal, Intent, Move, Position, Role, Square, Wing};

/// Why a well-formed move names no single legal move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Refusal {
    Illegal(Illegal),
    Ambiguous(Vec<Move>),
    /// The move drops a piece that chess does not have.
    UnknownDrop,
}

/// Finds the legal move that `action` names. The marks `x`, `+` and `#` are claims that are checked elsewhere, not
/// clues to the move. The exception is a pawn's `x` with no file before it, which rules out the target's own file.
pub(crate) fn resolve(position: &Position, action: Action) -> Result<Move, Refusal> {
    resolve_in_play(position, action).map_err(|refusal| {
        let ending = (!position.has_legal_move()).then(|| position.ending()).flatten();
        ending.map_or(refusal, |ending| Refusal::Illegal(Illegal::GameOver(ending)))
    })
}

/// Like [`resolve`], without the cost of working out why a move is refused.
pub(crate) fn legal_move(position: &Position, action: Action) -> Option<Move> {
    match describe(position, action).ok()? {
        Described::Whole(played) => Some(played),
        Described::Partly(intent) => match position.find(intent) {
            Found::One(played) => Some(played),
            Found::None | Found::Several => None,
        },
    }
}

fn resolve_in_play(position: &Position, action: Action) -> Result<Move, Refusal> {
    let intent = match describe(position, action)? {
        Described::Whole(played) => return Ok(played),
        Described::Partly(intent) => intent,
    };
    match position.find(intent) {
        Found::One(played) => Ok(played),
        Found::Several => Err(Refusal::Ambiguous(position.candidates(intent).collect())),
        Found::None => Err(Refusal::Illegal(position.why_illegal(intent))),
    }
}

/// A written move gives either the whole move (castling or a null move), or an [`Intent`] to search for.
enum Described {
    Whole(Move),
    Partly(Intent),
}

#[inline]
fn describe(position: &Position, action: Action) -> Result<Described, Refusal> {
    let castle = |wing| {
        position.castling(wing).map(Described::Whole).map_err(|fault| Refusal::Illegal(Illegal::Castling(wing, fault)))
    };
    let intent = match action {
        Action::Drop { role: None, .. } => return Err(Refusal::UnknownDrop),
        Action::Drop { role: Some(role), to } => {
            return position.dropping(role, to).map(Described::Whole).map_err(Refusal::Illegal);
        }
        Action::Castle(wing) => return castle(wing),
        Action::Pass => {
            let in_check =
                || Refusal::Illegal(Illegal::StaysInCheck { by: position.attackers_of_king(position.turn()) });
            return position.null_move().map(Described::Whole).ok_or_else(in_check);
        }
        Action::PieceMove { role: None, file: Some(file), rank: Some(rank), to, promotion, .. } => {
            let from = Square::at(file, rank);
            let piece = position.board.piece_at(from).filter(|piece| piece.color == position.turn());
            let role = piece.ok_or(Refusal::Illegal(Illegal::NotOwnPiece { from }))?.role;
            if role == Role::King && promotion.is_none() && is_coordinate_castling(position, from, to) {
                return castle(Wing::of(from, to));
            }
            Intent { role, origins: Bitboard::of(from), to, promotion }
        }
        Action::PieceMove { role, file, rank, captures, to, promotion } => {
            let role = role.unwrap_or(Role::Pawn);
            let files = match file {
                Some(file) => Bitboard::file(file),
                None if role != Role::Pawn => Bitboard::FULL,
                None if captures => !Bitboard::file(to.file()),
                None => Bitboard::file(to.file()),
            };
            Intent { role, origins: files & rank.map_or(Bitboard::FULL, Bitboard::rank), to, promotion }
        }
    };
    Ok(Described::Partly(intent))
}

/// Whether a king's move in coordinates means castling. In UCI, the king either moves two squares from the e-file or
/// takes its own castling rook.
fn is_coordinate_castling(position: &Position, king: Square, to: Square) -> bool {
    let home = position.turn().own_rank(0);
    let is_two_squares = king == Square::at(4, home) && Wing::ALL.iter().any(|wing| wing.king_target(home) == to);
    is_two_squares && position.rules().has_castling() || position.castling_rooks(position.turn()).contains(to)
}
