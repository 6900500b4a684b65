//! The file of a game in play: loading the game, and saving it with the text that stood around it.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use crate::chess::rules::{Move, Position, Rules};
use crate::cli::arguments::{GameArgs, SelectionArgs};
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Failure};
use crate::cli::file_names::check_extension;
use crate::cli::session::Session;
use crate::finding::{Severity, printable};
use crate::formats::export::write_text_among_tags;
use crate::game::arbiter::{Arbiter, Scoresheet};
use crate::game::{Game, Reader};
use crate::pgn::replay::{Depth, Options, Parser, Status};
use crate::pgn::syntax::{GameResult, KnownTag, write_tag};
use crate::presentation::game_display::Heading;
use crate::query::ADVICE;
use crate::runtime::io::{FileState, Framing, framing_of, is_replaceable};
use crate::runtime::pipeline::{Copies, InputGame, Job, Needs};

pub(super) struct GameFile {
    pub scoresheet: Scoresheet,
    /// The text before the game in its file.
    leading_text: Vec<u8>,
    path: Option<PathBuf>,
    /// The text after the game in its file.
    trailing_text: Vec<u8>,
    /// The state of the file when it was last read or saved, if it exists. A save fails if the file has changed since.
    saved: Option<FileState>,
    /// The moves and the result that were last saved.
    saved_play: Option<(Vec<Move>, GameResult)>,
}

/// Takes the text of each selected game, and the text after the last.
struct Load;

#[derive(Default)]
struct Loaded {
    games: Vec<Vec<u8>>,
    trailing_text: Vec<u8>,
}

impl Job for Load {
    type Batch = Loaded;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Selected, ..Needs::new(Depth::Skim) }
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        let game = &input.facts.game;
        let Some(line) = game.position_line else { return batch.games.push(input.bytes().to_vec()) };
        let fen = line.playable().map_or_else(|| line.span.of(game.text).to_vec(), |start| start.fen().into_bytes());
        let mut text = Vec::new();
        write_tag(&mut text, KnownTag::Fen.name().as_bytes(), &fen);
        batch.games.push([&text[..], b"\n\n*"].concat());
    }

    fn trailing_text(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        if input.framing() != Framing::Positions {
            batch.trailing_text.extend_from_slice(input.bytes());
        }
    }
}

impl GameFile {
    /// `output` is the file to which the game will be saved.
    pub fn open(arguments: &Arguments, output: Option<&Path>, console: &Console) -> Result<Self, Failure> {
        let mut options = Options { advice: ADVICE, finds_traces: true, ..Options::new(Severity::Error) };
        let saved = output.and_then(|path| FileState::of(path).ok());
        let (text, trailing_text, may_replace) = match arguments.typed_start() {
            Some(fen) => {
                let opening = arguments.position.play_from(&fen, Rules::Chess, arguments.text.lang, console)?;
                options.usual.start = Some(*opening.start());
                let uci = |(position, played): (Position, Option<Move>)| Some(position.uci(played?) + " ");
                let moves: String = opening.positions().filter_map(uci).collect();
                let today = chrono::Local::now().format("%Y.%m.%d");
                (format!("[Event \"Casual game\"]\n[Date \"{today}\"]\n\n{moves}*").into_bytes(), Vec::new(), false)
            }
            None => {
                arguments.position.refuse_moves_after_file()?;
                load(arguments, console)?
            }
        };
        options.language = Scoresheet::language_of(&text, arguments.text.lang);
        let mut parser = Parser::new(options);
        let view = parser.read(&text, 0, Depth::Annotations);
        if let Some((_, reason)) = view.obstacle() {
            let message = format!("error: that game cannot be continued: {}", printable(&reason));
            return Err(Failure::Rendered(message, Exit::InputHasErrors));
        }
        if let Some(trace) = view.faults.iter().find(|fault| may_replace && fault.summary().is_trace()) {
            return Err(Failure::new(format!(
                "saving in place would erase the trace of a wrong or missing move: {}; save to another file",
                trace.message
            )));
        }
        let holds_something =
            |path: &&Path| is_replaceable(path) && path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if let Some(path) = output.filter(holds_something).filter(|_| !may_replace) {
            let remedy = if holds_one_game(path) {
                format!("to go on with the game in it: chesstool play {0} -o {0}", path.display())
            } else {
                "save to another file".to_owned()
            };
            return Err(Failure::new(format!(
                "{} holds other games, and will not be replaced; {remedy}",
                path.display()
            )));
        }
        check_extension(output, "pgn", console);
        let mut leading_text = view.leading_text.span.of(&text).to_vec();
        write_text_among_tags(&mut leading_text, &view);
        let mut game = Game::of(&view);
        for (tag, name) in [(KnownTag::White, &arguments.white), (KnownTag::Black, &arguments.black)] {
            name.iter().try_for_each(|name| game.set_tag(tag.name(), name))?;
        }
        Ok(Self {
            scoresheet: Scoresheet { game },
            leading_text,
            path: output.map(Path::to_owned),
            trailing_text,
            saved,
            saved_play: None,
        })
    }

    pub fn heading(&self) -> Heading {
        Heading::of(&self.scoresheet.game)
    }

    /// Saves the game to the `-o` file, unless the moves and the result are the same as at the last save.
    pub fn save(&mut self, arbiter: &Arbiter, console: &Console) -> Result<(), Failure> {
        let play = Some((Vec::from_iter(arbiter.history.moves()), arbiter.outcome()));
        let Some(path) = self.path.clone().filter(|_| self.saved_play != play) else { return Ok(()) };
        let mut text = self.leading_text.clone();
        self.scoresheet.record(arbiter)?.write_pgn(&mut text)?;
        text.extend_from_slice(&self.trailing_text);
        let mut output = console.output(Some(&path))?;
        self.saved.take().into_iter().for_each(|state| output.require_unchanged(state));
        output.write_all(&text).and_then(|()| output.commit())?;
        self.saved = FileState::of(&path).ok();
        self.saved_play = play;
        Ok(())
    }
}

/// Whether a file holds exactly one game, and that game is faultless and unfinished.
fn holds_one_game(path: &Path) -> bool {
    let Ok(file) = std::fs::File::open(path) else { return false };
    let games = Vec::from_iter(Reader::new(file).take(2));
    matches!(&games[..], [Ok(game)] if game.status() == Status::Valid && game.findings().is_empty() && game.result() == "*")
}

/// Loads the game to continue. Returns its text, the text after it, and whether `-o` may be replaced because it is the
/// file that the game came from and holds no other game.
fn load(arguments: &Arguments, console: &Console) -> Result<(Vec<u8>, Vec<u8>, bool), Failure> {
    let mut selection = SelectionArgs::default();
    selection.games = arguments.games.clone();
    // Reading two games is enough to know that there is more than one.
    selection.limit = Some(2);
    let games = GameArgs {
        files: arguments.source.iter().map(PathBuf::from).collect(),
        selection,
        text: arguments.text,
        ..GameArgs::default()
    };
    let mut session = Session::open("play", &games, console)?;
    let mut loaded = Loaded::default();
    let totals = session.gather(Load, |batch| {
        loaded.games.extend(batch.games);
        loaded.trailing_text.extend(batch.trailing_text.into_iter().filter(|_| arguments.games.is_none()));
    })?;
    let is_source = |path: &Path| games.files.iter().all(|file| same_file::is_same_file(file, path).unwrap_or(false));
    let may_replace = arguments.games.is_none()
        && arguments.text.encoding.is_none()
        && arguments.output.as_deref().is_some_and(|path| {
            is_source(path) && matches!(framing_of(path, session.plan().source, None), Ok(Some(Framing::Pgn)))
        });
    match loaded.games.pop() {
        _ if totals.selected > 1 => Err(Failure::new(
            "there is more than one game; choose one with --games N, and save it to a file of its own",
        )),
        Some(text) if totals.unreadable_files == 0 => Ok((text, loaded.trailing_text, may_replace)),
        _ => Err(Failure::new("there is no game to go on with")),
    }
}
