//! Opening an input as one or more sources of text.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use encoding_rs::Encoding;

use super::chunk::CHUNK_BYTES;
use super::content::{FilePart, Metered, Stream, look_ahead, peek};
use super::inputs::Input;
use super::kind::{Clues, InputKind};
use super::table_stream::TableStream;
use super::{Content, Framing, Packing, Shard, decode};
use crate::chess::notation::Language;
use crate::formats::import::{Columns, Rows, TableDoubts, TextTable, partition_cells};

pub(crate) struct Source<'a> {
    pub name: String,
    pub content: Content<'a>,
    pub framing: Framing,
    /// Whether the content is only this shard's part of the file.
    pub is_shard: bool,
}

/// Either a source, or the name of what could not be opened and why.
pub(super) type OpenedSource<'a> = Result<Source<'a>, (String, io::Error)>;

pub(super) type SourceCallback<'a, E> = &'a mut dyn FnMut(OpenedSource<'_>) -> Result<(), E>;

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
    /// How many archives the input is nested in.
    pub nesting: usize,
    /// The members of the archive that are read from a folder instead.
    pub unpacked_members: Option<&'a foldhash::HashSet<String>>,
    pub options: SourceOptions,
    pub columns: &'a Columns,
    /// Gathers what the user must be told about the tables that are read.
    pub doubts: &'a RefCell<TableDoubts>,
    pub meter: &'a AtomicU64,
}

impl Opener<'_> {
    /// Calls `take` for each source in `input`: several for an archive, else one.
    pub fn open<E>(&self, input: &Input, take: SourceCallback<'_, E>) -> Result<(), E> {
        let (name, opened) = match input {
            Input::Stdin => ("<stdin>".to_owned(), self.open_stream("", io::stdin().lock())),
            Input::File(path) | Input::InFolder(path, _) => {
                let name = path.display().to_string();
                let opened = File::open(path).and_then(|file| self.open_file(&name, file));
                (name, opened)
            }
            Input::Argument { name, text } => {
                let content = Content::Stream(Box::new(text.as_bytes()));
                ((*name).to_owned(), Ok(OpenedInput::Text(content, self.options.framing, false)))
            }
            Input::Unreadable(path, error) => {
                (path.display().to_string(), Err(io::Error::new(error.kind(), error.to_string())))
            }
        };
        let unpacked_members = if let Input::InFolder(_, unpacked) = input { Some(unpacked) } else { None };
        Opener { unpacked_members, ..*self }.give(name, opened, take)
    }

    pub(super) fn give<E>(
        &self,
        name: String,
        opened: io::Result<OpenedInput<'_>>,
        take: SourceCallback<'_, E>,
    ) -> Result<(), E> {
        match opened {
            Ok(OpenedInput::Text(content, framing, is_shard)) => take(Ok(Source { name, content, framing, is_shard })),
            Ok(OpenedInput::Table(rows, is_shard)) => {
                let content = Content::Stream(Box::new(TableStream::new(rows, self.columns_of(&name), self.doubts)));
                take(Ok(Source { name, content, framing: Framing::Rows, is_shard }))
            }
            Ok(OpenedInput::Zip(file)) => self.open_zip(&name, file, take),
            Ok(OpenedInput::Tar(stream)) => self.open_tar(&name, stream, take),
            Err(error) => take(Err((name, error))),
        }
    }

    fn open_file(&self, name: &str, mut file: File) -> io::Result<OpenedInput<'_>> {
        let metadata = file.metadata()?;
        // Even the compressed form of no text has a header, so this is what a failed download leaves.
        if metadata.is_file() && metadata.len() == 0 && Packing::of_name(Path::new(name)) != Packing::Plain {
            return Err(io::Error::other("it is empty, which no compressed file is"));
        }
        if !metadata.is_file() || metadata.len() == 0 {
            return self.open_stream(name, file);
        }
        let start = peek(&mut file)?;
        file.rewind()?;
        let packing = Packing::recognise(&start);
        let whole = FilePart { file: Arc::new(file), range: 0..metadata.len() };
        let is_raw = packing == Packing::Plain && decode::passes_through(&start, self.options.encoding);
        // Only plain files, zip archives and sharded files are read in place. Any other is read once, as a stream.
        if !matches!(packing, Packing::Plain | Packing::Zip) && self.options.shard.is_none() {
            return self.open_stream(name, whole);
        }
        let framing = match InputKind::of(whole.clone(), self.clues(name))?.0 {
            InputKind::Zip => return Ok(OpenedInput::Zip(whole.file.try_clone()?)),
            InputKind::Parquet if packing == Packing::Plain => return self.open_parquet(name, whole.file.try_clone()?),
            InputKind::Text(framing) => framing,
            _ => return self.open_stream(name, whole),
        };
        if let Some(shard) = self.options.shard
            && let Some(content) = self.own_part(shard, &whole, framing, is_raw)?
        {
            return Ok(OpenedInput::Text(content, framing, true));
        }
        if is_raw && whole.len() > CHUNK_BYTES as u64 {
            Ok(OpenedInput::Text(Content::Part(whole), framing, false))
        } else {
            self.open_stream(name, whole)
        }
    }

    /// A shard's part of a file, if that can be found without reading the other parts. `is_raw` says whether the
    /// file's bytes are its text.
    fn own_part(
        &self,
        shard: Shard,
        whole: &FilePart,
        framing: Framing,
        is_raw: bool,
    ) -> io::Result<Option<Content<'_>>> {
        let language = self.options.language;
        match framing {
            Framing::Positions if is_raw => Ok(Some(Content::Part(shard.of_lines(whole)?))),
            Framing::Pgn if is_raw => Ok(shard.of_plain(whole, language)?.map(Content::Part)),
            Framing::Pgn => {
                let stream = shard.of_frames(whole, language, self.meter)?;
                Ok(stream.map(|stream| Content::Stream(decode::to_utf8(stream, self.options.encoding))))
            }
            _ => Ok(None),
        }
    }

    fn open_stream<'s>(&'s self, name: &str, stored: impl Read + 's) -> io::Result<OpenedInput<'s>> {
        self.unpacked(name, Metered(stored, self.meter))
    }

    pub(super) fn unpacked<'s>(&'s self, name: &str, stored: impl Read + 's) -> io::Result<OpenedInput<'s>> {
        let (kind, content) = InputKind::of(stored, self.clues(name))?;
        match kind {
            InputKind::Zip => spooled(content).map(OpenedInput::Zip),
            InputKind::Tar => Ok(OpenedInput::Tar(content)),
            InputKind::Parquet => self.open_parquet(name, spooled(content)?),
            InputKind::Table(form) => {
                let (start, text) = look_ahead(content, TextTable::START_BYTES);
                Ok(OpenedInput::Table(form.rows(&start, text, self.columns)?, false))
            }
            InputKind::Text(framing) => Ok(OpenedInput::Text(Content::Stream(content), framing, false)),
        }
    }

    #[cfg(feature = "parquet")]
    fn open_parquet(&self, name: &str, file: File) -> io::Result<OpenedInput<'_>> {
        let own_groups = |groups| self.options.shard.map_or([0, groups], |shard| shard.bounds(groups));
        let rows = crate::formats::import::ParquetRows::open(
            name,
            file,
            &self.columns_of(name),
            own_groups,
            super::background::run_ahead,
            self.meter,
        )?;
        Ok(OpenedInput::Table(Box::new(rows), self.options.shard.is_some()))
    }

    #[cfg(not(feature = "parquet"))]
    fn open_parquet(&self, _: &str, _: File) -> io::Result<OpenedInput<'_>> {
        Err(io::Error::other("this chesstool was built without the parquet feature"))
    }

    fn columns_of(&self, name: &str) -> Columns {
        let is_table = self.options.framing != Framing::Rows;
        let partitions = if is_table { partition_cells(Path::new(name)) } else { Vec::new() };
        Columns { partitions, ..self.columns.clone() }
    }

    fn clues<'s>(&'s self, name: &'s str) -> Clues<'s> {
        self.options.clues(name, self.columns.moves.as_deref())
    }
}

impl SourceOptions {
    fn clues<'a>(self, name: &'a str, moves_column: Option<&'a str>) -> Clues<'a> {
        Clues { name, framing: self.framing, encoding: self.encoding, moves_column }
    }
}

/// The framing of a file that is just text, compressed or not. An archive or a table has none.
pub(crate) fn framing_of(
    path: &Path,
    options: SourceOptions,
    moves_column: Option<&str>,
) -> io::Result<Option<Framing>> {
    let (kind, _) = InputKind::of(File::open(path)?, options.clues(&path.to_string_lossy(), moves_column))?;
    Ok(if let InputKind::Text(framing) = kind { Some(framing) } else { None })
}

/// Copies a stream to a temporary file, for a format whose table of contents is at its end.
fn spooled(mut stream: impl Read) -> io::Result<File> {
    let mut spool = tempfile::tempfile()?;
    io::copy(&mut stream, &mut spool)?;
    Ok(spool)
}

/// An input whose kind has been recognised. Each `bool` says whether it holds only this shard's part.
pub(super) enum OpenedInput<'a> {
    Text(Content<'a>, Framing, bool),
    Table(Box<dyn Rows + 'a>, bool),
    Zip(File),
    Tar(Stream<'a>),
}
