mod arguments;
mod scoresheet;

use std::io::{self, BufRead, IsTerminal};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::cli::board_text::{piece_moves, situation};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::diagram::{Diagram, Glyphs, draw_text};
use crate::notation::move_label;
use crate::pgn::GameResult;
use crate::play::{Arbiter, Conclusion, HELP, Reply, Request, Rules};
use crate::rules::{Ending, Square};
pub(super) use arguments::Arguments;
use scoresheet::Scoresheet;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let mut sheet = Scoresheet::open(arguments, console)?;
    let mut arbiter = Arbiter::new(
        sheet.history(),
        if arguments.tournament { Rules::Tournament } else { Rules::Friendly },
        arguments.text.lang,
    );
    let say = |text: &str| console.deliver(None, format!("{text}\n"));
    let show = |arbiter: &mut Arbiter, selected| say(&picture(arbiter, selected, arguments, console));
    show(&mut arbiter, None)?;
    if sheet.outcome() != GameResult::Unknown {
        say(&format!("This game is already over: {}.", sheet.outcome()))?;
        return Ok(Exit::Success);
    }
    sheet.save(&arbiter, console)?;
    let mut keyboard = Keyboard::new()?;
    if arbiter.conclusion.is_none() && !console.is_quiet {
        say("Type a move, or help.")?;
    }
    while arbiter.conclusion.is_none() {
        let Some(line) = keyboard.read(&format!("{} ", move_label(&arbiter.position)))? else { break };
        match Request::read(&line) {
            None => {}
            Some(Request::Quit) => break,
            Some(Request::Help) => say(HELP)?,
            Some(request) => {
                let (plies, reply) = (arbiter.history.len(), arbiter.answer(request));
                let has_moved = arbiter.history.len() != plies;
                if has_moved || arbiter.conclusion.is_some() {
                    sheet.save(&arbiter, console)?;
                }
                match reply {
                    Reply::Said(text) if has_moved => show(&mut arbiter, None).and_then(|()| say(&text))?,
                    Reply::Said(text) => say(&text)?,
                    Reply::Selected(square) => show(&mut arbiter, Some(square))?,
                    Reply::Changed if has_moved => show(&mut arbiter, None)?,
                    Reply::Changed => {}
                }
            }
        }
    }
    if let Some(conclusion) = arbiter.conclusion {
        say(&console.paint(None).bold(announcement(&arbiter, conclusion)))?;
    }
    Ok(Exit::Success)
}

fn picture(arbiter: &mut Arbiter, selected: Option<Square>, arguments: &Arguments, console: &Console) -> String {
    let position = arbiter.position;
    let mut diagram = Diagram { last_move: arbiter.history.moves().next_back(), ..Diagram::of(&position) };
    let caption = match selected {
        Some(square) => piece_moves(&position, square, &diagram.select(&position, square)),
        None if arbiter.conclusion.is_some() => String::new(),
        None => situation(&position, arbiter.ending()),
    };
    let board =
        draw_text(&diagram, if arguments.unicode { Glyphs::Figurines } else { Glyphs::Letters }, console.paint(None).0);
    format!("\n{board}\n{caption}").trim_end_matches('\n').to_owned() + if caption.is_empty() { "\n" } else { "" }
}

fn announcement(arbiter: &Arbiter, conclusion: Conclusion) -> String {
    let (turn, outcome) = (arbiter.position.turn(), arbiter.outcome());
    let verdict = if outcome == GameResult::Draw {
        format!("{} could never mate, so it is a draw", !turn)
    } else {
        format!("{} wins", !turn)
    };
    match conclusion {
        Conclusion::OnTheBoard(Ending::Checkmate) => format!("Checkmate. {verdict}: {outcome}"),
        Conclusion::OnTheBoard(ending) => format!("The game is drawn by {ending}: {outcome}"),
        Conclusion::Agreement => format!("The game is drawn by agreement: {outcome}"),
        Conclusion::Resignation => format!("{turn} resigns. {verdict}: {outcome}"),
        Conclusion::IllegalMoves => format!("That is {turn}'s second illegal move. {verdict}: {outcome}"),
    }
}

/// With line editing on a terminal, and plain lines from a pipe.
struct Keyboard(Option<DefaultEditor>);

impl Keyboard {
    fn new() -> Result<Self, Failure> {
        let editor = io::stdin()
            .is_terminal()
            .then(|| DefaultEditor::with_config(rustyline::Config::builder().auto_add_history(true).build()));
        editor.transpose().map(Self).map_err(|error| Failure::new(error.to_string()))
    }

    /// `None` at the end of input.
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
