//! Telling the user what the pipeline meets on its way.

use std::fs::File;
use std::io::{self, Read};

use super::Console;
use crate::export::{Excerpts, Joiner, Stamp};
use crate::io::{Listener, Notice, Output};

/// A file of games that are copied as they were.
pub(super) struct GameWriter {
    pub output: Output,
    joiner: Joiner,
}

impl GameWriter {
    pub fn new(output: Output) -> Self {
        Self { output, joiner: Joiner::default() }
    }

    /// `overflow` is the rest of the last game.
    pub fn write(&mut self, games: &Excerpts, overflow: Option<File>) -> io::Result<()> {
        self.joiner.write_all(&mut self.output, games)?;
        self.continue_with(overflow)
    }

    pub fn write_one(&mut self, text: &[u8], stamp: Stamp, overflow: Option<impl Read>) -> io::Result<()> {
        self.joiner.write(&mut self.output, text, stamp)?;
        self.continue_with(overflow)
    }

    fn continue_with(&mut self, overflow: Option<impl Read>) -> io::Result<()> {
        if let Some(mut rest) = overflow {
            self.joiner.note_continuation(io::copy(&mut rest, &mut self.output)?);
        }
        Ok(())
    }
}

pub(super) struct Messenger<'a> {
    pub console: &'a Console,
    pub rejects: Option<GameWriter>,
    /// The command shows stray text and files without games as findings of its own.
    pub shows_findings: bool,
}

impl Listener for Messenger<'_> {
    fn notice(&mut self, notice: Notice<'_>) {
        let console = self.console;
        match notice {
            Notice::NotPgn { .. } | Notice::StrayText { .. } if self.shows_findings => {}
            Notice::Unreadable { file, error } => console.error(&unreadable(file, error)),
            Notice::NotPgn { file, help: None } => console.error(&format!("{file} holds no PGN game")),
            Notice::NotPgn { file, help: Some(help) } => console.error(&format!("{file} holds no PGN game: {help}")),
            Notice::Skipped { file, game, location, reason } => console
                .warning(&format!("{file}:{}:{}: game {game} is skipped: {reason}", location.line, location.column)),
            Notice::NotUtf8 { file, line } => console.warning(&not_utf8(file, line)),
            Notice::StrayText { file, line } => console.warning(&format!(
                "{file}:{line}: this text is not part of any game; `chesstool validate` lists all such text"
            )),
        }
    }

    fn progress(&mut self, stored_bytes: u64, games: u64) {
        self.console.show_progress(stored_bytes, games);
    }

    fn reject(&mut self, games: &Excerpts, overflow: Option<File>) -> io::Result<()> {
        self.rejects.as_mut().map_or(Ok(()), |rejects| rejects.write(games, overflow))
    }
}

fn not_utf8(file: &str, line: u64) -> String {
    format!(
        "{file}:{line}: text that is not UTF-8 is shown as \u{fffd}; name the input's encoding with --encoding, such as windows-1252"
    )
}

fn unreadable(file: &str, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => format!("{file} is cut short ({error}); the games before the cut were read"),
        _ => format!("cannot read {file}: {error}"),
    }
}
