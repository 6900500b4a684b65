//! The state of `play` on a terminal, and what each input does to it.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Position as Point, Rect};

use super::board::BoardArea;
use super::game_text::GameText;
use super::pointing::{dots, moves_onto, piece_among};
use super::{Flow, Input};
use crate::chess::rules::{Color, Move, Role, Square};
use crate::finding::printable;
use crate::game::Game;
use crate::game::arbiter::{Arbiter, Reply, Request};
use crate::presentation::diagram::Diagram;
use crate::presentation::game_display::ShownGame;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Dialog {
    /// The moves among which to choose.
    Promotion(Vec<Move>),
    Resignation,
    Help,
}

/// What a click on a button does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Button {
    Ask(Request<'static>),
    Play(Move),
    /// Asks before resigning, so that a stray click does not lose the game.
    ConfirmResignation,
    Cancel,
}

pub(crate) struct PlayScreen {
    pub arbiter: Arbiter,
    pub(super) players: [String; 2],
    pub(super) viewer: Color,
    pub(super) shown: ShownGame,
    pub(super) text: GameText,
    pub(super) typed: String,
    pub(super) message: Option<String>,
    pub(super) dialog: Option<Dialog>,
    /// Where the board was last drawn. `buttons` holds the same for the buttons.
    pub(super) board: Option<BoardArea>,
    pub(super) buttons: Vec<(Rect, Button)>,
    /// The point at which the mouse button was pressed on a piece, for as long as it is held.
    drag_start: Option<Point>,
}

impl PlayScreen {
    /// `players` are White and Black.
    pub fn new(arbiter: Arbiter, players: [String; 2], viewer: Color) -> Self {
        let mut screen = Self {
            arbiter,
            players,
            viewer,
            shown: ShownGame::default(),
            text: GameText::default(),
            typed: String::new(),
            message: None,
            dialog: None,
            board: None,
            buttons: Vec::new(),
            drag_start: None,
        };
        screen.show(Reply::Changed);
        screen
    }

    pub fn viewer(&self) -> Color {
        self.viewer
    }

    /// Brings the screen up to date with what the arbiter has replied.
    pub fn show(&mut self, reply: Reply) {
        let mut game = Game::from(*self.arbiter.history.start());
        self.arbiter.history.moves().for_each(|played| _ = game.push(played));
        self.shown = ShownGame::of(&game, &[], self.arbiter.language);
        self.text = GameText::default();
        self.message = if let Reply::Said(text) = reply { Some(text) } else { None };
    }

    pub(super) fn diagram(&self) -> Diagram {
        let arbiter = &self.arbiter;
        let viewer = self.viewer;
        let selected = dots(&arbiter.position, arbiter.selected());
        let turn = Some(arbiter.position.turn()).filter(|_| arbiter.conclusion.is_none());
        Diagram {
            viewer,
            turn,
            selected,
            last_move: arbiter.history.moves().next_back(),
            ..Diagram::of(&arbiter.position)
        }
    }

    pub fn take(&mut self, input: Input) -> Flow {
        let is_over = self.arbiter.conclusion.is_some();
        let button = match (input, &self.dialog) {
            (Input::Interrupt, _) => return Flow::Quit,
            (Input::Press(point), dialog) => {
                let pressed = self.buttons.iter().find(|(area, _)| area.contains(point)).map(|(_, button)| *button);
                pressed.or(dialog.is_some().then_some(Button::Cancel))
            }
            (Input::Key(key), Some(dialog)) => Some(self.choice(dialog, key)),
            (Input::Key(KeyCode::Char('q') | KeyCode::Enter | KeyCode::Esc), None)
                if is_over && self.typed.is_empty() =>
            {
                return Flow::Quit;
            }
            _ => None,
        };
        match (button, input) {
            (Some(button), _) => return self.push(button),
            (None, Input::Press(point)) if !is_over => self.press(point),
            (None, Input::Release(point)) if self.drag_start.take().is_some_and(|drag_start| drag_start != point) => {
                _ = self.put_down(point)
            }
            (None, Input::Wheel(turn, _)) => self.text.scroll(3 * turn),
            (None, Input::Key(KeyCode::Char(c))) => self.typed += &printable(&c.to_string()),
            (None, Input::Key(KeyCode::Backspace)) => _ = self.typed.pop(),
            (None, Input::Key(KeyCode::Esc)) => {
                self.typed.clear();
                self.arbiter.deselect();
            }
            (None, Input::Key(KeyCode::Enter)) => {
                let line = std::mem::take(&mut self.typed);
                return Request::read(&line).map_or(Flow::Continue, |request| self.ask(request));
            }
            (None, _) => {}
        }
        Flow::Continue
    }

    /// What a key means in a dialog.
    fn choice(&self, dialog: &Dialog, key: KeyCode) -> Button {
        let role = match key {
            KeyCode::Enter => Some(Role::Queen),
            _ => key.as_char().and_then(|letter| Role::from_letter(u8::try_from(letter).ok()?.to_ascii_uppercase())),
        };
        match dialog {
            Dialog::Promotion(moves) => moves
                .iter()
                .find(|played| played.promotion() == role)
                .map_or(Button::Cancel, |&played| Button::Play(played)),
            Dialog::Resignation if key == KeyCode::Char('y') => Button::Ask(Request::Resign),
            Dialog::Resignation | Dialog::Help => Button::Cancel,
        }
    }

    fn push(&mut self, button: Button) -> Flow {
        self.dialog = None;
        match button {
            Button::Ask(request) => return self.ask(request),
            Button::Play(played) => self.play(&[played]),
            Button::ConfirmResignation => self.dialog = Some(Dialog::Resignation),
            Button::Cancel => {}
        }
        Flow::Continue
    }

    fn ask(&mut self, request: Request<'_>) -> Flow {
        let promotions =
            if let Request::Move(text) = request { self.arbiter.promotions_meant_by(text) } else { Vec::new() };
        match request {
            Request::Quit => return Flow::Quit,
            Request::Help => self.dialog = Some(Dialog::Help),
            Request::Flip => self.viewer = !self.viewer,
            _ if self.arbiter.conclusion.is_some() && request != Request::Undo => {}
            _ if !promotions.is_empty() => self.play(&promotions),
            _ => {
                let reply = self.arbiter.answer(request);
                self.show(reply);
            }
        }
        Flow::Continue
    }

    /// Plays the one move, or asks which of several promotions is meant.
    fn play(&mut self, moves: &[Move]) {
        if let [played] = *moves {
            let reply = self.arbiter.play(played);
            self.show(reply);
        } else {
            self.dialog = Some(Dialog::Promotion(moves.to_vec()));
        }
    }

    fn squares_at(&self, point: Point) -> Vec<Square> {
        self.board.map_or(Vec::new(), |board| board.squares_at(point, &self.diagram()))
    }

    fn press(&mut self, point: Point) {
        if self.put_down(point) {
            return;
        }
        match piece_among(&self.arbiter.position, self.squares_at(point)) {
            Ok(Some(square)) => {
                let reply = self.arbiter.select(square);
                self.show(reply);
                self.drag_start = Some(point);
            }
            Ok(None) => self.arbiter.deselect(),
            Err(doubt) => self.message = Some(doubt.to_owned()),
        }
    }

    /// Moves the selected piece to a point, if it can go there. Returns whether the point is on one of its target
    /// squares.
    fn put_down(&mut self, point: Point) -> bool {
        match moves_onto(&self.arbiter.position, self.arbiter.selected(), &self.squares_at(point)) {
            Ok(moves) if moves.is_empty() => return false,
            Ok(moves) => self.play(&moves),
            Err(doubt) => self.message = Some(doubt.to_owned()),
        }
        true
    }
}
