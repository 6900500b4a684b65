//! The `view` command, which shows games on a board that fills the terminal.

mod spooled;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::cli::arguments::{GameArgs, InputArgs, PositionArgs, SelectionArgs, TextArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::cli::terminal::Terminal;
use crate::runtime::io::{Framing, Inputs, Spool};
use crate::ui::terminal::{Flow, Viewer};
use spooled::{SpoolGames, SpooledGames, add_to_spool};

/// Step through games on a board that fills the terminal
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "view games.pgn",
    "view dump.pgn.zst --theme greek-gift",
    "view games.pgn --player NAME",
]))]
pub(crate) struct Arguments {
    /// Files or folders of games or positions, or a FEN [default: standard input]
    #[arg(value_name = "FILE|FEN")]
    source: Vec<String>,

    #[command(flatten)]
    position: PositionArgs,

    #[command(flatten)]
    selection: SelectionArgs,

    #[command(flatten)]
    text: TextArgs,

    #[command(flatten)]
    input: InputArgs,
}

/// How long to wait for the first game. If the input ends within this time and has no game, the screen is never opened.
const FIRST_GAME_WAIT: Duration = Duration::from_millis(150);

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    if !Terminal::is_there() {
        let remedy = "`chesstool board` prints a position, and `chesstool convert --to html` writes a page";
        return Err(Failure::new(format!("view needs a terminal; {remedy}")));
    }
    // The console is leaked because the reading thread may outlive this function: a pipe can keep it waiting for ever.
    let held: &'static Console = Box::leak(Box::new(Console::holding_messages()));
    let mut session = open(arguments, held)?;
    let spool = Arc::new(Spool::new()?);
    let is_growing = Arc::new(AtomicBool::new(true));
    let job = SpoolGames;
    let games = SpooledGames::new(spool.clone(), is_growing.clone(), session.plan().clone());
    let reader = std::thread::Builder::new().spawn({
        let spool = spool.clone();
        move || {
            let read = session.run(job, |delivery| add_to_spool(&spool, delivery));
            is_growing.store(false, Ordering::SeqCst);
            read.and_then(|_| session.finish([], Exit::Success))
        }
    })?;

    let started = Instant::now();
    while spool.count() == 0 && !reader.is_finished() && started.elapsed() < FIRST_GAME_WAIT {
        std::thread::sleep(Duration::from_millis(1));
    }
    let shown = show(Viewer::new(games), &spool, &reader, held, console);
    held.held_messages().iter().for_each(|message| console.print_to_stderr(message));
    shown?;
    match reader.is_finished().then(|| reader.join()) {
        Some(Ok(Ok(Exit::Success))) if spool.count() == 0 && held.held_messages().is_empty() => {
            Err(Failure::new("there is no game to view"))
        }
        Some(Ok(outcome)) => outcome,
        _ => Ok(Exit::Success),
    }
}

fn open<'a>(arguments: &Arguments, console: &'a Console) -> Result<Session<'a>, Failure> {
    let files = arguments.source.iter().map(PathBuf::from).collect();
    let games = GameArgs {
        files,
        selection: arguments.selection.clone(),
        text: arguments.text,
        input: arguments.input.clone(),
    };
    let has_moves = arguments.position.moves.is_some();
    let usual_start = (has_moves && games.files.is_empty()).then(String::new);
    if let Some(fen) = arguments.position.typed_fen(&arguments.source).or(usual_start) {
        let position = arguments.position.play_from(&fen, arguments.text.lang, console)?.last_position();
        let line = if fen.contains('/') && !has_moves { fen.replace(['\n', '\r'], " ") } else { position.fen() };
        let reading = Reading { framing: Framing::Positions, ..Reading::from(&games) };
        return Session::over(Inputs::argument("FEN", &line), reading, console);
    }
    arguments.position.refuse_moves_after_file()?;
    Session::open("view", &games, console)
}

fn show(
    mut viewer: Viewer<SpooledGames>,
    spool: &Spool,
    reader: &JoinHandle<CommandResult>,
    held: &Console,
    console: &Console,
) -> Result<(), Failure> {
    let is_empty = || reader.is_finished() && spool.count() == 0;
    if is_empty() {
        return Ok(());
    }
    let mut terminal = Terminal::take_over(console)?;
    let mut messages_told = 0;
    while !is_empty() {
        let messages = held.held_messages();
        if let Some(latest) = messages[messages_told..].last() {
            viewer.tell(&anstream::adapter::strip_str(latest).to_string());
        }
        messages_told = messages.len();
        viewer.work()?;
        terminal.draw(|buffer, look| viewer.draw(buffer, look))?;
        let mut timeout = if viewer.is_busy() { Duration::ZERO } else { Terminal::IDLE };
        // Keys that are held down may come faster than screens can be drawn.
        while let Some(input) = terminal.input(std::mem::take(&mut timeout))? {
            if viewer.take(input)? == Flow::Quit {
                return Ok(());
            }
        }
    }
    Ok(())
}
