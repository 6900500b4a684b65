//! The record of a game in play: where it came from, and saving it with whatever it already held.

use std::io;
use std::path::{Path, PathBuf};

use super::Arguments;
use crate::cli::arguments::{GameArgs, SelectionArgs};
use crate::cli::session::Session;
use crate::cli::{Console, Exit, Failure, typed};
use crate::export::{PgnStyle, write_hidden_text};
use crate::finding::Severity;
use crate::game::{Depth, GameView, LineOfPlay, Node, Options, Parser};
use crate::io::{Copies, Job, Needs, Seen};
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
}

/// Takes the text of each selected game.
struct Load;

impl Job for Load {
    type Batch = Vec<Vec<u8>>;

    fn needs(&self) -> Needs {
        Needs { legal_games: true, copies: Copies::Selected, ..Needs::new(Depth::Replay) }
    }

    fn game(&self, batch: &mut Self::Batch, seen: &Seen<'_>) {
        batch.push(seen.bytes().to_vec());
    }
}

impl Scoresheet {
    pub fn open(arguments: &Arguments, console: &Console) -> Result<Self, Failure> {
        let mut options = Options { language: arguments.text.lang, ..Options::new(Severity::Error) };
        let (text, may_replace) =
            match typed::as_fen(&arguments.source).or(arguments.source.is_empty().then(String::new)) {
                Some(fen) => {
                    options.start = Some(typed::position("FEN", Some(&fen), console.paint_aside())?);
                    (
                        format!("[Event \"Casual game\"]\n[Date \"{}\"]\n\n*", jiff::Zoned::now().strftime("%Y.%m.%d"))
                            .into_bytes(),
                        false,
                    )
                }
                None => load(arguments, console)?,
            };
        let holds_something = |path: &&Path| path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if let Some(path) = arguments.output.as_deref().filter(holds_something).filter(|_| !may_replace) {
            let path = path.display();
            return Err(Failure::new(format!(
                "{path} holds other games, and will not be replaced; to go on with a game saved there alone: chesstool play {path} -o {path}"
            )));
        }
        Ok(Self { text, parser: Parser::new(options), untouched: usize::MAX, path: arguments.output.clone() })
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
        let mut text = Vec::new();
        write_hidden_text(&mut text, &game);
        PgnStyle { language: &Language::ENGLISH, strip: Vec::new(), is_excerpt: true }.write(
            &mut text,
            &line.view(&game),
            &changes,
        );
        console.deliver(Some(&path), text)
    }
}

/// The one game to go on with, and whether `-o` is the file that holds it and no other.
fn load(arguments: &Arguments, console: &Console) -> Result<(Vec<u8>, bool), Failure> {
    let mut selection = SelectionArgs::default();
    // Two are enough to know that there is more than one.
    (selection.games, selection.limit) = (arguments.games.clone(), Some(2));
    let games =
        GameArgs { files: arguments.source.iter().map(PathBuf::from).collect(), selection, text: arguments.text };
    let (mut session, mut texts) = (Session::open("play", &games, console)?, Vec::new());
    session.plan.options.advise = true;
    let totals = session.gather(Load, |batch| texts.extend(batch))?;
    let is_source = |path: &Path| games.files.iter().all(|file| same_file::is_same_file(file, path).unwrap_or(false));
    let may_replace = arguments.games.is_none()
        && arguments.text.encoding.is_none()
        && arguments.output.as_deref().is_some_and(is_source);
    match texts.pop() {
        _ if totals.selected > 1 => Err(Failure::new("there is more than one game; choose one with --games N")),
        Some(text) if totals.unreadable_files == 0 => Ok((text, may_replace)),
        None if totals.skipped > 0 => {
            Err(Failure::Rendered("error: that game cannot be continued".to_owned(), Exit::InputHasErrors))
        }
        _ => Err(Failure::new("there is no game to go on with")),
    }
}
