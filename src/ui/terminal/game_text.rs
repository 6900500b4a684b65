//! A game's text, broken into the rows of a panel that scrolls.

use ratatui::layout::{Position as Point, Rect};
use ratatui::style::Style;

use super::canvas::{CHOSEN, COMMENT, Canvas, ERROR, FAINT, PLAIN, STRONG, WARNING, indented, width};
use crate::finding::Severity;
use crate::presentation::game_display::{Paragraph, Run, ShownGame};

#[derive(Debug, Clone)]
struct Word {
    column: u16,
    text: String,
    style: Style,
    step: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct GameText {
    rows: Vec<Vec<Word>>,
    /// The area in which the text was last drawn.
    area: Rect,
    first_row: usize,
    /// The step that was last scrolled into view.
    followed: Option<usize>,
}

impl GameText {
    /// Draws the text, and scrolls to the current step if the step or the area has changed. The rows are cached, so
    /// another game needs a new `GameText`.
    pub fn draw(&mut self, canvas: &mut Canvas<'_>, area: Rect, game: &ShownGame, current: usize) {
        if area.width != self.area.width {
            self.rows = game.paragraphs.iter().flat_map(|paragraph| wrap(paragraph, area.width - 1)).collect();
        }
        if self.followed != Some(current) || self.area != area {
            self.area = area;
            self.followed = Some(current);
            self.follow(current);
        }
        for (line, row) in area.rows().zip(&self.rows[self.first_row..]) {
            for word in row {
                let style = if word.step == Some(current) { CHOSEN } else { word.style };
                canvas.write(indented(line, word.column), &word.text, style);
            }
        }
        let has_more = [self.first_row > 0, self.first_row + usize::from(area.height) < self.rows.len()];
        for ((sign, y), has_more) in [("↑", area.y), ("↓", area.bottom().saturating_sub(1))].into_iter().zip(has_more)
        {
            canvas.write(Rect::new(area.right(), y, 1, 1), if has_more { sign } else { "" }, FAINT);
        }
    }

    /// Makes the text be laid out afresh after an edit, without losing its place.
    pub fn forget_rows(&mut self) {
        self.area = Rect::ZERO;
    }

    /// Scrolls to show a move, and as much as possible of the comments on it.
    fn follow(&mut self, step: usize) {
        let row = self.row_of(step);
        let height = usize::from(self.area.height);
        let own = row.unwrap_or(0);
        let next = self.row_of(step + 1).unwrap_or(self.rows.len());
        if !(self.first_row.saturating_sub(1)..=self.first_row + height).contains(&own) {
            self.first_row = own.saturating_sub(height / 3);
        }
        let highest = own.saturating_sub(usize::from(height > 4));
        self.first_row = self.first_row.max((next.max(own + 2) + 1).saturating_sub(height)).min(highest);
        self.scroll(0);
    }

    pub fn scroll(&mut self, rows: isize) {
        let last = self.rows.len().saturating_sub(self.area.height.into());
        self.first_row = self.first_row.saturating_add_signed(rows).min(last);
    }

    pub fn scroll_pages(&mut self, pages: isize) {
        self.scroll(pages * (self.area.height as isize - 1).max(1));
    }

    fn row_of(&self, step: usize) -> Option<usize> {
        self.rows.iter().position(|row| row.iter().any(|word| word.step == Some(step)))
    }

    /// The first move in the nearest row of moves below a step, or above it if `direction` is negative.
    pub fn step_across(&self, step: usize, direction: isize) -> Option<usize> {
        let first_move = |row: &Vec<Word>| row.iter().find_map(|word| word.step);
        match self.row_of(step) {
            Some(row) if direction < 0 => self.rows[..row].iter().rev().find_map(first_move).or(Some(0)),
            None if direction < 0 => None,
            row => self.rows[row.map_or(0, |row| row + 1)..].iter().find_map(first_move),
        }
    }

    pub fn step_at(&self, point: Point) -> Option<usize> {
        let inside = Some(point).filter(|point| self.area.contains(*point))?;
        let row = self.rows.get(self.first_row + usize::from(inside.y - self.area.y))?;
        let column = inside.x - self.area.x;
        row.iter().find(|word| (word.column..word.column + width(&word.text)).contains(&column))?.step
    }
}

fn wrap(paragraph: &Paragraph, room: u16) -> Vec<Vec<Word>> {
    let margin = (2 * paragraph.indent as u16).min(room / 3);
    let branch = Word { column: margin.saturating_sub(2), text: "└".to_owned(), style: FAINT, step: None };
    let mut rows = Vec::new();
    let mut row = Vec::from_iter(paragraph.opens_line.then_some(branch));
    let mut column = margin;
    for word in words(paragraph, room - margin) {
        if column > margin && column + width(&word.text) > room {
            rows.push(std::mem::take(&mut row));
            column = margin;
        }
        let next = column + width(&word.text) + 1;
        row.push(Word { column, ..word });
        column = next;
    }
    rows.push(row);
    rows
}

/// Splits a paragraph into words. Only a move may be wider than `room`. Brackets are joined to their neighbours.
fn words(paragraph: &Paragraph, room: u16) -> Vec<Word> {
    let mut words = Vec::<Word>::new();
    let mut opening = "";
    let mut move_style = if paragraph.indent == 0 { STRONG } else { PLAIN };
    for run in &paragraph.runs {
        let (text, style, step) = match run {
            Run::Move { step, text } => (text.clone(), move_style, Some(*step)),
            Run::Comment(text) => (text.clone(), COMMENT, None),
            Run::Finding(Severity::Error, text) => (format!("error: {text}"), ERROR, None),
            Run::Finding(severity, text) => (format!("{severity}: {text}"), WARNING, None),
            Run::Result(text) => (text.clone(), STRONG, None),
            Run::Diagram { .. } => continue,
            Run::Open => {
                opening = "(";
                move_style = FAINT;
                continue;
            }
            Run::Close => {
                words.last_mut().into_iter().for_each(|last| last.text.push(')'));
                move_style = PLAIN;
                continue;
            }
        };
        let text = std::mem::take(&mut opening).to_owned() + &text;
        let word = |text: &str| Word { column: 0, text: text.to_owned(), style, step };
        if step.is_some() {
            words.push(word(&text));
        } else {
            let pieces = text.split(' ').flat_map(|long| textwrap::wrap(long, usize::from(room)));
            words.extend(pieces.map(|piece| word(&piece)));
        }
    }
    words
}
