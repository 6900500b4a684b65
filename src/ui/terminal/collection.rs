//! The games that the viewer goes through, which may still be arriving.

use std::io;

use crate::chess::notation::Language;
use crate::chess::rules::Color;
use crate::game::Game;
use crate::pgn::replay::GameView;
use crate::presentation::game_display::game_of_position;
use crate::presentation::game_display::{Heading, ShownGame};

/// How many games a collection has, and whether more may arrive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GameCount {
    pub count: u64,
    pub is_growing: bool,
}

#[derive(Debug)]
pub(crate) struct OpenedGame {
    pub game: ShownGame,
    /// The game itself, or why it cannot be edited.
    pub source: Result<Game, String>,
    /// The step to show first.
    pub step: usize,
    /// The side to put at the bottom.
    pub viewer: Color,
    /// The game's file. `number` is the game's number in that file.
    pub file: String,
    pub number: u64,
}

impl OpenedGame {
    /// Opens a game that was read with its annotations, at its start.
    pub fn of(view: &GameView<'_>, language: &Language, file: String, number: u64) -> Self {
        let of_line = view.position_line.and_then(|line| game_of_position(line, view.text, language));
        let game = match &of_line {
            Some(game) => ShownGame::of(game, view.faults, language),
            None => ShownGame::of_view(view, language),
        };
        let reason = if !view.is_legal() {
            Some("it cannot be read to its end, and the rest would be lost")
        } else if view.fault_summaries().any(|fault| fault.is_trace()) {
            Some("a sign of a wrong move would be lost; `chesstool fix --guess` repairs it")
        } else if str::from_utf8(view.span.of(view.text)).is_err() {
            Some("its text is not UTF-8; name the file's --encoding")
        } else {
            None
        };
        let source = match reason {
            Some(reason) => Err(format!("This game cannot be edited: {reason}.")),
            None => Ok(of_line.unwrap_or_else(|| Game::of(view))),
        };
        Self { viewer: game.heading.viewer(None), game, source, step: 0, file, number }
    }
}

/// The games that the viewer can show. Every index must be less than the extent's count.
pub(crate) trait Collection {
    fn extent(&self) -> GameCount;
    /// The language in which moves are shown and typed.
    fn language(&self) -> &'static Language;
    fn heading(&mut self, index: u64) -> io::Result<Heading>;
    fn open(&mut self, index: u64) -> io::Result<OpenedGame>;
    /// The game's text as it is in its file.
    fn text(&mut self, index: u64) -> io::Result<Vec<u8>>;
}
