//! What may be played in a position, and why anything else may not.

use std::collections::BTreeMap;

use serde::Serialize;

use super::steps::StepData;
use crate::chess::notation::{Language, move_label, text_of, write_san};
use crate::chess::rules::{History, Move, Position, Square};
use crate::game::arbiter::{Arbiter, PlayRules, Reply, piece_moves, situation};

#[derive(Serialize)]
pub(super) struct Choices {
    moves: Vec<LegalMove>,
    /// For each square that has a piece, a sentence about what that piece can do.
    pieces: BTreeMap<String, String>,
    situation: String,
}

#[derive(Serialize)]
struct LegalMove {
    from: String,
    /// The square that gets the dot.
    to: String,
    /// The square of a castling rook, onto which the king may be moved too.
    rook: Option<String>,
    /// The FEN letter of the piece that a pawn becomes.
    promotion: Option<char>,
    /// The move with its number.
    label: String,
    mates: bool,
    step: StepData,
}

impl Choices {
    pub fn of(position: &Position, language: &Language) -> Self {
        let legal = position.legal_moves();
        let sentence = |(square, ..): (Square, _, _)| {
            let own = Vec::from_iter(legal.iter().copied().filter(|played| played.from() == square));
            (square.to_string(), piece_moves(position, square, &own))
        };
        Self {
            moves: legal.iter().map(|&played| LegalMove::of(position, played, language)).collect(),
            pieces: position.pieces().map(sentence).collect(),
            situation: situation(position, History::from(*position).ending(position)),
        }
    }
}

impl LegalMove {
    fn of(position: &Position, played: Move, language: &Language) -> Self {
        let after = position.after(played);
        let promoted = played.promotion().and(after.board.piece_at(played.to()));
        Self {
            from: played.from().to_string(),
            to: position.dot_of(played).to_string(),
            rook: played.wing().map(|_| played.to.to_string()),
            promotion: promoted.map(|piece| piece.letter().into()),
            label: move_label(position) + " " + &text_of(|out| write_san(out, position, played, language)),
            mates: after.is_checkmate(),
            step: StepData::after(position, played),
        }
    }
}

/// The arbiter's words for a move that is not legal.
pub(super) fn explain_attempt(position: Position, from: Square, to: Square) -> Option<String> {
    match Arbiter::new(History::from(position), PlayRules::Friendly, &Language::ENGLISH).attempt(from, to) {
        Reply::Said(reason) => Some(reason),
        Reply::Changed | Reply::Selected(_) => None,
    }
}
