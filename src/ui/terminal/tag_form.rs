//! The form in which a game's tags and its result are edited.

use ratatui::crossterm::event::KeyCode;

use super::canvas::{Canvas, FAINT, PLAIN, STRONG, indented};
use super::line_editor::LineEditor;
use crate::chess::notation::Error;
use crate::finding::printable;
use crate::game::Game;
use crate::pgn::syntax::{DateReading, GameResult, KnownTag, means_unknown, read_date};

/// The tags that every form has, in the order in which a scoresheet gives them.
const USUAL_TAGS: [&str; 9] = ["White", "Black", "Result", "Event", "Site", "Date", "Round", "WhiteElo", "BlackElo"];
/// The label of the last row, in which a further tag is typed.
const NEW_TAG: &str = "Name=value";
const LABEL_COLUMNS: u16 = 14;

#[derive(Debug)]
pub(super) struct TagForm {
    /// Each tag's name, its value when the form was opened, and what has been typed.
    rows: Vec<(String, String, LineEditor)>,
    current: usize,
}

impl TagForm {
    pub fn of(game: &Game) -> Self {
        let follows_from_start = |name: &str| {
            matches!(KnownTag::from_name(name.as_bytes()), Some(KnownTag::Fen | KnownTag::SetUp | KnownTag::Variant))
        };
        let others =
            game.tags().map(|(name, _)| name).filter(|name| !USUAL_TAGS.contains(name) && !follows_from_start(name));
        let row = |name: &str| {
            let value = if name == "Result" { Some(game.result()) } else { game.tag(name) };
            let value = value.filter(|value| !means_unknown(value.as_bytes()) && *value != "*").unwrap_or_default();
            (name.to_owned(), value.to_owned(), LineEditor::of(value))
        };
        Self { rows: USUAL_TAGS.into_iter().chain(others).chain([NEW_TAG]).map(row).collect(), current: 0 }
    }

    /// Returns whether the form is finished.
    pub fn take(&mut self, key: KeyCode) -> bool {
        match key {
            KeyCode::Esc => return true,
            KeyCode::Enter if self.current + 1 == self.rows.len() => return true,
            KeyCode::Enter | KeyCode::Down | KeyCode::Tab => self.current = (self.current + 1) % self.rows.len(),
            KeyCode::Up | KeyCode::BackTab => self.current = self.current.saturating_sub(1),
            key => self.rows[self.current].2.take(key),
        }
        false
    }

    pub fn has_changes(&self) -> bool {
        self.rows.iter().any(|(_, old, typed)| typed.text() != *old)
    }

    /// Writes the changed values into a game. If one is refused, its row becomes the current one.
    pub fn apply(&mut self, game: &mut Game) -> Result<(), String> {
        for (row, (name, old, typed)) in self.rows.iter().enumerate() {
            if typed.text() != *old {
                self.current = row;
                set(game, name, typed.text().trim())?;
            }
        }
        Ok(())
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let whole = canvas.buffer.area;
        let size =
            (whole.width.saturating_sub(8).min(70), (self.rows.len() as u16).min(whole.height.saturating_sub(5)));
        let inside = canvas.dialog(whole, "Tags", size);
        let first = (self.current + 1).saturating_sub(inside.height.into());
        for (area, (row, (name, _, typed))) in inside.rows().zip(self.rows.iter().enumerate().skip(first)) {
            let value = indented(area, LABEL_COLUMNS);
            let is_current = row == self.current;
            let label = ratatui::layout::Rect { width: LABEL_COLUMNS - 1, ..area };
            canvas.write(label, &printable(name), if is_current { STRONG } else { FAINT });
            canvas.write(value, &if is_current { typed.shown(value.width) } else { printable(&typed.text()) }, PLAIN);
        }
    }
}

fn set(game: &mut Game, name: &str, value: &str) -> Result<(), String> {
    let in_words = |error: Error| error.to_string();
    match (name, value) {
        (NEW_TAG, "") => Ok(()),
        (NEW_TAG, pair) => {
            let (name, value) = pair.split_once('=').ok_or("Type a new tag as Name=value.")?;
            set(game, name.trim(), value.trim())
        }
        ("Result", _) => {
            let result =
                if value.is_empty() { Some(GameResult::Unknown) } else { GameResult::from_tag(value.as_bytes()) };
            game.set_result(result.ok_or("A result is 1-0, 0-1, 1/2-1/2 or *.")?);
            Ok(())
        }
        (_, "") => game.remove_tag(name).map_err(in_words),
        ("WhiteElo" | "BlackElo", _) if value.parse::<u16>().is_err() => {
            Err("A rating is a number, such as 1850.".to_owned())
        }
        ("Date", _) => match read_date(value.as_bytes()) {
            DateReading::Standard(date) | DateReading::Loose(date) => {
                game.set_tag(name, &date.to_string()).map_err(in_words)
            }
            _ => Err("Type the date as year, month and day, such as 2024.03.20.".to_owned()),
        },
        _ => game.set_tag(name, value).map_err(in_words),
    }
}
