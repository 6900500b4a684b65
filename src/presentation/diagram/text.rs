//! A board in characters.

use std::fmt::Write;

use anstyle::{Ansi256Color, Style};

use super::Diagram;
use crate::chess::rules::{Bitboard, Color, Piece, Role, Square};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Glyphs {
    Letters,
    Figurines,
}

/// Draws the board in nine lines: a labelled row for each rank, then the letters of the files.
pub(crate) fn draw_text(diagram: &Diagram, glyphs: Glyphs, in_color: bool) -> String {
    let mut text = String::new();
    for row in 0..8 {
        let _ = write!(text, "{} ", diagram.square_at(0, row).rank() + 1);
        for square in (0..8).map(|column| diagram.square_at(column, row)) {
            let piece = diagram.board.piece_at(square);
            let glyph = match piece {
                Some(piece) => glyph(piece, glyphs, in_color),
                None if diagram.reachable().contains(square) => '*',
                None if in_color => ' ',
                None => '.',
            };
            let style = style(diagram, square, piece);
            let _ = if in_color { write!(text, "{style} {glyph} {style:#}") } else { write!(text, " {glyph}") };
        }
        let side = [(0, !diagram.viewer), (7, diagram.viewer)].into_iter().find(|&(own, _)| own == row);
        text.extend(side.and_then(|(_, side)| diagram.holdings(side)).map(|holdings| format!("  {holdings}")));
        text.push('\n');
    }
    let files = (0..8).map(|column| char::from(diagram.square_at(column, 0).name()[0]).to_string());
    text + "   " + &files.collect::<Vec<_>>().join(if in_color { "  " } else { " " }) + "\n"
}

fn glyph(piece: Piece, glyphs: Glyphs, in_color: bool) -> char {
    match glyphs {
        Glyphs::Letters => char::from(piece.letter()),
        // Solid shapes take a colour better than outlines do.
        Glyphs::Figurines if in_color || piece.color == Color::Black => solid_figurine(piece.role),
        Glyphs::Figurines => ['♙', '♘', '♗', '♖', '♕', '♔'][piece.role as usize],
    }
}

pub(crate) fn solid_figurine(role: Role) -> char {
    ['♟', '♞', '♝', '♜', '♛', '♚'][role as usize]
}

/// A square's colours. Light and dark squares are both mid-tones, so that white and black pieces stand out on each.
fn style(diagram: &Diagram, square: Square, piece: Option<Piece>) -> Style {
    let [light, dark] = if diagram.check == Some(square) || piece.is_some() && diagram.reachable().contains(square) {
        [167, 167]
    } else if diagram.highlighted().contains(square) {
        [107, 64]
    } else {
        [137, 94]
    };
    let shade = if Bitboard::DARK.contains(square) { dark } else { light };
    let ink = piece.map_or(157, |piece| piece.color.pick(231, 16));
    Ansi256Color(ink).on(Ansi256Color(shade)).bold()
}
