//! Showing the pipeline's notices and progress to the user.

use std::fs::File;
use std::io;

use super::console::Console;
use crate::formats::export::CopiedGames;
use crate::runtime::index::IndexFault;
use crate::runtime::io::GameWriter;
use crate::runtime::pipeline::{GameTrouble, Listener, Notice, SkipReason};

/// Prints the pipeline's notices and progress, and writes skipped games to the `--rejects` file.
pub(super) struct ConsoleListener<'a> {
    pub console: &'a Console,
    pub rejects: Option<GameWriter>,
    /// Whether a warning may suggest `--encoding`. With several inputs that option would garble the others, and it is
    /// refused when writing in place.
    pub may_name_encoding: bool,
    pub shows_progress: bool,
    /// The files in which text that is not UTF-8 has been met.
    pub files_not_utf8: Vec<String>,
}

impl<'a> ConsoleListener<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self { console, rejects: None, may_name_encoding: false, shows_progress: true, files_not_utf8: Vec::new() }
    }
}

impl Listener for ConsoleListener<'_> {
    fn notice(&mut self, notice: Notice<'_>) {
        let console = self.console;
        match notice {
            Notice::Unreadable { file, error } => console.error(&unreadable(file, error)),
            Notice::NotPgn { file, help: None } => console.error(&format!("{file} holds no PGN game")),
            Notice::NotPgn { file, help: Some(help) } => console.error(&format!("{file} holds no PGN game: {help}")),
            Notice::Game { trouble, .. } if !console.should_name_game(&common_problem(trouble)) => {}
            Notice::Game { file, game, location, trouble, reason } => {
                let complaint = game_complaint(trouble, reason);
                console.warning(&format!("{file}:{}:{}: game {game} {complaint}", location.line, location.column));
            }
            Notice::Table { file, doubt } => match doubt.line {
                Some(line) => console.warning(&format!("{file}:{line}: {doubt}")),
                None => console.warning(&format!("{file}: {doubt}")),
            },
            Notice::Index { file, fault } => {
                let option = if matches!(fault, IndexFault::Damaged) { "--force " } else { "" };
                console.warning(&format!(
                    "the index of {file} is ignored, because {fault}; `chesstool index {option}{file}` builds it again"
                ));
            }
            Notice::NotUtf8 { file, line } => {
                self.files_not_utf8.push(file.to_owned());
                console.warning(&not_utf8(file, line, self.may_name_encoding));
            }
            Notice::StrayText { file, line } => console.warning(&format!(
                "{file}:{line}: this text is not part of any game; `chesstool validate` lists all such text"
            )),
        }
    }

    fn progress(&mut self, stored_bytes: u64, games: u64) {
        if self.shows_progress {
            self.console.show_progress(stored_bytes, games, "game");
        }
    }

    fn reject(&mut self, games: &CopiedGames, overflow: Option<File>) -> io::Result<()> {
        self.rejects.as_mut().map_or(Ok(()), |rejects| rejects.write(games, overflow))
    }
}

fn game_complaint(trouble: GameTrouble, reason: &str) -> String {
    match trouble {
        GameTrouble::Skipped(_) => format!("is skipped: {reason}"),
        GameTrouble::DisprovedResult => format!("is taken to have no result: {reason}; run `chesstool fix`"),
        GameTrouble::ErasedTrace => {
            format!("may have a wrong or missing move, which this output hides and `chesstool fix` does not: {reason}")
        }
    }
}

/// What the games with this trouble have in common, and how to list them all.
pub(super) fn common_problem(trouble: GameTrouble) -> String {
    let problem = match trouble {
        GameTrouble::Skipped(SkipReason::Error(code)) => &format!("with the error {}", code.name()),
        GameTrouble::Skipped(SkipReason::UnsupportedVariant) => {
            return "of a variant that this command does not support".to_owned();
        }
        GameTrouble::Skipped(SkipReason::OtherVariant) => return "of another variant than the output".to_owned(),
        GameTrouble::Skipped(SkipReason::NotUtf8) => return "with text that is not UTF-8".to_owned(),
        GameTrouble::DisprovedResult => "with a result that the board disproves",
        GameTrouble::ErasedTrace => "with the trace of a wrong or missing move",
    };
    format!("{problem}; `chesstool validate` lists them all")
}

fn not_utf8(file: &str, line: u64, may_name_encoding: bool) -> String {
    let remedy = if may_name_encoding {
        "name the file's encoding, such as --encoding windows-1252"
    } else {
        "convert this file by itself first, as in `chesstool filter FILE --encoding windows-1252 -o NEW.pgn`"
    };
    format!("{file}:{line}: this text is not UTF-8, so its letters cannot be read; {remedy}")
}

fn unreadable(file: &str, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => format!("{file} is cut short ({error}); the games before the cut were read"),
        _ => format!("cannot read {file}: {error}"),
    }
}
