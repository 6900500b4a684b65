//! A board as SVG: a picture that stands alone, or one of many that share a page's definitions.

use std::fmt::Write;
use std::iter::repeat_n;

use super::Diagram;
use super::contents::square_at;
use super::coordinates::{FILES, RANKS};
use crate::chess::rules::{Color, Piece, Role, Rules, Square, WINNING_CHECK};
use crate::pgn::syntax::Marking;

/// The side of a square, in the units in which the pieces are drawn. `web/scripts/board.js` uses these units too.
const SQUARE: i32 = 45;
const SIDE: i32 = 8 * SQUARE;
const MARGIN: i32 = 20;
const WHOLE: i32 = SIDE + 2 * MARGIN;

/// The height of the bands above and below the board that show pockets or checks.
const BAND: i32 = 34;

/// The pieces' licence asks for this wherever they are copied.
pub(super) const CREDIT: &str = "Chess pieces: Copyright (c) 2006, Colin M. L. Burnett, under the BSD licence.";

/// Where a picture finds its pieces and its frame.
#[derive(Clone, Copy)]
enum Artwork {
    /// The picture holds its own copies, because not all word processors follow SVG references.
    Own,
    /// The picture refers to the [`page_definitions`].
    OfPage,
}

/// Draws a diagram as a complete SVG file.
pub(crate) fn draw_svg(diagram: &Diagram) -> String {
    let top = MARGIN + band_height(diagram);
    let height = SIDE + 2 * top;
    let size = format!(r#"width="{WHOLE}" height="{height}""#);
    let board = layers(diagram, Artwork::Own);
    let mut svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WHOLE} {height}" role="img">"#);
    svg += &format!(r##"<!-- {CREDIT} --><rect {size} fill="#fff"/>"##);
    svg + &format!(r#"<g transform="translate({MARGIN} {top})">{board}</g></svg>"#) + "\n"
}

/// Draws a diagram for an HTML page that also holds the [`page_definitions`].
pub(crate) fn draw_in_page(diagram: &Diagram) -> String {
    let label = diagram.turn.map_or("Diagram".to_owned(), |turn| format!("Diagram, {turn} to move"));
    let board = layers(diagram, Artwork::OfPage);
    let top = MARGIN + band_height(diagram);
    let height = SIDE + 2 * top;
    format!(r#"<svg viewBox="-{MARGIN} -{top} {WHOLE} {height}" role="img" aria-label="{label}">{board}</svg>"#)
}

fn band_height(diagram: &Diagram) -> i32 {
    if matches!(diagram.variant.rules, Rules::Crazyhouse | Rules::ThreeCheck) { BAND } else { 0 }
}

/// A side's pocket as a row of small pieces, or its checks as three rings that fill up. No digits are needed, which a
/// picture without fonts could not show.
fn holdings(diagram: &Diagram, side: Color, artwork: Artwork) -> String {
    const PIECE: f32 = 32.0;
    let y = if side == diagram.viewer { SIDE + MARGIN } else { -BAND - 8 };
    let mut svg = String::new();
    if diagram.variant.rules == Rules::ThreeCheck {
        for check in 0..WINNING_CHECK {
            let fill = if check < diagram.variant.checks_given[side as usize] { "#e02020" } else { "none" };
            let centre = format!(r#"cx="{}" cy="{}""#, 11 + 26 * check, y + BAND / 2);
            let _ = write!(svg, r##"<circle {centre} r="9" fill="{fill}" stroke="#4a3728" stroke-width="1.5"/>"##);
        }
    }
    let held = Vec::from_iter(diagram.variant.pocket(side).flat_map(|(role, count)| repeat_n(role, count.into())));
    let step = PIECE.min((SIDE as f32 - PIECE) / held.len() as f32);
    for (place, role) in held.into_iter().enumerate() {
        let piece = piece_at(Piece { color: side, role }, (0, 0), artwork);
        let placing = format!("translate({:.1} {y}) scale({:.2})", step * place as f32, PIECE / SQUARE as f32);
        let _ = write!(svg, r#"<g transform="{placing}">{piece}</g>"#);
    }
    svg
}

fn piece_at(piece: Piece, (x, y): (i32, i32), artwork: Artwork) -> String {
    match artwork {
        Artwork::Own => format!(r#"<g transform="translate({x} {y})">{}</g>"#, glyph(piece)),
        Artwork::OfPage => format!(r##"<use href="#piece-{}" x="{x}" y="{y}"/>"##, char::from(piece.letter())),
    }
}

/// The definitions that a page's diagrams share. Each piece has the id `piece-` followed by its FEN letter, and the
/// empty boards have the ids `board-white` and `board-black`.
pub(crate) fn page_definitions() -> String {
    let mut svg = format!(r#"<svg width="0" height="0" style="position:absolute"><!-- {CREDIT} --><defs>"#);
    for color in Color::ALL {
        let _ = write!(svg, r#"<g id="board-{}">{}</g>"#, color.key(), empty_board(color));
        for piece in Role::ALL.map(|role| Piece { color, role }) {
            let _ = write!(svg, r#"<g id="piece-{}">{}</g>"#, char::from(piece.letter()), glyph(piece));
        }
    }
    svg + "</defs></svg>"
}

fn glyph(piece: Piece) -> &'static str {
    let line = 1 + piece.color as usize * Role::ALL.len() + piece.role as usize;
    include_str!("../../../data/pieces.svg").lines().nth(line).unwrap_or_default()
}

/// The top left corner of a square.
fn corner(square: Square, viewer: Color) -> (i32, i32) {
    let file = i32::from(square.file());
    let rank = i32::from(square.rank());
    let (column, row) = viewer.pick((file, 7 - rank), (7 - file, rank));
    (column * SQUARE, row * SQUARE)
}

fn centre(square: Square, viewer: Color) -> (f32, f32) {
    let (x, y) = corner(square, viewer);
    (x as f32 + SQUARE as f32 / 2.0, y as f32 + SQUARE as f32 / 2.0)
}

fn layers(diagram: &Diagram, artwork: Artwork) -> String {
    let viewer = diagram.viewer;
    let mut svg = match artwork {
        Artwork::Own => empty_board(viewer),
        Artwork::OfPage => format!(r##"<use href="#board-{}"/>"##, viewer.key()),
    };
    let moved = diagram.highlighted().into_iter().map(|square| (square, ("#9bc700", 0.41)));
    for (square, (color, opacity)) in moved.chain(diagram.check.map(|king| (king, ("#e02020", 0.6)))) {
        let (x, y) = corner(square, viewer);
        let _ = write!(
            svg,
            r#"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{color}" opacity="{opacity}"/>"#
        );
    }
    for square in diagram.board.occupied() {
        let Some(piece) = diagram.board.piece_at(square) else { continue };
        svg += &piece_at(piece, corner(square, viewer), artwork);
    }
    svg.extend(Color::ALL.map(|side| holdings(diagram, side, artwork)));
    for square in diagram.reachable() {
        let (x, y) = centre(square, viewer);
        let is_capture = diagram.board.occupied().contains(square);
        let look = if is_capture {
            r##"r="20" fill="none" stroke="#14551e" stroke-width="4""##
        } else {
            r##"r="7" fill="#14551e""##
        };
        let _ = write!(svg, r#"<circle cx="{x}" cy="{y}" {look} opacity=".55"/>"#);
    }
    if let Some(turn) = diagram.turn {
        let x = SIDE + 10;
        let y = if turn == viewer { SIDE - 8 } else { 8 };
        let fill = turn.pick("#fff", "#000");
        let _ = write!(svg, r##"<circle cx="{x}" cy="{y}" r="6.5" fill="{fill}" stroke="#000" stroke-width="1.2"/>"##);
    }
    svg + &draw_markings(&diagram.markings, viewer)
}

fn empty_board(viewer: Color) -> String {
    let mut svg = format!(r##"<rect width="{SIDE}" height="{SIDE}" fill="#f0d9b5"/><path fill="#b58863" d=""##);
    for (column, row) in (0..64).map(|index| (index % 8, index / 8)).filter(|(column, row)| (column + row) % 2 == 1) {
        let _ = write!(svg, "M{} {}h{SQUARE}v{SQUARE}h-{SQUARE}z", column * SQUARE, row * SQUARE);
    }
    svg += r##""/><g fill="none" stroke="#4a3728" stroke-width="1.2" stroke-linecap="round" stroke-linejoin="round">"##;
    let _ = write!(svg, r#"<rect width="{SIDE}" height="{SIDE}"/>"#);
    for square in (0..8).map(|index| square_at(viewer, index, index)) {
        let (x, y) = centre(square, viewer);
        let labels = [
            (FILES[usize::from(square.file())], x - 3.0, SIDE as f32 + 4.5),
            (RANKS[usize::from(square.rank())], -13.0, y - 4.5),
        ];
        for (strokes, x, y) in labels {
            let _ = write!(svg, r#"<path transform="translate({x} {y})" d="{strokes}"/>"#);
        }
    }
    svg + "</g>"
}

/// Arrows and rings, to be laid over a board.
pub(crate) fn draw_markings(markings: &[Marking], viewer: Color) -> String {
    let mut svg = String::new();
    for marking in markings {
        let color = match marking.color {
            b'R' => "#b32020",
            b'Y' => "#e68f00",
            b'B' => "#1a4fa8",
            b'G' => "#15781b",
            // These are ChessBase's further colours.
            b'O' => "#f25c05",
            b'C' => "#0aa5b8",
            b'M' | b'P' => "#a12bb5",
            _ => "#555555",
        };
        let (x, y) = centre(marking.from, viewer);
        let _ = match marking.to.filter(|&to| to != marking.from).map(|to| centre(to, viewer)) {
            None => write!(
                svg,
                r#"<circle cx="{x}" cy="{y}" r="20.5" fill="none" stroke="{color}" stroke-width="3" opacity=".8"/>"#
            ),
            Some((to_x, to_y)) => {
                let length = (to_x - x).hypot(to_y - y);
                let angle = (to_y - y).atan2(to_x - x).to_degrees();
                let outline = format!("M9-3.5H{:.0}v-7l18 10.5l-18 10.5v-7H9z", length - 20.0);
                let placing = format!("translate({x} {y}) rotate({angle:.1})");
                write!(svg, r#"<path transform="{placing}" d="{outline}" fill="{color}" opacity=".8"/>"#)
            }
        };
    }
    svg
}
