//! What each key and click does in `view`.

use std::io;

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Position as Point;

use super::line_editor::LineEditor;
use super::panels::{MAX_LINE_PLIES, Offer};
use super::pointing::{moves_onto, piece_among};
use super::search::WordSearch;
use super::viewer::{Mode, Question, SaveRequest, Viewer};
use super::{Collection, Flow, Input, OpenedGame};
use crate::chess::rules::{History, Role, Square};
use crate::finding::{counted, printable};
use crate::game::arbiter::{Arbiter, PlayRules, Reply};

impl<C: Collection> Viewer<C> {
    pub fn take(&mut self, input: Input) -> io::Result<Flow> {
        if !matches!(input, Input::Resize | Input::Release(_)) {
            self.message = None;
        }
        let has_unsaved = self.edits.unsaved().next().is_some();
        match (input, &mut self.mode) {
            // What has been typed counts as an edit, so that it is kept with the others.
            (Input::Interrupt, Mode::Asking(Question::Moves | Question::Comment, _)) => {
                return self.take(Input::Key(KeyCode::Enter)).map(|_| Flow::Quit);
            }
            (Input::Interrupt, Mode::Tags(_)) => return self.take(Input::Key(KeyCode::Esc)).map(|_| Flow::Quit),
            (Input::Interrupt, _) | (Input::Key(KeyCode::Char('d')), Mode::Quitting) => return Ok(Flow::Quit),
            (Input::Key(KeyCode::Char('q')), Mode::Game | Mode::List | Mode::Searching(_)) if !has_unsaved => {
                return Ok(Flow::Quit);
            }
            (Input::Key(KeyCode::Char('q')), Mode::Game | Mode::List | Mode::Searching(_)) => {
                self.mode = Mode::Quitting
            }
            (Input::Key(KeyCode::Char('s')), Mode::Quitting) => self.save(true),
            (Input::Release(point), Mode::Game) => self.release(point),
            (Input::Resize | Input::Release(_), _) => {}
            (Input::Key(key), Mode::Tags(form)) => {
                if form.take(key) {
                    self.finish_tags();
                }
            }
            (Input::Key(KeyCode::Esc), Mode::Game) if self.selected.take().is_none() => self.leave_example(),
            (Input::Key(KeyCode::Esc), _) | (Input::Key(_) | Input::Press(_), Mode::Help) => self.mode = Mode::Game,
            (Input::Key(KeyCode::Enter), Mode::Asking(question, typed)) => {
                let question = *question;
                let typed = typed.text();
                self.mode = Mode::Game;
                self.answer(question, &typed)?;
            }
            (Input::Key(key), Mode::Asking(_, typed)) => typed.take(key),
            (Input::Key(_) | Input::Press(_), Mode::Promoting(_)) => self.choose_promotion(input),
            (
                _,
                Mode::Asking(..)
                | Mode::Searching(_)
                | Mode::Help
                | Mode::Tags(_)
                | Mode::Promoting(_)
                | Mode::Quitting,
            ) => {}
            (Input::Key(key), Mode::List) => self.key_in_list(key)?,
            (Input::Key(key), Mode::Game) => self.key_in_game(key)?,
            (Input::Press(point), _) => self.press(point)?,
            (Input::Wheel(turn, point), _) if self.list.0.contains(point) => self.open_near(turn as i64)?,
            (Input::Wheel(turn, _), _) => self.text.scroll(3 * turn),
        }
        Ok(Flow::Continue)
    }

    fn key_in_game(&mut self, key: KeyCode) -> io::Result<()> {
        let Some(OpenedGame { game, step: index, .. }) = &self.opened else { return Ok(()) };
        let index = *index;
        let step = game.steps.get(index);
        let across = |direction| game.alternative(index, direction).or_else(|| self.text.step_across(index, direction));
        match key {
            KeyCode::Right | KeyCode::Char(' ') => self.go(step.and_then(|step| step.next)),
            KeyCode::Left => self.go(step.and_then(|step| step.parent)),
            KeyCode::Home => self.go(Some(0)),
            KeyCode::End => self.go(Some(game.end_of_line(index))),
            KeyCode::Down => self.go(across(1)),
            KeyCode::Up => self.go(across(-1)),
            KeyCode::Char('r') => self.go(Some(game.last_main_step_before(index))),
            KeyCode::PageDown => self.text.scroll_pages(1),
            KeyCode::PageUp => self.text.scroll_pages(-1),
            KeyCode::Char('f') => {
                self.is_flipped ^= true;
                self.opened.iter_mut().chain(&mut self.left_for_example).for_each(|own| own.viewer = !own.viewer);
            }
            KeyCode::Char('F') => self.message = step.map(|step| step.position.fen()),
            KeyCode::Char('m') => self.ask_for_edit(Question::Moves),
            KeyCode::Char('R') => self.ask_for_edit(Question::Correction),
            KeyCode::Char('c') => self.ask_for_edit(Question::Comment),
            KeyCode::Char('a') => self.ask_for_edit(Question::Signs),
            KeyCode::Char('t') => self.open_tags(),
            KeyCode::Char('P') => self.promote_variation(),
            KeyCode::Char('x') | KeyCode::Delete => self.delete_move(),
            KeyCode::Char('X') => self.delete_variation(),
            KeyCode::Char('u') => self.undo(),
            KeyCode::Char('U') => self.restore()?,
            KeyCode::Char('e' | 'l') if self.engine.is_none() => {
                self.tell("There is no engine; start view with --engine.")
            }
            KeyCode::Char('e') => self.is_engine_paused ^= true,
            KeyCode::Char('l') => self.add_engine_line(),
            KeyCode::Char(digit @ '1'..='9') => self.open_example(usize::from(digit as u8 - b'1')),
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
            KeyCode::Char('/') => self.mode = Mode::Asking(Question::Words, LineEditor::default()),
            KeyCode::Char('g') => self.mode = Mode::Asking(Question::Number, LineEditor::default()),
            KeyCode::Char('s') => self.save(false),
            KeyCode::Char('S') => self.ask_for_name(false),
            KeyCode::Char('?') => self.mode = Mode::Help,
            _ => {}
        }
        Ok(())
    }

    fn save(&mut self, then_quit: bool) {
        match self.output.clone() {
            Some(name) => {
                self.mode = Mode::Game;
                self.save_request = Some(SaveRequest { name, then_quit });
            }
            None => self.ask_for_name(then_quit),
        }
    }

    fn ask_for_name(&mut self, then_quit: bool) {
        self.mode = Mode::Asking(Question::FileName { then_quit }, LineEditor::of(&self.usual_output));
    }

    fn answer(&mut self, question: Question, typed: &str) -> io::Result<()> {
        let line = printable(typed.trim());
        match question {
            Question::Words => {
                if !line.is_empty() {
                    self.last_query = line;
                }
                if !self.last_query.is_empty() {
                    self.mode = Mode::Searching(WordSearch::new(&self.last_query, self.index));
                }
            }
            Question::Comment => self.set_comment(typed),
            Question::Signs => self.set_signs(&line),
            _ if line.is_empty() => {}
            Question::Number => self.open_numbered(&line)?,
            Question::Moves => self.enter_moves(&line),
            Question::Correction => self.correct_move(&line),
            Question::FileName { then_quit } => self.save_request = Some(SaveRequest { name: line, then_quit }),
        }
        Ok(())
    }

    fn open_numbered(&mut self, typed: &str) -> io::Result<()> {
        let extent = self.games.extent();
        match typed.replace(',', "").parse::<u64>() {
            Ok(number) if (1..=extent.count).contains(&number) => self.open(number - 1)?,
            Ok(number) if number > extent.count && extent.is_growing => {
                self.open_near(i64::MAX)?;
                self.tell("That game has not been read yet; this is the last so far.");
            }
            _ => self.tell(&format!("The list has {}.", counted(extent.count, "game"))),
        }
        Ok(())
    }

    fn add_engine_line(&mut self) {
        let found = self.position().and_then(|position| self.engine.as_ref()?.lines_at(&position)?.lines.first());
        match found.map(|best| Vec::from_iter(best.line.iter().copied().take(MAX_LINE_PLIES))) {
            Some(line) => self.add_line(&line),
            None => self.tell("The engine has no line here yet."),
        }
    }

    fn press(&mut self, point: Point) -> io::Result<()> {
        let (list, first) = self.list;
        if list.contains(point) {
            self.mode = Mode::Game;
            return self.open(first + u64::from(point.y - list.y));
        }
        if !matches!(self.mode, Mode::Game) {
            return Ok(());
        }
        match self.offers.iter().find(|(row, _)| row.contains(point)).map(|(_, offer)| offer.clone()) {
            Some(Offer::Moves(moves)) => self.add_line(&moves),
            Some(Offer::Example(place)) => self.open_example(place),
            None if self.squares_at(point).is_empty() => self.go(self.text.step_at(point)),
            None => self.press_board(point),
        }
        Ok(())
    }

    fn squares_at(&self, point: Point) -> Vec<Square> {
        let diagram = self.step().zip(self.opened.as_ref()).map(|(step, opened)| step.diagram(opened.viewer));
        self.board.zip(diagram).map_or(Vec::new(), |(board, diagram)| board.squares_at(point, &diagram))
    }

    fn press_board(&mut self, point: Point) {
        let Some(position) = self.position().filter(|_| !self.put_down(point)) else { return };
        match piece_among(&position, self.squares_at(point)) {
            Ok(Some(square)) => self.selected = Some((square, Some(point))),
            Ok(None) => self.explain_attempt(point),
            Err(doubt) => self.tell(doubt),
        }
    }

    fn release(&mut self, point: Point) {
        let Some((square, pressed)) = &mut self.selected else { return };
        let from = *square;
        if pressed.take().is_some_and(|own| own != point)
            && !self.put_down(point)
            && !self.squares_at(point).contains(&from)
        {
            self.explain_attempt(point);
        }
    }

    /// Moves the selected piece to a point, if it can go there. Returns whether the point is on one of its dots.
    fn put_down(&mut self, point: Point) -> bool {
        let Some(position) = self.position() else { return false };
        match moves_onto(&position, self.selected.map(|(square, _)| square), &self.squares_at(point)) {
            Ok(moves) if moves.is_empty() => return false,
            Ok(moves) if moves.len() == 1 => self.add_line(&moves),
            Ok(moves) => self.mode = Mode::Promoting(moves),
            Err(doubt) => self.tell(doubt),
        }
        true
    }

    fn explain_attempt(&mut self, point: Point) {
        let Some(((from, _), position)) = self.selected.take().zip(self.position()) else { return };
        let [to] = self.squares_at(point)[..] else { return };
        let mut arbiter = Arbiter::new(History::from(position), PlayRules::Friendly, self.games.language());
        if let Reply::Said(reason) = arbiter.attempt(from, to) {
            self.tell(&reason);
        }
    }

    /// Enter, or a second click on the square, chooses the queen.
    fn choose_promotion(&mut self, input: Input) {
        let Mode::Promoting(moves) = std::mem::replace(&mut self.mode, Mode::Game) else { return };
        let role = match input {
            Input::Key(KeyCode::Char(c)) => {
                u8::try_from(c).ok().and_then(|c| Role::from_letter(c.to_ascii_uppercase()))
            }
            Input::Key(KeyCode::Enter) => Some(Role::Queen),
            Input::Press(point) => self.squares_at(point).contains(&moves[0].to()).then_some(Role::Queen),
            _ => None,
        };
        moves.into_iter().filter(|played| played.promotion() == role).for_each(|played| self.add_line(&[played]));
    }
}
