//! Saving every game of the input, with the edited ones in their places and the others byte for byte.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::spooled::SpooledGames;
use super::{Arguments, open};
use crate::chess::notation::Language;
use crate::cli::arguments::SelectionArgs;
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Failure};
use crate::cli::file_names::extension;
use crate::cli::outputs::Writes;
use crate::cli::session::Session;
use crate::finding::{Code, counted};
use crate::formats::export::{CopiedGames, Provenance, TextEnd, write_text_among_tags};
use crate::game::Game;
use crate::pgn::replay::{Depth, GameView};
use crate::pgn::syntax::line_ending;
use crate::presentation::game_display::game_of_position;
use crate::runtime::io::{FileState, Framing, GameWriter, Input, framing_of, is_replaceable, is_same_output};
use crate::runtime::pipeline::{Copies, InputGame, Job, Needs, Numbering};
use crate::ui::terminal::{Collection, Edits};

pub(super) struct Saver<'a> {
    arguments: &'a Arguments,
    /// Each input file as it was when it was opened, or last saved.
    inputs: Vec<(PathBuf, Option<FileState>)>,
    /// The other files that have been saved, which may therefore be replaced while they stay as they were.
    outputs: Vec<(PathBuf, FileState)>,
    /// Whether the input can be read a second time. If not, the games come from the spool.
    can_reread: bool,
    is_selected: bool,
    language: &'static Language,
    /// Whether the input is PGN in English, so that an edited game fits in among the others.
    takes_edits: bool,
    /// The text after the last game that the spool holds.
    pub trailing_text: Arc<Mutex<Vec<u8>>>,
}

/// A game in the place of the text that it was read from. What stood before and after it stays, and so do its line
/// ends.
fn in_place_of(old: &GameView<'_>, game: &Game) -> io::Result<Vec<u8>> {
    let own = old.span.of(old.text);
    let mut new = Vec::new();
    if old.position_line.is_none() {
        write_text_among_tags(&mut new, old);
    }
    game.write_pgn(&mut new)?;
    if old.position_line.is_some() {
        return Ok(new);
    }
    let lines = Vec::from_iter(new.trim_ascii_end().split(|&byte| byte == b'\n'));
    let before = &old.text[old.span.start..old.start()];
    // Tags must start on a line of their own, which a game without any need not have had.
    let gap = if old.header.tags.is_empty() && before.ends_with(b" ") { line_ending(own) } else { b"" };
    Ok([before, gap, &lines.join(line_ending(own)), &own[own.trim_ascii_end().len()..]].concat())
}

const TWO_ENCODINGS: &str = "the input is not UTF-8, so an edit with letters such as é would give it two encodings";

/// Whether an edit has brought letters beyond ASCII into a game that had none.
fn brings_letters(old: &GameView<'_>, game: &Game) -> bool {
    old.span.of(old.text).is_ascii() && !game.to_string().is_ascii()
}

/// The PGN of a record that is not English PGN already, if it is legal.
fn converted(view: &GameView<'_>, framing: Framing, language: &Language) -> Option<Vec<u8>> {
    if !view.is_legal() || framing == Framing::Rows || framing == Framing::Pgn && language.is_english() {
        return None;
    }
    let of_line = view.position_line.and_then(|line| game_of_position(line, view.text, language));
    let game = of_line.unwrap_or_else(|| Game::of(view));
    if framing == Framing::Pgn { in_place_of(view, &game).ok() } else { Some(game.to_string().into_bytes()) }
}

/// Copies the input. The new text of a game is found by its file and its number.
struct Rewrite {
    new_texts: HashMap<(String, u64), Vec<u8>>,
    language: &'static Language,
    depth: Depth,
}

#[derive(Default)]
struct Rewritten {
    copies: CopiedGames,
    has_other_encoding: bool,
}

impl Job for Rewrite {
    type Batch = Rewritten;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Everything, numbering: Numbering::FromFileStart, ..Needs::new(self.depth) }
    }

    fn game(&self, Rewritten { copies, has_other_encoding }: &mut Rewritten, input: &InputGame<'_>) {
        *has_other_encoding |= simdutf8::basic::from_utf8(input.bytes()).is_err();
        let edited = self.new_texts.get(&(input.facts.place_in_file.file.to_owned(), input.number()));
        let converts =
            || (self.depth == Depth::Annotations).then(|| converted(&input.facts.game, input.framing(), self.language));
        match edited.cloned().or_else(|| converts().flatten()) {
            Some(text) => {
                copies.push(&text, Provenance { finish: TextEnd::Closed, is_rewritten: true, ..input.provenance() })
            }
            None => input.copy_to(copies),
        }
    }

    fn trailing_text(&self, Rewritten { copies, .. }: &mut Rewritten, input: &InputGame<'_>) {
        if input.framing() != Framing::Positions {
            input.copy_to(copies);
        }
    }
}

impl<'a> Saver<'a> {
    pub fn new(arguments: &'a Arguments, session: &Session<'_>) -> Self {
        let plan = session.plan();
        let paths = session.inputs().0.iter().filter_map(Input::path);
        let inputs = Vec::from_iter(paths.map(|path| (path.to_owned(), FileState::of(path).ok())));
        let can_reread = session.inputs().stored_bytes().is_some();
        let is_pgn = |path: &Path| {
            let framing = framing_of(path, plan.source, plan.moves_column.as_deref());
            !matches!(framing, Ok(Some(Framing::Positions)))
        };
        Self {
            arguments,
            takes_edits: plan.source.framing == Framing::Pgn
                && plan.source.language.is_english()
                && plan.source.encoding.is_none()
                && (!can_reread || inputs.iter().all(|(path, _)| is_pgn(path))),
            inputs,
            outputs: Vec::new(),
            can_reread,
            is_selected: plan.selection.is_partial(),
            language: plan.source.language,
            trailing_text: Arc::default(),
        }
    }

    /// The input, if it is one file that may take the edits.
    pub fn only_input(&self) -> Option<&Path> {
        let is_named = |path: &&Path| self.arguments.games.files.iter().any(|own| own == path);
        let [(path, _)] = &self.inputs[..] else { return None };
        Some(path.as_path()).filter(is_named).filter(|_| self.takes_edits && self.can_reread)
    }

    /// Fails if saving to this file could lose what it holds.
    pub fn require_safe(&self, path: &Path) -> Result<(), Failure> {
        let name = path.display();
        let is_input = self.inputs.iter().any(|(own, _)| is_same_output(own, path));
        let is_own = self
            .outputs
            .iter()
            .any(|(own, state)| is_same_output(own, path) && FileState::of(path).ok().as_ref() == Some(state));
        let has_content = is_replaceable(path) && path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        Err(Failure::new(match extension(path).as_deref() {
            Some(other @ ("json" | "jsonl" | "csv" | "parquet" | "arrow" | "html" | "epd" | "fen" | "bin")) => {
                format!("view saves PGN, not {other}; choose a name that ends in .pgn")
            }
            _ if is_input && self.only_input().is_none() => {
                format!(
                    "{name} is saved in place only if it is the one input, and is PGN in English and UTF-8; choose a new name"
                )
            }
            _ if has_content && !is_input && !is_own => {
                format!("{name} holds other games, and will not be replaced; choose a new name")
            }
            _ => return Ok(()),
        }))
    }

    /// Returns the sentence that says what has been saved.
    pub fn save(
        &mut self,
        path: &Path,
        games: &mut SpooledGames,
        edits: &Edits,
        console: &Console,
    ) -> Result<String, Failure> {
        self.require_safe(path)?;
        let count = if self.can_reread {
            self.write_from_input(path, games, edits, console)?
        } else {
            self.write_from_spool(path, games, edits, console)?
        };
        let state = FileState::of(path).ok();
        match self.inputs.iter_mut().find(|(own, _)| is_same_output(own, path)) {
            Some((_, own)) => *own = state,
            None => self.outputs.extend(state.map(|state| (path.to_owned(), state))),
        }
        let which = if self.is_selected && !self.can_reread { "selected game" } else { "game" };
        Ok(format!("Saved {} to {}.", counted(count, which), path.display()))
    }

    fn write_from_input(
        &self,
        path: &Path,
        games: &mut SpooledGames,
        edits: &Edits,
        console: &Console,
    ) -> Result<u64, Failure> {
        if let Some((changed, _)) = self.inputs.iter().find(|(own, state)| FileState::of(own).ok() != *state) {
            return Err(Failure::new(format!("{} has been changed since it was opened", changed.display())));
        }
        let mut new_texts = HashMap::default();
        let mut adds_letters = false;
        for (index, edited) in edits.all() {
            // A game whose edits were undone gets its old text back, which an earlier save may have replaced.
            let (place, text) = games.with_game(index, |file, number, old| {
                adds_letters |= edited.is_some_and(|game| brings_letters(&old, game));
                let restored = self.takes_edits.then(|| Ok(old.span.of(old.text).to_vec()));
                ((file, number), edited.map(|game| in_place_of(&old, game)).or(restored))
            })?;
            new_texts.extend(text.transpose()?.map(|text| (place, text)));
        }
        let mut session = open(self.arguments, SelectionArgs::default(), console)?;
        let mut writer = GameWriter::new(session.output(Some(path), Writes::Copies)?);
        let depth = if self.takes_edits { Depth::Skim } else { Depth::Annotations };
        let job = Rewrite { new_texts, language: self.language, depth };
        let totals = session.run(job, |delivery| {
            if adds_letters && delivery.batch.has_other_encoding {
                return Err(io::Error::other(TWO_ENCODINGS));
            }
            writer.write(&delivery.batch.copies, delivery.overflow)
        })?;
        match session.finish([writer.output], Exit::Success)? {
            Exit::JobNotDone => Err(Failure::new("not all of the input could be read")),
            _ => Ok(totals.games),
        }
    }

    fn write_from_spool(
        &self,
        path: &Path,
        games: &mut SpooledGames,
        edits: &Edits,
        console: &Console,
    ) -> Result<u64, Failure> {
        let extent = games.extent();
        if extent.is_growing {
            // Reading pauses when it is far ahead of the last game that was looked at.
            games.heading(extent.count - 1)?;
            return Err(Failure::new("the input is still being read; try again once it has ended"));
        }
        let edited = HashMap::from_iter(edits.all());
        let mut output = console.output(Some(path))?;
        let adds_letters = edited.values().flatten().any(|game| !game.to_string().is_ascii());
        for index in 0..extent.count {
            let text = games.with_game(index, |_, _, old| match edited.get(&index).copied().flatten() {
                Some(game) => in_place_of(&old, game),
                None if old.faults.iter().any(|fault| fault.code == Code::TooLarge) => {
                    Err(io::Error::other("a game is too large to be kept from a pipe"))
                }
                None => {
                    let framing = if old.position_line.is_some() { Framing::Positions } else { Framing::Pgn };
                    Ok(converted(&old, framing, self.language).unwrap_or_else(|| old.span.of(old.text).to_vec()))
                }
            })??;
            output.write_all(&text)?;
            if adds_letters && str::from_utf8(&text).is_err() {
                return Err(Failure::new(TWO_ENCODINGS));
            }
        }
        output.write_all(&self.trailing_text.lock().unwrap_or_else(PoisonError::into_inner))?;
        output.commit()?;
        Ok(extent.count)
    }
}
