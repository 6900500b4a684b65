//! A folder of many small files, such as a diagram for each game.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Output;
use super::access::copy_access;
use super::output::about;
use super::store::spool_error;
use super::target::Target;

/// New files are written at once. Old files are replaced only when the whole job has succeeded.
pub(crate) struct PictureFolder {
    folder: PathBuf,
    /// The files to replace, each with the length of its new content in `spool`.
    replacements: Vec<(PathBuf, usize)>,
    spool: Option<File>,
}

impl PictureFolder {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), replacements: Vec::new(), spool: None }
    }

    pub fn add(&mut self, name: &str, content: &[u8]) -> io::Result<()> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_err() {
            let mut file = Output::new_file(&path)?;
            file.write_all(content)?;
            return file.commit();
        }
        if fs::read(&path).is_ok_and(|old| old == content) {
            return Ok(());
        }
        // A file that cannot be replaced must be found before any other is replaced.
        drop(Output::file(&path)?);
        let spool = match &mut self.spool {
            Some(spool) => spool,
            None => self.spool.insert(tempfile::tempfile().map_err(spool_error)?),
        };
        spool.write_all(content).map_err(spool_error)?;
        self.replacements.push((path, content.len()));
        Ok(())
    }

    pub fn replace_old_files(self) -> io::Result<()> {
        let Some(mut spool) = self.spool else { return Ok(()) };
        spool.rewind()?;
        for (path, len) in self.replacements {
            let mut content = vec![0; len];
            spool.read_exact(&mut content).map_err(spool_error)?;
            replace(&path, &content).map_err(|error| about(Some(&path), error))?;
        }
        Ok(())
    }
}

/// Replaces a file without syncing it to disk, which would take longer than drawing the picture again.
fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let Target::File(target) = Target::of(path)? else { return fs::write(path, content) };
    let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    copy_access(&target, file.as_file())?;
    file.write_all(content)?;
    file.persist(target).map(drop).map_err(|failure| failure.error)
}
