//! Opening an input as one or more sources of text.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::Encoding;

use super::chunk::CHUNK_BYTES;
use super::content::{FilePart, Metered, peek};
use super::inputs::{Input, is_pgn_name};
use super::{Content, Framing, Packing, Shard, decode};
use crate::notation::Language;

pub(crate) struct Source<'a> {
    pub name: String,
    pub content: Content<'a>,
    /// It is only the shard's part of its file.
    pub is_shard: bool,
}

/// Either a source, or the name of what could not be opened and why.
pub(super) type OpenedSource<'a> = Result<Source<'a>, (String, io::Error)>;

/// How the bytes of the input become the text of games.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SourceOptions {
    pub framing: Framing,
    pub encoding: Option<&'static Encoding>,
    pub language: &'static Language,
    pub shard: Option<Shard>,
}

pub(crate) struct Opener<'a> {
    pub options: SourceOptions,
    pub meter: &'a AtomicU64,
}

impl Opener<'_> {
    /// Calls `take` for each source in `input`: several for a zip archive, else one.
    pub fn open<E>(&self, input: &Input, take: &mut dyn FnMut(OpenedSource<'_>) -> Result<(), E>) -> Result<(), E> {
        let (name, opened) = match input {
            Input::Stdin => ("<stdin>".to_owned(), self.open_stream(io::stdin().lock())),
            Input::File(path) | Input::InFolder(path) => {
                (path.display().to_string(), File::open(path).and_then(|file| self.open_file(file)))
            }
            Input::Argument { name, text } => {
                ((*name).to_owned(), Ok(Stored::Text(Content::Stream(Box::new(text.as_bytes())), false)))
            }
            Input::Unreadable(path, error) => {
                (path.display().to_string(), Err(io::Error::new(error.kind(), error.to_string())))
            }
        };
        match opened {
            Ok(Stored::Text(content, is_shard)) => take(Ok(Source { name, content, is_shard })),
            Ok(Stored::Archive(file)) => self.open_archive(&name, file, take),
            Err(error) => take(Err((name, error))),
        }
    }

    fn open_file(&self, mut file: File) -> io::Result<Stored<'_>> {
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return self.open_stream(file);
        }
        let start = peek(&mut file)?;
        file.rewind()?;
        let packing = Packing::recognise(&start);
        if packing == Packing::Zip {
            return Ok(Stored::Archive(file));
        }
        let whole = FilePart { file: Arc::new(file), range: 0..metadata.len() };
        let is_raw = packing == Packing::Plain && decode::passes_through(&start, self.options.encoding);
        if let Some(shard) = self.options.shard.filter(|_| self.options.framing == Framing::Pgn) {
            let language = self.options.language;
            if is_raw && let Some(part) = shard.of_plain(&whole, language)? {
                return Ok(Stored::Text(Content::Part(part), true));
            }
            if let Some(stream) = shard.of_frames(&whole, language, self.meter)? {
                return Ok(Stored::Text(Content::Stream(decode::to_utf8(stream, self.options.encoding)), true));
            }
        }
        if is_raw && whole.len() > CHUNK_BYTES as u64 {
            Ok(Stored::Text(Content::Part(whole), false))
        } else {
            self.open_stream(whole)
        }
    }

    fn open_stream<'s>(&'s self, stored: impl Read + 's) -> io::Result<Stored<'s>> {
        let mut stored = Metered(stored, self.meter);
        let start = peek(&mut stored)?;
        if Packing::recognise(&start) == Packing::Zip {
            // A zip archive's table of contents is at its end.
            let mut spool = tempfile::tempfile()?;
            io::copy(&mut Cursor::new(start).chain(stored), &mut spool)?;
            return Ok(Stored::Archive(spool));
        }
        Ok(Stored::Text(self.decoded(start, stored)?, false))
    }

    fn decoded<'s>(&self, start: Vec<u8>, rest: impl Read + 's) -> io::Result<Content<'s>> {
        Ok(Content::Stream(decode::to_utf8(decode::unpack(start, rest)?, self.options.encoding)))
    }

    /// The members named as PGN, in sorted order; or the only member, whatever its name.
    fn open_archive<E>(
        &self,
        name: &str,
        file: File,
        take: &mut dyn FnMut(OpenedSource<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut archive = match zip::ZipArchive::new(io::BufReader::new(file)) {
            Ok(archive) => archive,
            Err(error) => return take(Err((name.to_owned(), error.into()))),
        };
        let named = |index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index));
        let mut members: Vec<(String, usize)> = (0..archive.len()).filter_map(named).collect();
        if members.len() > 1 {
            members.retain(|(member, _)| is_pgn_name(member));
        }
        if members.is_empty() {
            return take(Err((name.to_owned(), io::Error::other("this archive holds no .pgn file"))));
        }
        members.sort();
        for (member, index) in members {
            let (name, mut stored_bytes) = (format!("{name}/{member}"), 0);
            let content = archive.by_index(index).map_err(io::Error::from).and_then(|mut entry| {
                stored_bytes = entry.compressed_size();
                self.decoded(peek(&mut entry)?, entry)
            });
            take(match content {
                Ok(content) => Ok(Source { name, content, is_shard: false }),
                Err(error) => Err((name, error)),
            })?;
            self.meter.fetch_add(stored_bytes, Ordering::Relaxed);
        }
        Ok(())
    }
}

enum Stored<'a> {
    /// With whether it is only the shard's part.
    Text(Content<'a>, bool),
    Archive(File),
}
