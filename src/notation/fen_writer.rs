//! Writing FEN in its normal form: X-FEN castling, and en passant only where it is legal.

use super::write_number;
use crate::rules::{Board, Color, Piece, Position, Role, Wing};

pub(crate) fn write_fen(out: &mut Vec<u8>, position: &Position) {
    write_epd(out, position);
    for count in [position.halfmove_clock(), position.move_number()] {
        out.push(b' ');
        write_number(out, count);
    }
}

/// The first four fields.
pub(crate) fn write_epd(out: &mut Vec<u8>, position: &Position) {
    write_placement(out, &position.board);
    out.extend(position.turn().pick(b" w ", b" b "));
    write_castling(out, position);
    out.push(b' ');
    match position.en_passant() {
        Some(square) => out.extend(square.name()),
        None => out.push(b'-'),
    }
}

pub(crate) fn write_placement(out: &mut Vec<u8>, board: &Board) {
    let mut letters = [0; 64];
    for color in Color::ALL {
        for role in Role::ALL {
            for square in board.pieces(color, role) {
                letters[square.index()] = Piece { color, role }.letter();
            }
        }
    }
    for (index, rank) in letters.chunks_exact(8).rev().enumerate() {
        out.extend((index > 0).then_some(b'/'));
        for run in rank.chunk_by(|a, b| a | b == 0) {
            out.push(if run[0] == 0 { b'0' + run.len() as u8 } else { run[0] });
        }
    }
}

pub(crate) fn write_castling(out: &mut Vec<u8>, position: &Position) {
    let before = out.len();
    for color in Color::ALL {
        let king = position.board.king(color);
        for wing in Wing::ALL {
            if let Some(rook) = position.castling_rook(color, wing) {
                let is_outermost = wing.outermost(king, position.board.pieces(color, Role::Rook)) == Some(rook);
                let letter = if !is_outermost {
                    rook.name()[0]
                } else if wing == Wing::King {
                    b'k'
                } else {
                    b'q'
                };
                out.push(color.pick(letter.to_ascii_uppercase(), letter));
            }
        }
    }
    if out.len() == before {
        out.push(b'-');
    }
}
