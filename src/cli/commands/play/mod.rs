mod scoresheet;

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::examples;
use crate::cli::arguments::{TextArgs, parse_game_numbers};
use crate::cli::board_text::{piece_moves, situation};
use crate::cli::{Console, Exit, Failure, Outcome};
use crate::diagram::{Diagram, Glyphs, draw_text};
use crate::notation::move_label;
use crate::pgn;
use crate::play::{Conclusion, HELP, Reply, Request, Rules, Table};
use crate::query::Ranges;
use crate::rules::{Ending, Square};
use scoresheet::Scoresheet;

/// Play a game: two people at one terminal
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["play -o game.pgn", "play game.pgn -o game.pgn", "play --tournament"]))]
pub(crate) struct Arguments {
    /// A position to start from, or a saved game to go on with
    #[arg(value_name = "FEN|FILE")]
    source: Vec<String>,

    /// FIDE's rules: touch-move, no undo, a second illegal move loses, and draws are claimed
    #[arg(long)]
    tournament: bool,

    /// Save the game here after every change
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Which game of the file to go on with
    #[arg(long, value_name = "N", value_parser = parse_game_numbers)]
    games: Option<Ranges>,

    /// Draw figurines instead of letters
    #[arg(long)]
    unicode: bool,

    #[command(flatten)]
    text: TextArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let mut sheet = Scoresheet::open(arguments, console)?;
    let mut table = Table::new(
        sheet.history(),
        if arguments.tournament { Rules::Tournament } else { Rules::Friendly },
        arguments.text.lang,
    );
    let say = |text: &str| console.deliver(None, format!("{text}\n"));
    let show = |table: &mut Table, selected| say(&picture(table, selected, arguments, console));
    show(&mut table, None)?;
    if sheet.outcome() != pgn::Outcome::Unknown {
        say(&format!("This game is already over: {}.", sheet.outcome()))?;
        return Ok(Exit::Success);
    }
    sheet.save(&table, console)?;
    let mut keyboard = Keyboard::new()?;
    if table.conclusion.is_none() && !console.is_quiet {
        say("Type a move, or help.")?;
    }
    while table.conclusion.is_none() {
        let Some(line) = keyboard.read(&format!("{} ", move_label(&table.position)))? else { break };
        match Request::read(&line) {
            None => {}
            Some(Request::Quit) => break,
            Some(Request::Help) => say(HELP)?,
            Some(request) => {
                let (plies, reply) = (table.history.len(), table.answer(request));
                let has_moved = table.history.len() != plies;
                if has_moved || table.conclusion.is_some() {
                    sheet.save(&table, console)?;
                }
                match reply {
                    Reply::Said(text) => say(&text)?,
                    Reply::Selected(square) => show(&mut table, Some(square))?,
                    Reply::Changed if has_moved => show(&mut table, None)?,
                    Reply::Changed => {}
                }
            }
        }
    }
    if let Some(conclusion) = table.conclusion {
        say(&console.paint(None).bold(announcement(&table, conclusion)))?;
    }
    Ok(Exit::Success)
}

fn picture(table: &mut Table, selected: Option<Square>, arguments: &Arguments, console: &Console) -> String {
    let position = table.position;
    let mut diagram = Diagram { last_move: table.history.moves().next_back(), ..Diagram::of(&position) };
    let caption = match selected {
        Some(square) => piece_moves(&position, square, &diagram.select(&position, square)),
        None if table.conclusion.is_some() => String::new(),
        None => situation(&position, table.ending()),
    };
    let board =
        draw_text(&diagram, if arguments.unicode { Glyphs::Figurines } else { Glyphs::Letters }, console.paint(None).0);
    format!("\n{board}\n{caption}").trim_end_matches('\n').to_owned() + if caption.is_empty() { "\n" } else { "" }
}

fn announcement(table: &Table, conclusion: Conclusion) -> String {
    let (turn, outcome) = (table.position.turn(), table.outcome());
    let verdict = if outcome == pgn::Outcome::Draw {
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
