//! Putting text on a screen, in colour or without.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Whether a screen is drawn in colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColorMode {
    Colored,
    Plain,
}

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dim();
pub(super) const CHOSEN: Style = Style::new().reversed().bold();
pub(super) const COMMENT: Style = Style::new().fg(Color::Cyan);
pub(super) const ERROR: Style = Style::new().fg(Color::LightRed).bold();
pub(super) const WARNING: Style = Style::new().fg(Color::Yellow);

pub(super) struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub look: ColorMode,
}

impl Canvas<'_> {
    /// Writes on the first row of `area`, and returns the cells that were used. Text that does not fit is cut off.
    pub fn write(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        let area = area.intersection(self.buffer.area);
        if area.is_empty() {
            return Rect { width: 0, ..area };
        }
        let style = if self.look == ColorMode::Plain { Style { fg: None, bg: None, ..style } } else { style };
        let (end, _) = self.buffer.set_stringn(area.x, area.y, fitted(text, area.width), area.width.into(), style);
        Rect { width: end - area.x, height: 1, ..area }
    }

    /// Writes `left` at the start of a row and `right` at its end. If they do not both fit, `left` is cut off.
    pub fn write_ends(&mut self, area: Rect, left: (&str, Style), right: (&str, Style)) {
        let right_width = width(right.0).min(area.width);
        self.write(Rect { width: area.width.saturating_sub(right_width + right_width.min(1)), ..area }, left.0, left.1);
        self.write(Rect { x: area.right() - right_width, width: right_width, ..area }, right.0, right.1);
    }

    pub fn fill(&mut self, area: Rect, symbol: &str, style: Style) {
        let line = symbol.repeat(area.width.into());
        area.rows().for_each(|row| _ = self.write(row, &line, style));
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area.intersection(self.buffer.area), self.buffer);
    }

    /// Draws an empty box in the middle of `around`, and returns the area inside it.
    pub fn dialog(&mut self, around: Rect, title: &str, (columns, rows): (u16, u16)) -> Rect {
        let width = (columns + 4).min(self.buffer.area.width);
        let height = (rows + 2).min(self.buffer.area.height);
        let x = (around.x + around.width / 2).saturating_sub(width / 2);
        let y = (around.y + around.height / 2).saturating_sub(height / 2);
        let area = Rect { x, y, width, height }.clamp(self.buffer.area);
        Clear.render(area, self.buffer);
        Block::bordered().border_type(BorderType::Rounded).title(format!(" {title} ")).render(area, self.buffer);
        Rect { x: area.x + 2, y: area.y + 1, width: width.saturating_sub(4), height: height.saturating_sub(2) }
    }

    /// Draws a box of help text over everything else.
    pub fn help(&mut self, text: &str) {
        let size = (text.lines().map(width).max().unwrap_or(0), text.lines().count() as u16);
        let inside = self.dialog(self.buffer.area, "Help", size);
        inside.rows().zip(text.lines()).for_each(|(row, line)| _ = self.write(row, line, PLAIN));
    }
}

pub(super) fn width(text: &str) -> u16 {
    text.width().try_into().unwrap_or(u16::MAX)
}

fn fitted(text: &str, room: u16) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < room.into()
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The first `rows` rows of an area, and the rest.
pub(super) fn split_rows(area: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(area.height);
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

/// An area without its first columns.
pub(super) fn indented(area: Rect, columns: u16) -> Rect {
    Rect { x: area.x.saturating_add(columns), width: area.width.saturating_sub(columns), ..area }
}
