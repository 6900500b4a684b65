//! Telling the user what the pipeline meets on its way.

use std::fs::File;
use std::io::{self};

use super::console::Console;
use crate::export::Excerpts;
use crate::io::GameWriter;
use crate::pipeline::{Listener, Notice};

pub(super) struct Messenger<'a> {
    pub console: &'a Console,
    pub rejects: Option<GameWriter>,
}

impl Listener for Messenger<'_> {
    fn notice(&mut self, notice: Notice<'_>) {
        let console = self.console;
        match notice {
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
    let remedy = "name the input's encoding with --encoding, such as windows-1252";
    format!("{file}:{line}: text that is not UTF-8 is shown as \u{fffd}, and matches no letter; {remedy}")
}

fn unreadable(file: &str, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => format!("{file} is cut short ({error}); the games before the cut were read"),
        _ => format!("cannot read {file}: {error}"),
    }
}
