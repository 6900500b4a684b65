//! The record of a game in play: where it came from, and saving it with whatever it already held.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Arguments;
use crate::cli::arguments::{GameArgs, SelectionArgs};
use crate::cli::file_names::check_extension;
use crate::cli::session::Session;
use crate::cli::{Console, Exit, Failure, typed};
use crate::export::{PgnStyle, write_text_among_tags};
use crate::finding::{Severity, printable};
use crate::game::{Depth, GameView, LineOfPlay, Node, Options, Parser};
use crate::io::{Copies, FileState, Job, Needs, Seen, is_archive, is_replaceable};
use crate::notation::Language;
use crate::pgn::{KnownTag, Outcome};
use crate::play::{Conclusion, Table};
use crate::rules::History;

pub(super) struct Scoresheet {
    /// The game as it stood when play began.
    text: Vec<u8>,
    parser: Parser,
    /// How many of its plies have never been taken back; their annotations are kept.
    untouched: usize,
    path: Option<PathBuf>,
    /// What follows the game in its file.
    trailing_text: Vec<u8>,
    /// The file as it was last read or saved, if it exists.
    saved: Option<FileState>,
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

    fn game(&self, batch: &mut Self::Batch, seen: &Seen<'_>) {
        batch.games.push(seen.bytes().to_vec());
    }

    fn trailing_text(&self, batch: &mut Self::Batch, seen: &Seen<'_>) {
        batch.trailing_text.extend_from_slice(seen.bytes());
    }
}

impl Scoresheet {
    pub fn open(arguments: &Arguments, console: &Console) -> Result<Self, Failure> {
        let mut options = Options { advise: true, ..Options::new(Severity::Error) };
        let saved = arguments.output.as_deref().and_then(|path| FileState::of(path).ok());
        let (text, trailing_text, may_replace) =
            match typed::as_fen(&arguments.source).or(arguments.source.is_empty().then(String::new)) {
                Some(fen) => {
                    options.start = Some(typed::position("FEN", Some(&fen), console.paint_aside())?);
                    let today = jiff::Zoned::now().strftime("%Y.%m.%d");
                    (format!("[Event \"Casual game\"]\n[Date \"{today}\"]\n\n*").into_bytes(), Vec::new(), false)
                }
                None => load(arguments, console)?,
            };
        options.language = language_of(&text, arguments.text.lang);
        let mut parser = Parser::new(options);
        if let Some((_, reason)) = parser.read(&text, 0, Depth::Replay).obstacle() {
            let message = format!("error: that game cannot be continued: {}", printable(&reason));
            return Err(Failure::Rendered(message, Exit::InputHasErrors));
        }
        let holds_something =
            |path: &&Path| is_replaceable(path) && path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if let Some(path) = arguments.output.as_deref().filter(holds_something).filter(|_| !may_replace) {
            let path = path.display();
            return Err(Failure::new(format!(
                "{path} holds other games, and will not be replaced; to go on with a game saved there alone: chesstool play {path} -o {path}"
            )));
        }
        check_extension(arguments.output.as_deref(), "pgn", console);
        Ok(Self { text, parser, untouched: usize::MAX, path: arguments.output.clone(), trailing_text, saved })
    }

    fn game(&mut self) -> GameView<'_> {
        self.parser.read(&self.text, 0, Depth::Tree)
    }

    pub fn history(&mut self) -> History {
        self.game().history.clone()
    }

    pub fn outcome(&mut self) -> Outcome {
        self.game().outcome()
    }

    pub fn save(&mut self, table: &Table, console: &Console) -> io::Result<()> {
        let Some(path) = self.path.clone() else { return Ok(()) };
        self.untouched = self.untouched.min(table.history.len()).min(self.history().len());
        let (untouched, game) = (self.untouched, self.game());
        // All that stands before the first move that was taken back.
        let (mut depth, mut plies) = (0, 0);
        let kept = game.tree.nodes().iter().copied().take_while(|node| {
            depth += i32::from(matches!(node, Node::Open { .. })) - i32::from(*node == Node::Close);
            plies += usize::from(depth == 0 && matches!(node, Node::Move(_)));
            plies <= untouched
        });
        let line = LineOfPlay::of(&game, kept.chain(table.history.moves().skip(untouched).map(Node::Move)));

        let termination = table
            .conclusion
            .map(|conclusion| if conclusion == Conclusion::IllegalMoves { "rules infraction" } else { "normal" });
        let changes: Vec<_> = [(KnownTag::Result, table.outcome().name())]
            .into_iter()
            .chain(termination.map(|how| (KnownTag::Termination, how)))
            .collect();
        let mut text = game.preface.span.of(game.text).to_vec();
        write_text_among_tags(&mut text, &game);
        SAVED_STYLE.write(&mut text, &line.view(&game), &changes);
        text.extend_from_slice(&self.trailing_text);

        let mut output = console.output(Some(&path))?;
        self.saved.take().into_iter().for_each(|state| output.require_unchanged(state));
        output.write_all(&text).and_then(|()| output.commit())?;
        self.saved = FileState::of(&path).ok();
        Ok(())
    }
}

const SAVED_STYLE: PgnStyle = PgnStyle { language: &Language::ENGLISH, strip: Vec::new(), is_excerpt: true };

/// Games are saved in English whatever the players type, so a file may be in either language.
fn language_of(text: &[u8], typed: &'static Language) -> &'static Language {
    let mut parsers =
        [&Language::ENGLISH, typed].map(|language| Parser::new(Options { language, ..Options::new(Severity::Error) }));
    let [in_english, as_typed] = parsers.each_mut().map(|parser| parser.read(text, 0, Depth::Tree));
    // `Rf1` may be legal both as a rook's move and as a king's.
    let is_own_save = || {
        let mut saved = Vec::new();
        SAVED_STYLE.write(&mut saved, &in_english, &[]);
        text.ends_with(&saved)
    };
    if in_english.is_legal() && (!as_typed.is_legal() || is_own_save()) { &Language::ENGLISH } else { typed }
}

/// The one game to go on with, the text after it, and whether `-o` is the file that holds no other.
fn load(arguments: &Arguments, console: &Console) -> Result<(Vec<u8>, Vec<u8>, bool), Failure> {
    let mut selection = SelectionArgs::default();
    // Two are enough to know that there is more than one.
    (selection.games, selection.limit) = (arguments.games.clone(), Some(2));
    let games =
        GameArgs { files: arguments.source.iter().map(PathBuf::from).collect(), selection, text: arguments.text };
    let (mut session, mut loaded) = (Session::open("play", &games, console)?, Loaded::default());
    let totals = session.gather(Load, |batch| {
        loaded.games.extend(batch.games);
        loaded.trailing_text.extend(batch.trailing_text.into_iter().filter(|_| arguments.games.is_none()));
    })?;
    let is_source = |path: &Path| games.files.iter().all(|file| same_file::is_same_file(file, path).unwrap_or(false));
    let may_replace = arguments.games.is_none()
        && arguments.text.encoding.is_none()
        && arguments
            .output
            .as_deref()
            .is_some_and(|path| is_source(path) && is_archive(path).is_ok_and(|is_archive| !is_archive));
    match loaded.games.pop() {
        _ if totals.selected > 1 => Err(Failure::new("there is more than one game; choose one with --games N")),
        Some(text) if totals.unreadable_files == 0 => Ok((text, loaded.trailing_text, may_replace)),
        _ => Err(Failure::new("there is no game to go on with")),
    }
}
