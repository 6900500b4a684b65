//! One line of text that is being typed.

use ratatui::crossterm::event::KeyCode;

use super::canvas::width;
use super::input::CLEAR_LINE;
use crate::finding::printable;

/// The text before the cursor, and the text after it.
#[derive(Debug, Clone, Default)]
pub(super) struct LineEditor(String, String);

impl LineEditor {
    pub fn of(text: &str) -> Self {
        Self(text.to_owned(), String::new())
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.0, self.1)
    }

    pub fn take(&mut self, key: KeyCode) {
        let Self(before, after) = self;
        match key {
            KeyCode::Char(c) if !c.is_control() => before.push(c),
            KeyCode::Backspace => _ = before.pop(),
            KeyCode::Delete if !after.is_empty() => _ = after.remove(0),
            KeyCode::Left => before.pop().into_iter().for_each(|c| after.insert(0, c)),
            KeyCode::Right if !after.is_empty() => before.push(after.remove(0)),
            CLEAR_LINE => before.clear(),
            KeyCode::Home => *self = Self(String::new(), self.text()),
            KeyCode::End => *self = Self(self.text(), String::new()),
            _ => {}
        }
    }

    /// The text with its cursor. Its start is dropped as far as it takes to keep the cursor within so many columns.
    pub fn shown(&self, columns: u16) -> String {
        let kept = self.0.char_indices().rev().take(columns.into()).map(|(at, _)| &self.0[at..]);
        let before = kept.take_while(|end| width(end) + 8 < columns).last().unwrap_or_default();
        let cut = if before.len() < self.0.len() { "…" } else { "" };
        format!("{cut}{}▏{}", printable(before), printable(&self.1))
    }
}
