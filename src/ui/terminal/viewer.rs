//! The state of `view`, and what each input does to it.

use std::io;

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Position as Point, Rect};

use super::game_text::GameText;
use super::search::{SearchProgress, WordSearch};
use super::{Collection, Flow, Input, OpenedGame};
use crate::finding::{counted, printable};

/// What the prompt in the footer asks for: words to find, or a game's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Words,
    Number,
}

#[derive(Debug)]
pub(super) enum Mode {
    Game,
    /// The list has the whole window.
    List,
    Help,
    Asking(Question, String),
    Searching(WordSearch),
}

pub(crate) struct Viewer<C> {
    pub(super) games: C,
    pub(super) index: u64,
    /// The game on show, with its current step and orientation. This is `None` until the first game has been read.
    pub(super) opened: Option<OpenedGame>,
    pub(super) text: GameText,
    pub(super) mode: Mode,
    /// A message that stays in the footer until the next input.
    pub(super) message: Option<String>,
    /// Where the list was last drawn, and the game in its first row.
    pub(super) list: (Rect, u64),
    is_flipped: bool,
    last_query: String,
}

impl<C: Collection> Viewer<C> {
    pub fn new(games: C) -> Self {
        Self {
            games,
            index: 0,
            opened: None,
            text: GameText::default(),
            mode: Mode::Game,
            message: None,
            list: (Rect::ZERO, 0),
            is_flipped: false,
            last_query: String::new(),
        }
    }

    pub fn tell(&mut self, message: &str) {
        self.message = Some(printable(message));
    }

    /// Whether a search is under way, so that [`Self::work`] should be called again at once.
    pub fn is_busy(&self) -> bool {
        matches!(&self.mode, Mode::Searching(search) if search.next < self.games.extent().count)
    }

    /// Opens the first game once it has been read, or else advances the search a little.
    pub fn work(&mut self) -> io::Result<()> {
        if self.opened.is_none() {
            return self.open(0);
        }
        let Mode::Searching(search) = &mut self.mode else { return Ok(()) };
        let progress = search.advance(&mut self.games)?;
        if progress == SearchProgress::Unfinished {
            return Ok(());
        }
        match (progress, std::mem::replace(&mut self.mode, Mode::Game)) {
            (SearchProgress::Found(index), Mode::Searching(search)) => {
                self.message = Some(if index == self.index {
                    format!("No other game has \"{}\".", self.last_query)
                } else {
                    "/ and Enter find the next.".to_owned()
                });
                self.open(index)?;
                self.go(self.opened.as_ref().and_then(|opened| search.step_in(&opened.game)));
            }
            _ => self.message = Some(format!("No game has \"{}\".", self.last_query)),
        }
        Ok(())
    }

    pub fn take(&mut self, input: Input) -> io::Result<Flow> {
        if !matches!(input, Input::Resize | Input::Release(_)) {
            self.message = None;
        }
        match (input, &mut self.mode) {
            (Input::Interrupt, _) => return Ok(Flow::Quit),
            (Input::Key(KeyCode::Char('q')), Mode::Game | Mode::List | Mode::Searching(_)) => return Ok(Flow::Quit),
            (Input::Resize | Input::Release(_), _) => {}
            (Input::Key(KeyCode::Esc), _) | (Input::Key(_) | Input::Press(_), Mode::Help) => self.mode = Mode::Game,
            (Input::Key(KeyCode::Char(c)), Mode::Asking(_, typed)) => typed.push(c),
            (Input::Key(KeyCode::Backspace), Mode::Asking(_, typed)) => _ = typed.pop(),
            (Input::Key(KeyCode::Enter), Mode::Asking(question, typed)) => {
                let question = *question;
                let typed = printable(typed.trim());
                self.answer(question, typed)?;
            }
            (_, Mode::Asking(..) | Mode::Searching(_) | Mode::Help) => {}
            (Input::Key(key), Mode::List) => self.key_in_list(key)?,
            (Input::Key(key), Mode::Game) => self.key_in_game(key)?,
            (Input::Press(point), _) => self.press(point)?,
            (Input::Wheel(turn, point), _) if self.list.0.contains(point) => self.open_near(turn as i64)?,
            (Input::Wheel(turn, _), _) => self.text.scroll(3 * turn),
        }
        Ok(Flow::Continue)
    }

    fn key_in_game(&mut self, key: KeyCode) -> io::Result<()> {
        let Some(OpenedGame { game, step, .. }) = &self.opened else { return Ok(()) };
        let index = *step;
        let step = game.steps.get(index);
        let across = |direction| game.alternative(index, direction).or_else(|| self.text.step_across(index, direction));
        match key {
            KeyCode::Right | KeyCode::Char(' ') => self.go(step.and_then(|step| step.next)),
            KeyCode::Left => self.go(step.and_then(|step| step.parent)),
            KeyCode::Home => self.go(Some(0)),
            KeyCode::End => self.go(Some(game.end_of_line(index))),
            KeyCode::Down => self.go(across(1)),
            KeyCode::Up => self.go(across(-1)),
            KeyCode::PageDown => self.text.scroll_pages(1),
            KeyCode::PageUp => self.text.scroll_pages(-1),
            KeyCode::Char('f') => {
                self.is_flipped ^= true;
                self.opened.iter_mut().for_each(|opened| opened.viewer = !opened.viewer);
            }
            KeyCode::Tab => self.mode = Mode::List,
            _ => self.key_anywhere(key)?,
        }
        Ok(())
    }

    fn key_in_list(&mut self, key: KeyCode) -> io::Result<()> {
        let page = i64::from(self.list.0.height);
        match key {
            KeyCode::Down => self.open_near(1),
            KeyCode::Up => self.open_near(-1),
            KeyCode::PageDown => self.open_near(page),
            KeyCode::PageUp => self.open_near(-page),
            KeyCode::Home => self.open(0),
            KeyCode::End => self.open_near(i64::MAX),
            KeyCode::Tab | KeyCode::Enter => {
                self.mode = Mode::Game;
                Ok(())
            }
            _ => self.key_anywhere(key),
        }
    }

    fn key_anywhere(&mut self, key: KeyCode) -> io::Result<()> {
        match key {
            KeyCode::Char('n') => self.open_near(1)?,
            KeyCode::Char('p') => self.open_near(-1)?,
            KeyCode::Char('/') => self.mode = Mode::Asking(Question::Words, String::new()),
            KeyCode::Char('g') => self.mode = Mode::Asking(Question::Number, String::new()),
            KeyCode::Char('?') => self.mode = Mode::Help,
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self, point: Point) -> io::Result<()> {
        let (list, first) = self.list;
        if list.contains(point) {
            self.mode = Mode::Game;
            return self.open(first + u64::from(point.y - list.y));
        }
        if matches!(self.mode, Mode::Game) {
            self.go(self.text.step_at(point));
        }
        Ok(())
    }

    fn answer(&mut self, question: Question, typed: String) -> io::Result<()> {
        self.mode = Mode::Game;
        let extent = self.games.extent();
        match (question, typed.replace(',', "").parse::<u64>()) {
            (Question::Words, _) => {
                if !typed.is_empty() {
                    self.last_query = typed;
                }
                if !self.last_query.is_empty() {
                    self.mode = Mode::Searching(WordSearch::new(&self.last_query, self.index));
                }
            }
            (Question::Number, Ok(number)) if (1..=extent.count).contains(&number) => self.open(number - 1)?,
            (Question::Number, Ok(number)) if number > extent.count && extent.is_growing => {
                self.open_near(i64::MAX)?;
                self.tell("That game has not been read yet; this is the last so far.");
            }
            (Question::Number, _) if typed.is_empty() => {}
            (Question::Number, _) => self.tell(&format!("The list has {}.", counted(extent.count, "game"))),
        }
        Ok(())
    }

    fn go(&mut self, step: Option<usize>) {
        if let Some((opened, step)) = self.opened.as_mut().zip(step) {
            opened.step = step;
        }
    }

    fn open_near(&mut self, distance: i64) -> io::Result<()> {
        let index = self.index.saturating_add_signed(distance).min(self.games.extent().count.saturating_sub(1));
        if index == self.index { Ok(()) } else { self.open(index) }
    }

    fn open(&mut self, index: u64) -> io::Result<()> {
        if index < self.games.extent().count {
            let opened = self.games.open(index)?;
            let viewer = if self.is_flipped { !opened.viewer } else { opened.viewer };
            self.index = index;
            self.opened = Some(OpenedGame { viewer, ..opened });
            self.text = GameText::default();
        }
        Ok(())
    }
}
