//! What `view` and `play` share: a board with the players' names above and below it, with a panel beside it.

use ratatui::layout::{Position as Point, Rect};
use ratatui::style::Color as Ink;

use super::ColorMode;
use super::board::BoardArea;
use super::canvas::{CHOSEN, Canvas, FAINT, PLAIN, STRONG, indented, width};
use super::sprites::SquareSize;
use crate::chess::rules::Color;
use crate::presentation::diagram::Diagram;
use crate::presentation::game_display::{Step, clock_text};

/// The columns to each side of the squares, which hold the ranks' labels and the evaluation bar.
const GUTTER: u16 = 3;
/// The rows taken by the header, the two players, the files' labels and the footer.
const OTHER_ROWS: u16 = 5;
const MIN_PANEL: u16 = 26;
const ROOMY_PANEL: u16 = 32;

#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub header: Rect,
    pub board: BoardArea,
    pub panel: Rect,
    pub footer: Rect,
}

impl Frame {
    /// Lays out the screen with the largest board that fits. If none fits, this writes a message on the canvas instead.
    pub fn fit(canvas: &mut Canvas<'_>) -> Option<Self> {
        let whole = canvas.buffer.area;
        let needs = |size: SquareSize| {
            let squares = BoardArea::new(size, canvas.look).area();
            let panel = if size.rows == 1 { MIN_PANEL } else { ROOMY_PANEL };
            (size, squares.width + 2 * GUTTER + panel, squares.height + OTHER_ROWS)
        };
        let sizes @ [.., (_, least_columns, least_rows)] = SquareSize::ALL.map(needs);
        let Some((size, _, rows)) = sizes.into_iter().find(|size| size.1 <= whole.width && size.2 <= whole.height)
        else {
            let message = format!("This window is too small: it needs {least_columns} by {least_rows}.");
            let lines = textwrap::wrap(&message, usize::from(whole.width.max(1)));
            whole.rows().zip(lines).for_each(|(row, line)| _ = canvas.write(row, &line, PLAIN));
            return None;
        };
        let board = BoardArea::new(size, canvas.look).at(Point::new(GUTTER, 2 + (whole.height - rows) / 2));
        let beside = indented(Rect { width: whole.width - 1, ..whole }, board.area().right() + GUTTER);
        Some(Self {
            header: Rect { height: 1, ..whole },
            board,
            panel: Rect { y: 2, height: whole.height - 3, ..beside },
            footer: Rect::new(1, whole.height - 1, whole.width - 2, 1),
        })
    }

    pub fn draw_header(&self, canvas: &mut Canvas<'_>, left: &str, right: &str) {
        let style = match canvas.look {
            ColorMode::Colored => PLAIN.fg(Ink::Indexed(231)).bg(Ink::Indexed(24)),
            ColorMode::Plain => PLAIN.reversed(),
        };
        canvas.fill(self.header, " ", style);
        canvas.write_ends(Rect { y: 0, ..self.footer }, (left, style.bold()), (right, style));
    }

    /// `players` are White and Black.
    pub fn draw_board(&self, canvas: &mut Canvas<'_>, diagram: &Diagram, players: &[String; 2], step: &Step) {
        self.board.draw(canvas, diagram);
        let squares = self.board.area();
        for (side, y) in [(!diagram.viewer, squares.y - 1), (diagram.viewer, squares.bottom() + 1)] {
            let row = Rect { y, height: 1, ..squares };
            let is_to_move = diagram.turn == Some(side);
            if is_to_move {
                canvas.write(Rect::new(row.x - 2, y, 1, 1), "▸", STRONG);
            }
            let clock = step.clocks[side as usize].map_or(String::new(), |left| format!(" {} ", clock_text(left)));
            let (name_style, clock_style) = if is_to_move { (STRONG, CHOSEN) } else { (PLAIN, PLAIN) };
            canvas.write_ends(row, ("", PLAIN), (&clock, clock_style));
            let before_clock =
                Rect { width: row.width.saturating_sub(width(&clock) + u16::from(!clock.is_empty())), ..row };
            let holdings = diagram.holdings(side).unwrap_or_default();
            canvas.write_ends(before_clock, (&players[side as usize], name_style), (&holdings, STRONG));
        }
    }

    pub fn draw_bar(&self, canvas: &mut Canvas<'_>, whites_share: f64, viewer: Color) {
        let bar = Rect { x: self.board.area().right() + 1, width: 1, ..self.board.area() };
        let eighths = (viewer.pick(whites_share, 1.0 - whites_share) * f64::from(8 * bar.height)).round() as usize;
        let inks = [Ink::Indexed(253), Ink::Indexed(238)];
        let style = PLAIN.fg(inks[viewer as usize]).bg(inks[!viewer as usize]);
        for (height, cell) in bar.rows().rev().enumerate() {
            let filled = eighths.saturating_sub(8 * height).min(8);
            match canvas.look {
                ColorMode::Colored => canvas.write(cell, [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"][filled], style),
                ColorMode::Plain if (filled >= 4) == (viewer == Color::White) => canvas.write(cell, "█", PLAIN),
                ColorMode::Plain => canvas.write(cell, "│", FAINT),
            };
        }
    }
}
