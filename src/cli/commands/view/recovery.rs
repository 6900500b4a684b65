//! The file in which edits wait until they are saved, so that they outlive a closed terminal or a signal.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::finding::Severity;
use crate::game::Game;
use crate::pgn::replay::{Depth, GameView, Options, Parser};
use crate::runtime::io::{Output, share_access};
use crate::ui::terminal::{Edits, UnsavedGame};

const EXTENSION: &str = "recovery";
/// Each game follows a line that starts so, and says which game it replaces. Readers of PGN skip such a line.
const MARK: &str = "% Unsaved edit of game ";

pub(super) struct Recovery {
    /// The file that the recovery file is named after, and stands beside.
    beside: PathBuf,
    /// The file, while there is one.
    pub path: Option<PathBuf>,
    /// The file that an earlier run has left, while its edits can be restored.
    earlier: Option<PathBuf>,
    /// The revision of the edits that it holds.
    revision: u64,
}

/// `games.pgn.recovery`, then `games.pgn.2.recovery`, and so on. No folder is read for such files.
fn names(beside: &Path) -> impl Iterator<Item = PathBuf> {
    let numbered = (2..100).map(|number| format!("{number}.{EXTENSION}"));
    [EXTENSION.to_owned()].into_iter().chain(numbered).map(|extension| beside.with_added_extension(extension))
}

impl Recovery {
    pub fn new(beside: PathBuf) -> Self {
        Self { beside, path: None, earlier: None, revision: 0 }
    }

    /// Reads the latest file that an earlier run has left. Returns its name, and its games if it is as it was written.
    pub fn left_over(&mut self) -> Option<(PathBuf, Vec<UnsavedGame<Game>>)> {
        let path = names(&self.beside).filter(|path| path.exists()).last()?;
        let text = format!("\n{}", fs::read_to_string(&path).unwrap_or_default());
        let read = |part: &str| {
            let (place, pgn) = part.split_once('\n')?;
            let (number, checksum) = place.split_once(", checksum ")?;
            let index = number.parse::<u64>().ok()?.checked_sub(1)?;
            let mut parser = Parser::new(Options::with_variants(Severity::Error));
            let view = Some(parser.read(pgn.as_bytes(), 0, Depth::Annotations)).filter(GameView::is_legal)?;
            Some(UnsavedGame { index, replaces: checksum.parse().ok()?, game: Game::of(&view) })
        };
        let games = text.split(&format!("\n{MARK}")).skip(1).map(read).collect::<Option<Vec<_>>>().unwrap_or_default();
        self.earlier = Some(path.clone()).filter(|_| !games.is_empty());
        Some((path, games))
    }

    /// Makes the earlier run's file this run's, once all its edits have been restored.
    pub fn adopt_earlier(&mut self) -> io::Result<()> {
        let Some(earlier) = self.earlier.take() else { return Ok(()) };
        self.discard()?;
        self.path = Some(earlier);
        self.revision = 0;
        Ok(())
    }

    /// Takes a name that is free, in the temporary folder if there is none beside the games.
    fn claim(&self) -> io::Result<PathBuf> {
        let elsewhere = std::env::temp_dir().join(self.beside.file_name().unwrap_or_default());
        let claimed = names(&self.beside)
            .chain(names(&elsewhere))
            .find_map(|path| Some((fs::File::create_new(&path).ok()?, path)));
        let (file, path) = claimed.ok_or_else(|| io::Error::other("no folder can be written to"))?;
        if self.beside.is_file() {
            // Whoever may not read the games may not read their edits. The file must stay writable all the same.
            let is_writable = self.beside.metadata().is_ok_and(|own| !own.permissions().readonly());
            is_writable.then(|| share_access(&self.beside, &file));
        }
        Ok(path)
    }

    /// Writes the games that have unsaved edits, if those have changed. With none, the file is removed.
    pub fn update(&mut self, edits: &Edits) -> io::Result<()> {
        if std::mem::replace(&mut self.revision, edits.revision()) == edits.revision() {
            return Ok(());
        }
        if edits.unsaved().next().is_none() {
            return self.discard();
        }
        let path = self.path.clone().map_or_else(|| self.claim(), Ok)?;
        let mut text = Vec::new();
        for UnsavedGame { index, replaces, game } in edits.unsaved() {
            writeln!(text, "{MARK}{}, checksum {replaces}", index + 1)?;
            game.write_pgn(&mut text)?;
        }
        let mut output = Output::file(self.path.insert(path))?;
        output.write_all(&text).and_then(|()| output.commit())
    }

    pub fn discard(&mut self) -> io::Result<()> {
        self.path.take().map_or(Ok(()), fs::remove_file)
    }
}
