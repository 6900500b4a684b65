//! Opening an input as one or more sources of text.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use encoding_rs::Encoding;

use super::chunk::CHUNK_BYTES;
use super::content::{FilePart, Metered, Stream, look_ahead, peek};
use super::inputs::Input;
use super::{Content, Framing, Packing, Shard, decode};
use crate::notation::Language;
use crate::pgn::{TABLE_START_BYTES, table_start};

pub(crate) struct Source<'a> {
    pub name: String,
    pub content: Content<'a>,
    /// It is only the shard's part of its file.
    pub is_shard: bool,
}

/// Either a source, or the name of what could not be opened and why.
pub(super) type OpenedSource<'a> = Result<Source<'a>, (String, io::Error)>;

pub(super) type Taker<'a, E> = &'a mut dyn FnMut(OpenedSource<'_>) -> Result<(), E>;

/// How the bytes of the input become the text of games.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SourceOptions {
    pub framing: Framing,
    pub encoding: Option<&'static Encoding>,
    pub language: &'static Language,
    pub shard: Option<Shard>,
}

#[derive(Clone, Copy)]
pub(crate) struct Opener<'a> {
    /// How many archives the input lies in.
    pub nesting: usize,
    pub options: SourceOptions,
    pub meter: &'a AtomicU64,
}

impl Opener<'_> {
    /// Calls `take` for each source in `input`: several for an archive, else one.
    pub fn open<E>(&self, input: &Input, take: Taker<'_, E>) -> Result<(), E> {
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
        self.give(name, opened, take)
    }

    pub(super) fn give<E>(&self, name: String, opened: io::Result<Stored<'_>>, take: Taker<'_, E>) -> Result<(), E> {
        match opened {
            Ok(Stored::Text(content, is_shard)) => take(Ok(Source { name, content, is_shard })),
            Ok(Stored::Zip(file)) => self.open_zip(&name, file, take),
            Ok(Stored::Tar(stream)) => self.open_tar(&name, stream, take),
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
            return Ok(Stored::Zip(file));
        }
        let whole = FilePart { file: Arc::new(file), range: 0..metadata.len() };
        let is_raw = packing == Packing::Plain && decode::passes_through(&start, self.options.encoding);
        if (is_raw || self.options.shard.is_some()) && !holds_only_text(whole.clone())? {
            return self.open_stream(whole);
        }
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
        self.unpacked(Metered(stored, self.meter))
    }

    pub(super) fn unpacked<'s>(&self, mut stored: impl Read + 's) -> io::Result<Stored<'s>> {
        let start = peek(&mut stored)?;
        if Packing::recognise(&start) == Packing::Zip {
            // A zip archive's table of contents is at its end.
            let mut spool = tempfile::tempfile()?;
            io::copy(&mut Cursor::new(start).chain(stored), &mut spool)?;
            return Ok(Stored::Zip(spool));
        }
        let (start, bytes) = look_ahead(decode::unpack(start, stored)?, decode::TAR_HEADER_BYTES);
        if decode::is_tar(&start) {
            return Ok(Stored::Tar(bytes));
        }
        let (start, text) = look_ahead(decode::to_utf8(bytes, self.options.encoding), TABLE_START_BYTES);
        // Of a table, only the start is passed on, and is then named as what it is.
        let table = table_start(&start).filter(|_| self.options.framing == Framing::Pgn);
        let text = if let Some(table) = table { Box::new(text.take(table.len as u64)) } else { text };
        Ok(Stored::Text(Content::Stream(text), false))
    }
}

/// Whether a file is neither a tar archive nor a table, so that it can be read from any place in it.
fn holds_only_text(mut file: FilePart) -> io::Result<bool> {
    let start = look_ahead(decode::unpack(peek(&mut file)?, file)?, TABLE_START_BYTES).0;
    Ok(!decode::is_tar(&start) && table_start(&start).is_none())
}

pub(super) enum Stored<'a> {
    /// With whether it is only the shard's part.
    Text(Content<'a>, bool),
    Zip(File),
    Tar(Stream<'a>),
}
