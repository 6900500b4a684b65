//! The board: where its squares are on the screen, and how they are drawn.

use ratatui::layout::{Position as Point, Rect};
use ratatui::style::{Color as Ink, Style};

use super::ColorMode;
use super::canvas::{Canvas, FAINT, PLAIN, STRONG};
use super::sprites::{Sprite, SquareSize};
use crate::chess::rules::{Bitboard, Color, Piece, Role, Square};
use crate::presentation::diagram::{Diagram, solid_figurine};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct BoardArea {
    corner: Point,
    size: SquareSize,
    /// Whether the squares' edges lie halfway through rows. A square two rows high needs this, as it would otherwise
    /// have no middle row for its figurine.
    is_staggered: bool,
}

impl BoardArea {
    pub fn new(size: SquareSize, look: ColorMode) -> Self {
        Self { corner: Point::ORIGIN, size, is_staggered: size.rows == 2 && look == ColorMode::Colored }
    }

    pub fn at(self, corner: Point) -> Self {
        Self { corner, ..self }
    }

    /// The area of the squares, without the labels to the left and below.
    pub fn area(self) -> Rect {
        let height = 8 * self.size.rows + u16::from(self.is_staggered);
        Rect::new(self.corner.x, self.corner.y, 8 * self.size.columns, height)
    }

    /// The cells that are wholly within a square.
    fn cells(self, column: u8, row: u8) -> Rect {
        let SquareSize { columns, rows } = self.size;
        let shared = u16::from(self.is_staggered);
        let x = self.corner.x + u16::from(column) * columns;
        let y = self.corner.y + u16::from(row) * rows;
        Rect::new(x, y + shared, columns, rows - shared)
    }

    /// The squares that show at a point. There are two on a row that two squares share.
    pub fn squares_at(self, point: Point, diagram: &Diagram) -> Vec<Square> {
        let shared = u16::from(self.is_staggered);
        let holds_point = |&(column, row): &(u8, u8)| {
            let own = self.cells(column, row);
            Rect { y: own.y - shared, height: own.height + 2 * shared, ..own }.contains(point)
        };
        places().filter(holds_point).map(|(column, row)| diagram.square_at(column, row)).collect()
    }

    pub fn draw(self, canvas: &mut Canvas<'_>, diagram: &Diagram) {
        for (column, row) in places() {
            let square = diagram.square_at(column, row);
            let cells = self.cells(column, row);
            match canvas.look {
                ColorMode::Colored => self.draw_colored(canvas, diagram, square, cells),
                ColorMode::Plain => draw_plain(canvas, diagram, square, cells),
            }
            if self.is_staggered {
                let own = shade(diagram, square);
                let edge = |y| Rect { y, ..cells };
                match row.checked_sub(1).map(|above| shade(diagram, diagram.square_at(column, above))) {
                    Some(above) => canvas.fill(edge(cells.y - 1), "▄", PLAIN.fg(own).bg(above)),
                    None => canvas.fill(edge(cells.y - 1), "▄", PLAIN.fg(own)),
                }
                if row == 7 {
                    canvas.fill(edge(cells.y + 1), "▀", PLAIN.fg(own));
                }
            }
        }
        for index in 0..8 {
            let [file, rank] = diagram.square_at(index, index).name();
            let at = middle(self.cells(index, index));
            canvas.write(Rect::new(self.corner.x - 2, at.y, 1, 1), &char::from(rank).to_string(), FAINT);
            canvas.write(Rect::new(at.x, self.area().bottom(), 1, 1), &char::from(file).to_string(), FAINT);
        }
    }

    fn draw_colored(self, canvas: &mut Canvas<'_>, diagram: &Diagram, square: Square, cells: Rect) {
        let ground = PLAIN.bg(shade(diagram, square));
        let centre = middle(cells);
        canvas.fill(cells, " ", ground);
        let Some(piece) = diagram.board.piece_at(square) else {
            if diagram.reachable().contains(square) {
                draw_dot(canvas, cells, ground.fg(Ink::Indexed(22)));
            }
            return;
        };
        let ink = ground.fg(Ink::Indexed(piece.color.pick(231, 16)));
        let Some(sprite) = Sprite::of(piece.role, self.size) else {
            // The variation selector keeps a pawn from being drawn as an emoji, which has its own colour.
            let selector = if piece.role == Role::Pawn { "\u{fe0e}" } else { "" };
            canvas.write(
                Rect::new(centre.x, centre.y, 1, 1),
                &format!("{}{selector}", solid_figurine(piece.role)),
                ink,
            );
            return;
        };
        for (row, line) in (0..).zip(cells.rows()) {
            canvas.write(line, &String::from_iter((0..cells.width).map(|column| sprite.cell(column, row))), ink);
        }
    }
}

/// The column and row of every square.
fn places() -> impl Iterator<Item = (u8, u8)> {
    (0..64).map(|index| (index % 8, index / 8))
}

fn middle(cells: Rect) -> Point {
    Point::new(cells.x + (cells.width - 1) / 2, cells.y + (cells.height - 1) / 2)
}

fn draw_dot(canvas: &mut Canvas<'_>, cells: Rect, style: Style) {
    let Point { x, y } = middle(cells);
    let rows: &[&str] = match (cells.width % 2, cells.height % 2) {
        (1, _) => &["●"],
        (_, 1) => &["██"],
        _ => &["▄▄", "▀▀"],
    };
    (y..).zip(rows).for_each(|(y, row)| _ = canvas.write(Rect::new(x, y, 2, 1), row, style));
}

/// A square's background colour. All the colours are mid-tones, so that both white and black pieces stand out.
fn shade(diagram: &Diagram, square: Square) -> Ink {
    let marking = diagram.markings.iter().find(|marking| marking.from == square || marking.to == Some(square));
    let is_capturable = diagram.reachable().contains(square) && diagram.board.occupied().contains(square);
    let [light, dark] = match marking.map(|marking| marking.color) {
        _ if diagram.check == Some(square) => [167, 167],
        _ if is_capturable => [173, 173],
        Some(b'R') => [174, 131],
        Some(b'Y') => [179, 172],
        Some(b'B') => [141, 98],
        Some(_) => [71, 28],
        None if diagram.highlighted().contains(square) => [143, 101],
        None => [110, 67],
    };
    Ink::Indexed(if Bitboard::DARK.contains(square) { dark } else { light })
}

/// Draws a square without colour. Pieces are letters, dark squares are shaded, and brackets take the place of
/// highlights.
fn draw_plain(canvas: &mut Canvas<'_>, diagram: &Diagram, square: Square, cells: Rect) {
    canvas.fill(cells, if Bitboard::DARK.contains(square) { "░" } else { " " }, FAINT);
    let letter = diagram.board.piece_at(square).map(|piece| char::from(piece.letter()));
    let text = match letter {
        Some(letter) if diagram.check == Some(square) => format!("!{letter}!"),
        _ if diagram.reachable().contains(square) => format!("({})", letter.unwrap_or('•')),
        _ if diagram.highlighted().contains(square) => format!("[{}]", letter.unwrap_or(' ')),
        Some(letter) => format!(" {letter} "),
        None => return,
    };
    let is_white = diagram.board.piece_at(square).is_some_and(|Piece { color, .. }| color == Color::White);
    let Point { x, y } = middle(cells);
    canvas.write(Rect::new(x - 1, y, 3, 1), &text, if is_white { STRONG } else { PLAIN });
}
