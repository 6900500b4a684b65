//! The state of `view`, and moving among its games and their positions.

use std::io;

use ratatui::layout::{Position as Point, Rect};

use super::board::BoardArea;
use super::edits::{Edits, UnsavedGame};
use super::game_text::GameText;
use super::line_editor::LineEditor;
use super::panels::{EnginePanel, Offer, ReferencePanel};
use super::search::{SearchProgress, WordSearch};
use super::tag_form::TagForm;
use super::{Collection, OpenedGame};
use crate::chess::rules::{Move, Position, Square};
use crate::finding::{Severity, printable};
use crate::game::{Game, NodeId};
use crate::pgn::replay::{Depth, Options, Parser};
use crate::presentation::game_display::{ShownGame, Step};

/// What the prompt in the footer asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Words,
    Number,
    Moves,
    /// The move that belongs in the place of the current one.
    Correction,
    Comment,
    Signs,
    FileName {
        then_quit: bool,
    },
}

#[derive(Debug)]
pub(super) enum Mode {
    Game,
    /// The list has the whole window.
    List,
    Help,
    Asking(Question, LineEditor),
    Searching(WordSearch),
    Tags(TagForm),
    /// A pawn has been moved to the last rank, and one of these moves is to be chosen.
    Promoting(Vec<Move>),
    Quitting,
}

/// The user's wish to save the games.
#[derive(Debug)]
pub(crate) struct SaveRequest {
    pub name: String,
    pub then_quit: bool,
}

pub(crate) struct Viewer<C> {
    pub games: C,
    pub(super) index: u64,
    /// The game on show, with its current step and orientation. This is `None` until the first game has been read.
    pub(super) opened: Option<OpenedGame>,
    /// The collection's own game, while a game of the reference is on show.
    pub(super) left_for_example: Option<OpenedGame>,
    pub(super) text: GameText,
    pub(super) mode: Mode,
    /// A message that stays until the next input.
    pub(super) message: Option<String>,
    /// Where the list was last drawn, and the game in its first row.
    pub(super) list: (Rect, u64),
    pub(super) board: Option<BoardArea>,
    /// The rows of the panels that answer to a click.
    pub(super) offers: Vec<(Rect, Offer)>,
    /// The piece that has been clicked, and where, for as long as the button is held.
    pub(super) selected: Option<(Square, Option<Point>)>,
    pub(super) is_flipped: bool,
    pub(super) last_query: String,
    pub edits: Edits,
    /// The edits that an earlier run has left, until the user restores them.
    pub recovered: Vec<UnsavedGame<Game>>,
    pub engine: Option<EnginePanel>,
    pub is_engine_paused: bool,
    pub reference: Option<ReferencePanel>,
    /// The file that `s` saves to without asking.
    pub output: Option<String>,
    /// The name that is offered when one is asked for.
    pub usual_output: String,
    pub save_request: Option<SaveRequest>,
}

impl<C: Collection> Viewer<C> {
    pub fn new(games: C) -> Self {
        Self {
            games,
            index: 0,
            opened: None,
            left_for_example: None,
            text: GameText::default(),
            mode: Mode::Game,
            message: None,
            list: (Rect::ZERO, 0),
            board: None,
            offers: Vec::new(),
            selected: None,
            is_flipped: false,
            last_query: String::new(),
            edits: Edits::default(),
            recovered: Vec::new(),
            engine: None,
            is_engine_paused: false,
            reference: None,
            output: None,
            usual_output: String::new(),
            save_request: None,
        }
    }

    pub fn tell(&mut self, message: &str) {
        self.message = Some(printable(message));
    }

    /// Shows a message that must not take the place of another.
    pub fn mention(&mut self, message: &str) {
        self.message.get_or_insert_with(|| printable(message));
    }

    /// Whether a search is under way, so that [`Self::work`] should be called again at once.
    pub fn is_busy(&self) -> bool {
        matches!(&self.mode, Mode::Searching(search) if search.next < self.games.extent().count)
    }

    pub(super) fn step(&self) -> Option<&Step> {
        self.opened.as_ref().and_then(|opened| opened.game.steps.get(opened.step))
    }

    pub fn position(&self) -> Option<Position> {
        self.step().map(|step| step.position)
    }

    /// The positions from the game's start to the current one, and the moves between them.
    pub fn line(&self) -> (Vec<Position>, Vec<Move>) {
        let steps = self.opened.as_ref().map_or(&[][..], |opened| &opened.game.steps);
        let mut path = Vec::from_iter(std::iter::successors(self.step(), |step| steps.get(step.parent?)));
        path.reverse();
        (path.iter().map(|step| step.position).collect(), path.iter().skip(1).filter_map(|step| step.played).collect())
    }

    /// Opens the first game once it has been read, or else advances the search a little.
    pub fn work(&mut self) -> io::Result<()> {
        if self.opened.is_none() {
            return self.open(0);
        }
        let Mode::Searching(search) = &mut self.mode else { return Ok(()) };
        let progress = search.advance(&mut self.games, &self.edits)?;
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

    pub(super) fn go(&mut self, step: Option<usize>) {
        if let Some((opened, step)) = self.opened.as_mut().zip(step) {
            opened.step = step;
            self.selected = None;
        }
    }

    pub(super) fn go_to_node(&mut self, node: NodeId) {
        self.go(self.opened.as_ref().and_then(|opened| opened.game.steps.iter().position(|step| step.node == node)));
    }

    /// Shows another version of the current game, at one of its moves.
    pub(super) fn show_version(&mut self, game: Game, node: NodeId) {
        let Some(opened) = &mut self.opened else { return };
        opened.game = ShownGame::of(&game, &[], self.games.language());
        opened.source = Ok(game);
        opened.step = 0;
        self.text.forget_rows();
        self.go_to_node(node);
    }

    pub(super) fn open_near(&mut self, distance: i64) -> io::Result<()> {
        let index = self.index.saturating_add_signed(distance).min(self.games.extent().count.saturating_sub(1));
        if index == self.index { Ok(()) } else { self.open(index) }
    }

    pub(super) fn open(&mut self, index: u64) -> io::Result<()> {
        if index >= self.games.extent().count {
            return Ok(());
        }
        let opened = self.games.open(index)?;
        let viewer = if self.is_flipped { !opened.viewer } else { opened.viewer };
        self.index = index;
        self.opened = Some(OpenedGame { viewer, ..opened });
        self.left_for_example = None;
        self.selected = None;
        self.text = GameText::default();
        if let Some(edited) = self.edits.get(index) {
            self.show_version(edited.clone(), self.step().map_or(NodeId::ROOT, |step| step.node));
        }
        Ok(())
    }

    /// Shows one of the reference's games, at the position that is on the board.
    pub(super) fn open_example(&mut self, place: usize) {
        let Some((position, viewer)) = self.position().zip(self.opened.as_ref().map(|opened| opened.viewer)) else {
            return;
        };
        let reference = self.reference.as_ref().filter(|reference| reference.is_about(&position));
        let Some(example) = reference.and_then(|reference| reference.examples.get(place)) else { return };
        let mut parser = Parser::new(Options::with_variants(Severity::Error));
        let view = parser.read(&example.text, 0, Depth::Annotations);
        let opened = OpenedGame::of(&view, self.games.language(), example.file.clone(), 0);
        let step = opened.game.steps.iter().position(|step| step.position.repeats(&position)).unwrap_or(0);
        let source = Err("A game of the reference cannot be edited. Esc returns to your own.".to_owned());
        let left = self.opened.replace(OpenedGame { step, viewer, source, ..opened });
        self.left_for_example = self.left_for_example.take().or(left);
        self.selected = None;
        self.text = GameText::default();
    }

    pub(super) fn leave_example(&mut self) {
        if let Some(own) = self.left_for_example.take() {
            self.opened = Some(own);
            self.text = GameText::default();
        }
    }
}
