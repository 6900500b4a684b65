//! A board as SVG. chess-diagram draws the squares, pieces and arrows; the frame, its labels and
//! the dots are ours.

use std::fmt::Write;

use chess_diagram::{ArrowShape, Options, Shape, Theme};

use super::Diagram;
use crate::notation::{text_of, write_placement};
use crate::pgn::Marking;
use crate::rules::Square;

/// In chess-diagram's units.
const SQUARE: f32 = 45.0;
const MARGIN: f32 = 20.0;
const WHOLE: f32 = 8.0 * SQUARE + 2.0 * MARGIN;

/// The pieces' licence asks for this wherever they are copied.
const CREDIT: &str = "Chess pieces: Copyright (c) 2006, Colin M. L. Burnett, under the BSD licence.";

/// Strokes in a box 6 wide, on a baseline at 9. Drawn rather than set, so that no font is needed.
const FILES: [&str; 8] = [
    "M5.5 3v6M5.5 6a2.6 3 0 1 0-5.2 0a2.6 3 0 1 0 5.2 0",
    "M.5 0v9M.5 6a2.6 3 0 1 1 5.2 0a2.6 3 0 1 1-5.2 0",
    "M5.2 3.9a2.8 3 0 1 0 0 4.2",
    "M5.5 0v9M5.5 6a2.6 3 0 1 0-5.2 0a2.6 3 0 1 0 5.2 0",
    "M.5 6h5.2a2.7 3 0 1 0-.7 2.1",
    "M5 .1C3 -.3 2.5 .7 2.5 2v7M.7 3.2h4",
    "M5.5 3v6c0 3-3.5 3-4.7 2M5.5 5.8a2.6 2.8 0 1 0-5.2 0a2.6 2.8 0 1 0 5.2 0",
    "M.6 0v9M.6 5.5C1 2.3 5.4 2 5.4 5.3V9",
];
const RANKS: [&str; 8] = [
    "M1.2 1.6L3.5 0v9",
    "M.6 2C1-.7 5.6-.7 5.3 2.5C5.1 4.5 1.5 6.5.5 9h5.2",
    "M.8 1.3C2-.7 5.4-.3 5.2 2.2C5.1 3.6 3.8 4.2 2.6 4.2C6.6 4.2 6.3 9 3 9C1.9 9 1 8.5.5 7.7",
    "M4.5 9V0L.2 6.5H6",
    "M5.2 0H1.3L.9 4C3 2.7 5.6 3.7 5.6 6.2C5.6 9.3 1.7 9.8.5 7.8",
    "M5 .6C2.5-1 .4 1 .4 5v1.2M.4 6.2a2.6 2.8 0 1 1 5.2 0a2.6 2.8 0 1 1-5.2 0",
    "M.4 0h5.2L2.2 9",
    "M3 4.2a2.2 2.1 0 1 1 0-4.2a2.2 2.1 0 1 1 0 4.2a2.6 2.4 0 1 0 0 4.8a2.6 2.4 0 1 0 0-4.8",
];

pub(crate) fn draw_svg(diagram: &Diagram) -> Result<String, chess_diagram::FenError> {
    let theirs = |square: Square| chess_diagram::Square::new(square.file(), square.rank());
    let options = Options {
        orientation: diagram.viewer.pick(chess_diagram::Color::White, chess_diagram::Color::Black),
        highlight: diagram.highlighted().into_iter().filter_map(theirs).collect(),
        check: diagram.check.and_then(theirs),
        coordinates: false,
        size: 8 * SQUARE as u32,
        theme: Theme { red: "#b32020".to_owned(), ..Theme::default() },
        shapes: diagram.markings.iter().map(shape).collect(),
        arrow_opacity: 0.8,
    };
    let board = chess_diagram::render_svg(&text_of(|out| write_placement(out, &diagram.board)), &options)?;

    let (size, side) = (format!(r#"width="{WHOLE}" height="{WHOLE}""#), 8.0 * SQUARE);
    let mut svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WHOLE} {WHOLE}" role="img">"#);
    svg += &format!(r##"<!-- {CREDIT} --><rect {size} fill="#fff"/>"##);
    svg += &format!(r#"<g transform="translate({MARGIN} {MARGIN})">{board}"#);
    svg += r##"<g fill="none" stroke="#4a3728" stroke-width="1.2" stroke-linecap="round" stroke-linejoin="round">"##;
    svg += &format!(r#"<rect width="{side}" height="{side}"/>"#);
    let middle = |index: u8| (f32::from(index) + 0.5) * SQUARE;
    for index in 0..8 {
        let square = diagram.square_at(index, index);
        let labels = [
            (FILES[usize::from(square.file())], middle(index) - 3.0, 8.0 * SQUARE + 4.5),
            (RANKS[usize::from(square.rank())], -13.0, middle(index) - 4.5),
        ];
        for (strokes, x, y) in labels {
            let _ = write!(svg, r#"<path transform="translate({x} {y})" d="{strokes}"/>"#);
        }
    }
    svg += r##"</g><g opacity=".55" fill="#14551e">"##;
    for (column, row) in (0..64).map(|index| (index % 8, index / 8)) {
        let square = diagram.square_at(column, row);
        let look = if diagram.board.occupied().contains(square) {
            r##"r="20" fill="none" stroke="#14551e" stroke-width="4""##
        } else {
            r#"r="7""#
        };
        if diagram.reachable().contains(square) {
            let _ = write!(svg, r#"<circle cx="{}" cy="{}" {look}/>"#, middle(column), middle(row));
        }
    }
    Ok(svg + "</g></g></svg>\n")
}

fn shape(marking: &Marking) -> Shape {
    let brush = match marking.color {
        b'R' => "red",
        b'Y' => "yellow",
        b'B' => "blue",
        _ => "green",
    };
    let dest = marking.to.filter(|&to| to != marking.from).map(|to| to.to_string());
    Shape {
        orig: marking.from.to_string(),
        dest,
        brush: brush.to_owned(),
        text: None,
        arrow: ArrowShape::Auto,
        width: None,
    }
}
