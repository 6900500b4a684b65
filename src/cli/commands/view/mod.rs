//! The `view` command, which is an analysis board that fills the terminal.

mod errand;
mod live_engine;
mod live_reference;
mod recovery;
mod saving;
mod spooled;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::cli::arguments::{GameArgs, PositionArgs, SelectionArgs, or_fen};
use crate::cli::console::Console;
use crate::cli::engine_options::EngineArgs;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::option_values;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::cli::terminal::Terminal;
use crate::runtime::engine::{Limit, Purpose};
use crate::runtime::io::{Framing, Inputs, Spool};
use crate::ui::terminal::{Flow, Input, SaveRequest, Viewer};
use live_engine::LiveEngine;
use live_reference::LiveReference;
use recovery::Recovery;
use saving::Saver;
use spooled::{SpoolGames, SpooledGames, add_to_spool};

/// Step through games, enter them and analyse them, on a board that fills the terminal
#[derive(Debug, clap::Args)]
#[command(mut_arg("source", or_fen))]
#[command(after_help = examples(&[
    "view games.pgn",
    "view dump.pgn.zst --theme greek-gift",
    "view mine.pgn --engine stockfish --reference master.pgn -o mine.pgn",
    "view -o new.pgn",
]))]
pub(crate) struct Arguments {
    #[command(flatten)]
    position: PositionArgs,

    /// Show what the games of this file or folder, or a Polyglot book, play in each position; repeat it for more
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,

    /// The file that the key s saves to, which may be the input itself
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineArgs,

    /// How many of the best moves get a line each
    #[arg(long, value_name = "N", default_value_t = 3, requires = "engine", help_heading = "Engine")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=9))]
    multipv: u8,

    #[command(flatten)]
    games: GameArgs,
}

/// How long to wait for the first game. If the input ends within this time and has no game, the screen is never opened.
const FIRST_GAME_WAIT: Duration = Duration::from_millis(150);

/// How often the screen is drawn while an engine or a reference may have news.
const REFRESH: Duration = Duration::from_millis(30);

/// The engine searches until it reaches this depth, unless the user gives a limit.
const ENGINE_DEPTH: u32 = 40;

/// What works on the games beside the screen.
struct Workers<'a> {
    engine: Option<LiveEngine>,
    reference: Option<LiveReference>,
    saver: Saver<'a>,
    recovery: Recovery,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    if !Terminal::is_there() {
        let remedy = "`chesstool board` prints a position, and `chesstool convert --to html` writes a page";
        return Err(Failure::new(format!("view needs a terminal; {remedy}")));
    }
    // The console is leaked because the reading thread may outlive this function: a pipe can keep it waiting for ever.
    let held: &'static Console = Box::leak(Box::new(Console::holding_messages()));
    let mut session = open(arguments, arguments.games.selection.clone(), held)?;
    let mut workers = Workers::start(arguments, &mut session)?;
    let trailing_text = workers.saver.trailing_text.clone();
    let spool = Arc::new(Spool::new()?);
    let is_growing = Arc::new(AtomicBool::new(true));
    let job = SpoolGames;
    let games = SpooledGames::new(spool.clone(), is_growing.clone(), session.plan().clone());
    let reader = std::thread::Builder::new().spawn({
        let spool = spool.clone();
        move || {
            let read = session.run(job, |delivery| {
                trailing_text.lock().unwrap_or_else(PoisonError::into_inner).extend(&delivery.batch.trailing_text);
                add_to_spool(&spool, delivery)
            });
            is_growing.store(false, Ordering::SeqCst);
            read.and_then(|_| session.finish([], Exit::Success))
        }
    })?;

    let started = Instant::now();
    while spool.count() == 0 && !reader.is_finished() && started.elapsed() < FIRST_GAME_WAIT {
        std::thread::sleep(Duration::from_millis(1));
    }
    let mut viewer = Viewer::new(games);
    viewer.output = arguments.output.as_ref().map(|path| path.display().to_string());
    viewer.usual_output = workers.saver.only_input().map_or(String::new(), |path| path.display().to_string());
    if let Some((path, games)) = workers.recovery.left_over() {
        let remedy = if games.is_empty() { "" } else { "; U restores them" };
        viewer.tell(&format!("Edits that were never saved are in {}{remedy}.", path.display()));
        viewer.recovered = games;
    }
    let shown = show(&mut viewer, &mut workers, (&spool, &reader), held, console);
    workers.recovery.update(&viewer.edits).unwrap_or_else(|error| console.warning(&cannot_recover(&error)));
    if let Some(path) = &workers.recovery.path {
        console.warning(&format!("the games with edits that were not saved are in {}", path.display()));
    }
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

fn cannot_recover(error: &io::Error) -> String {
    format!("the edits cannot be kept in a recovery file: {error}")
}

impl<'a> Workers<'a> {
    fn start(arguments: &'a Arguments, session: &mut Session<'_>) -> Result<Self, Failure> {
        let saver = Saver::new(arguments, session);
        arguments.output.iter().try_for_each(|path| saver.require_safe(path))?;
        let beside = arguments.output.as_deref().or(saver.only_input()).unwrap_or(Path::new("games.pgn"));
        let settings = arguments.engine.settings_with(Purpose::Analysis, Limit::Depth(ENGINE_DEPTH));
        let paths = Some(&arguments.reference).filter(|paths| !paths.is_empty());
        Ok(Self {
            recovery: Recovery::new(beside.to_owned()),
            reference: paths.map(|paths| LiveReference::start(paths, session)).transpose()?,
            engine: settings.map(|settings| LiveEngine::start(settings, arguments.multipv)).transpose()?,
            saver,
        })
    }

    /// Tells the engine and the reference what is on the board, and gives the board what they know.
    fn follow(&mut self, viewer: &mut Viewer<SpooledGames>) {
        viewer.engine = self.engine.as_mut().map(|engine| engine.follow(viewer.line(), &mut viewer.is_engine_paused));
        viewer.reference = self.reference.as_ref().map(|reference| reference.follow(viewer.position()));
    }

    fn save(&mut self, SaveRequest { name, then_quit }: SaveRequest, viewer: &mut Viewer<SpooledGames>) -> Flow {
        let console = Console::holding_messages();
        match self.saver.save(Path::new(&name), &mut viewer.games, &viewer.edits, &console) {
            Ok(sentence) => {
                viewer.edits.note_saved();
                viewer.output = Some(name);
                viewer.tell(&sentence);
                if then_quit { Flow::Quit } else { Flow::Continue }
            }
            Err(failure) => {
                let kept =
                    self.recovery.path.as_ref().map(|path| format!(" The edits are kept in {}.", path.display()));
                viewer.tell(&format!("Not saved: {}.{}", failure.in_one_line(&console), kept.unwrap_or_default()));
                Flow::Continue
            }
        }
    }
}

fn open<'a>(arguments: &Arguments, selection: SelectionArgs, console: &'a Console) -> Result<Session<'a>, Failure> {
    let games = GameArgs { selection, ..arguments.games.clone() };
    let has_moves = arguments.position.moves.is_some();
    let usual_start = (has_moves && games.files.is_empty()).then(String::new);
    if let Some(fen) = arguments.position.typed_fen(&arguments.games.words()).or(usual_start) {
        // After moves only a bare FEN is left, which cannot name its rules.
        let usual = games.input.rules.usual;
        let rules = if has_moves { usual } else { option_values::rules_of(&fen, usual) };
        let position = arguments.position.play_from(&fen, rules, arguments.games.text.lang, console)?.last_position();
        let line = if fen.contains('/') && !has_moves { fen.replace(['\n', '\r'], " ") } else { position.fen() };
        let reading = Reading { framing: Framing::Positions, ..Reading::from(&games) };
        return Session::over(Inputs::argument("FEN", &line), reading, console);
    }
    arguments.position.refuse_moves_after_file()?;
    if games.files.is_empty() && io::stdin().is_terminal() {
        return Session::over(Inputs::argument("a new game", "[Event \"?\"]\n\n*\n"), Reading::from(&games), console);
    }
    Session::open("view", &games, console)
}

fn show(
    viewer: &mut Viewer<SpooledGames>,
    workers: &mut Workers<'_>,
    (spool, reader): (&Spool, &JoinHandle<CommandResult>),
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
            viewer.mention(&anstream::adapter::strip_str(latest).to_string());
        }
        messages_told = messages.len();
        viewer.work()?;
        workers.follow(viewer);
        terminal.draw(|buffer, look| viewer.draw(buffer, look))?;
        workers.recovery.update(&viewer.edits).unwrap_or_else(|error| viewer.tell(&cannot_recover(&error)));
        let mut timeout = match (&workers.engine, &workers.reference) {
            _ if viewer.is_busy() => Duration::ZERO,
            (None, None) => Terminal::IDLE,
            _ => REFRESH,
        };
        // Keys that are held down may come faster than screens can be drawn.
        while let Some(input) = terminal.input(std::mem::take(&mut timeout))? {
            if viewer.take(input)? == Flow::Quit {
                // Whoever quits with a key has been asked about the edits, and has discarded them.
                if input != Input::Interrupt {
                    viewer.edits.note_saved();
                }
                return Ok(());
            }
            if viewer.recovered.is_empty() {
                workers.recovery.adopt_earlier().unwrap_or_else(|error| viewer.tell(&cannot_recover(&error)));
            }
            if let Some(request) = viewer.save_request.take() {
                viewer.tell("Saving…");
                terminal.draw(|buffer, look| viewer.draw(buffer, look))?;
                if workers.save(request, viewer) == Flow::Quit {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}
