//! Opening an input as one or more sources of text.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::chunk::CHUNK_BYTES;
use super::decode::{self, Stream};
use super::inputs::is_pgn_name;
use super::{Input, Packing, Plan};

/// A stretch of an open file, which any thread can read without disturbing another.
#[derive(Debug, Clone)]
pub(super) struct FilePart {
    pub file: Arc<File>,
    pub range: Range<u64>,
}

impl FilePart {
    pub fn part(&self, range: Range<u64>) -> Self {
        Self { file: self.file.clone(), range }
    }

    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}

impl Read for FilePart {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len().min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(&*self.file, &mut buffer[..wanted], self.range.start)?;
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(&*self.file, &mut buffer[..wanted], self.range.start)?;
        self.range.start += read as u64;
        if read == 0 { Err(io::Error::other("the file shrank while it was being read")) } else { Ok(read) }
    }
}

pub(super) enum Content<'a> {
    /// Plain text, of which each worker reads its own chunks.
    Part(FilePart),
    Stream(Stream<'a>),
}

pub(super) struct Source<'a> {
    pub name: String,
    pub content: Content<'a>,
    /// It is only the shard's part of its file.
    pub is_shard: bool,
}

/// Counts the stored bytes that pass, for the progress bar.
pub(super) struct Metered<'a, R>(pub R, pub &'a AtomicU64);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&read| _ = self.1.fetch_add(read as u64, Ordering::Relaxed))
    }
}

/// Either a source, or the name of what could not be opened and why.
pub(super) type Opened<'a> = Result<Source<'a>, (String, io::Error)>;

pub(super) struct Opener<'a> {
    pub plan: &'a Plan,
    pub meter: &'a AtomicU64,
}

impl Opener<'_> {
    /// Calls `take` for each source in `input`: several for a zip archive, else one.
    pub fn open<E>(&self, input: &Input, take: &mut dyn FnMut(Opened<'_>) -> Result<(), E>) -> Result<(), E> {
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
        let start = decode::peek(&mut file)?;
        file.rewind()?;
        let packing = Packing::recognise(&start);
        if packing == Packing::Zip {
            return Ok(Stored::Archive(file));
        }
        let whole = FilePart { file: Arc::new(file), range: 0..metadata.len() };
        let is_raw = packing == Packing::Plain && decode::passes_through(&start, self.plan.encoding);
        if let Some(shard) = self.plan.shard.filter(|_| self.plan.framing == super::Framing::Pgn) {
            let language = self.plan.options.language;
            if is_raw && let Some(part) = shard.of_plain(&whole, language)? {
                return Ok(Stored::Text(Content::Part(part), true));
            }
            if let Some(stream) = shard.of_frames(&whole, language, self.meter)? {
                return Ok(Stored::Text(Content::Stream(decode::to_utf8(stream, self.plan.encoding)), true));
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
        let start = decode::peek(&mut stored)?;
        if Packing::recognise(&start) == Packing::Zip {
            // A zip archive's table of contents is at its end.
            let mut spool = tempfile::tempfile()?;
            io::copy(&mut Cursor::new(start).chain(stored), &mut spool)?;
            return Ok(Stored::Archive(spool));
        }
        Ok(Stored::Text(self.decoded(start, stored)?, false))
    }

    fn decoded<'s>(&self, start: Vec<u8>, rest: impl Read + 's) -> io::Result<Content<'s>> {
        Ok(Content::Stream(decode::to_utf8(decode::unpack(start, rest)?, self.plan.encoding)))
    }

    /// The members named as PGN, in sorted order; or the only member, whatever its name.
    fn open_archive<E>(
        &self,
        name: &str,
        file: File,
        take: &mut dyn FnMut(Opened<'_>) -> Result<(), E>,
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
                self.decoded(decode::peek(&mut entry)?, entry)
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
