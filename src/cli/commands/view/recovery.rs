//! The file in which edits wait until they are saved, so that they outlive a closed terminal or a signal.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::runtime::io::{Output, share_access};
use crate::ui::terminal::Edits;

const EXTENSION: &str = "recovery";

pub(super) struct Recovery {
    /// The file that the recovery file is named after, and stands beside.
    beside: PathBuf,
    /// The file, while there is one.
    pub path: Option<PathBuf>,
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
        Self { beside, path: None, revision: 0 }
    }

    /// The latest file that an earlier run has left.
    pub fn left_over(&self) -> Option<PathBuf> {
        names(&self.beside).filter(|path| path.exists()).last()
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
        edits.unsaved().try_for_each(|game| game.write_pgn(&mut text))?;
        let mut output = Output::file(self.path.insert(path))?;
        output.write_all(&text).and_then(|()| output.commit())
    }

    pub fn discard(&mut self) -> io::Result<()> {
        self.path.take().map_or(Ok(()), fs::remove_file)
    }
}
