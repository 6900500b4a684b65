//! Playing a game through lines of text, which are typed or piped in.

use std::io::{self, BufRead, IsTerminal};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::Arguments;
use super::game_file::GameFile;
use super::opponent::Opponent;
use crate::chess::notation::move_label;
use crate::chess::rules::{Color, Square};
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::game::arbiter::{Arbiter, HELP, Reply, Request, piece_moves, situation};
use crate::presentation::diagram::{Diagram, Glyphs, draw_text};

pub(super) struct Dialogue<'a> {
    pub arguments: &'a Arguments,
    pub console: &'a Console,
    /// The side at the bottom of the board.
    pub viewer: Color,
}

impl Dialogue<'_> {
    pub fn say(&self, text: &str) -> io::Result<()> {
        self.console.deliver(None, format!("{text}\n"))
    }

    pub fn play(
        &mut self,
        arbiter: &mut Arbiter,
        mut opponent: Option<&mut Opponent>,
        game_file: &mut GameFile,
    ) -> Result<(), Failure> {
        self.show(arbiter, None)?;
        let mut reader = LineReader::new()?;
        if arbiter.conclusion.is_none() && !self.console.is_quiet {
            self.say("Type a move, or help.")?;
        }
        while arbiter.conclusion.is_none() {
            let plies = arbiter.history.len();
            let reply = match opponent.as_mut().filter(|opponent| opponent.is_to_move(arbiter)) {
                Some(opponent) => {
                    opponent.think(&arbiter.history).map(|evaluated| opponent.act(&evaluated, arbiter))?
                }
                None => {
                    let Some(line) = reader.read(&format!("{} ", move_label(&arbiter.position)))? else { break };
                    match Request::read(&line) {
                        None => continue,
                        Some(Request::Quit) => break,
                        Some(Request::Help) => Reply::Said(HELP.to_owned()),
                        Some(Request::Flip) => {
                            self.viewer = !self.viewer;
                            self.show(arbiter, None).map(|()| Reply::Changed)?
                        }
                        Some(request) => arbiter.answer(request),
                    }
                }
            };
            game_file.save(arbiter, self.console)?;
            if arbiter.history.len() != plies {
                self.show(arbiter, None)?;
            }
            match reply {
                Reply::Said(text) => self.say(&text)?,
                Reply::Selected(square) => self.show(arbiter, Some(square))?,
                Reply::Changed => {}
            }
        }
        Ok(())
    }

    pub fn show(&self, arbiter: &mut Arbiter, selected: Option<Square>) -> io::Result<()> {
        let position = arbiter.position;
        let last_move = arbiter.history.moves().next_back();
        let mut diagram = Diagram { viewer: self.viewer, last_move, ..Diagram::of(&position) };
        let caption = match selected {
            Some(square) => format!("\n{}", piece_moves(&position, square, &diagram.select(&position, square))),
            None if arbiter.conclusion.is_some() => String::new(),
            None => format!("\n{}", situation(&position, arbiter.ending())),
        };
        let glyphs = if self.arguments.unicode { Glyphs::Figurines } else { Glyphs::Letters };
        self.say(&format!("\n{}{caption}", draw_text(&diagram, glyphs, self.console.paint(None).0)))
    }
}

/// Reads the player's input, with line editing on a terminal and as plain lines from a pipe.
struct LineReader(Option<DefaultEditor>);

impl LineReader {
    fn new() -> Result<Self, Failure> {
        let editor = io::stdin()
            .is_terminal()
            .then(|| DefaultEditor::with_config(rustyline::Config::builder().auto_add_history(true).build()));
        editor.transpose().map(Self).map_err(|error| Failure::new(error.to_string()))
    }

    /// Reads a line, or returns `None` at the end of the input.
    fn read(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        let Some(editor) = &mut self.0 else {
            let line = io::stdin().lock().split(b'\n').next().transpose()?;
            return Ok(line.map(|line| String::from_utf8_lossy(&line).into_owned()));
        };
        match editor.readline(prompt) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(Failure::new(error.to_string())),
        }
    }
}
