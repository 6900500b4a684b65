//! Reading games again, in any order: from their own file if it is plain, else from a spool.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::Arc;

use super::content::FilePart;
use crate::formats::export::Provenance;

#[derive(Default)]
pub(crate) struct Store {
    /// Each source's id, the file that holds its text, and the offset at which that text starts. The ids rise.
    sources: Vec<(u32, Arc<File>, u64)>,
    spool: Option<Arc<File>>,
    spooled: u64,
}

pub(super) fn spool_error(error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("cannot use the temporary folder {}: {error}", std::env::temp_dir().display()))
}

impl Store {
    /// Adds the next part of a source's text. The whole text must be added, in order. If the source has a `file`, the
    /// text is ignored, since it can be read again from there.
    pub fn add(&mut self, source: u32, file: Option<&Arc<File>>, mut text: impl Read) -> io::Result<()> {
        let is_new = self.sources.last().is_none_or(|last| last.0 != source);
        if let Some(file) = file {
            self.sources.extend(is_new.then(|| (source, file.clone(), 0)));
            return Ok(());
        }
        let spool = match &self.spool {
            Some(spool) => spool,
            None => self.spool.insert(Arc::new(tempfile::tempfile().map_err(spool_error)?)),
        };
        self.sources.extend(is_new.then(|| (source, spool.clone(), self.spooled)));
        let mut writer = io::BufWriter::with_capacity(1 << 18, &**spool);
        self.spooled +=
            io::copy(&mut text, &mut writer).and_then(|copied| writer.flush().map(|()| copied)).map_err(spool_error)?;
        Ok(())
    }

    fn open(&self, provenance: Provenance) -> io::Result<impl Read + use<>> {
        let found = self.sources.binary_search_by_key(&provenance.source, |source| source.0);
        let (_, file, base) = &self.sources[found.map_err(|_| io::Error::other("a source was never stored"))?];
        Ok(FilePart { file: file.clone(), range: base + provenance.start..base + provenance.end })
    }

    /// Loads the game into `text`, up to `max_bytes` bytes, and returns a reader for the rest.
    pub fn load(&self, provenance: Provenance, max_bytes: u64, text: &mut Vec<u8>) -> io::Result<impl Read + use<>> {
        let mut game = self.open(provenance)?;
        text.resize((provenance.end - provenance.start).min(max_bytes) as usize, 0);
        game.read_exact(text).map(|()| game)
    }
}
