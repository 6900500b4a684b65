//! Where a command's data goes. A file appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::access::copy_access;
use super::compress::{Codec, Compressor};
use super::new_file::NewFile;
use super::target::Target;
use super::{FileState, Packing};

const BUFFER_BYTES: usize = 1 << 16;

enum Destination {
    /// Standard output, a pipe or a device, none of which can be replaced.
    Stream(Box<dyn Write + Send>),
    File(BufWriter<AtomicWriteFile>),
    /// One of many new files. It replaces nothing, so it need not be synced to disk.
    New(BufWriter<NewFile>),
}

/// A command's output. Dropping it without [`Self::commit`] leaves any old file as it was.
pub(crate) struct Output {
    destination: Destination,
    compressor: Option<Compressor>,
    path: Option<PathBuf>,
    /// The state in which the old file must still be, if the output is made from it.
    made_from: Option<FileState>,
    /// Whether the job goes on if this pipe's reader leaves, because other outputs are being written too.
    outlives_reader: bool,
    /// The reader of the pipe has left, and what was written since has been thrown away.
    has_lost_reader: bool,
}

/// Puts the file's name into an error.
pub(super) fn about(path: Option<&Path>, error: io::Error) -> io::Error {
    let name = path.map_or("standard output".into(), Path::to_string_lossy);
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

impl Destination {
    fn open(path: &Path) -> io::Result<Self> {
        fn stream(stream: impl Write + Send + 'static) -> Destination {
            Destination::Stream(Box::new(BufWriter::with_capacity(BUFFER_BYTES, stream)))
        }
        Ok(match Target::of(path)? {
            Target::Descriptor(Some(1)) => stream(io::stdout()),
            Target::Descriptor(Some(2)) => stream(io::stderr()),
            // Without `append`, the file would be written from its start.
            Target::Descriptor(_) => stream(File::options().append(true).open(path)?),
            Target::Special => stream(File::options().write(true).open(path)?),
            Target::File(file) if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
            Target::File(path) => {
                let file = AtomicWriteFile::open(&path)?;
                copy_access(&path, file.as_file())?;
                Self::File(BufWriter::with_capacity(BUFFER_BYTES, file))
            }
        })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(file) => file,
            Self::New(file) => file,
        }
    }
}

impl Output {
    fn new(destination: Destination, path: Option<&Path>) -> Self {
        Self {
            destination,
            compressor: None,
            path: path.map(Path::to_owned),
            made_from: None,
            outlives_reader: false,
            has_lost_reader: false,
        }
    }

    pub fn stream(stream: impl Write + Send + 'static) -> Self {
        Self::new(Destination::Stream(Box::new(stream)), None)
    }

    /// Opens a file for output, which is compressed if its name ends in `.zst` or `.gz`.
    pub fn file(path: &Path) -> io::Result<Self> {
        let codec = match Packing::of_name(path) {
            Packing::Plain => None,
            Packing::Zstd => Some(Codec::Pzstd),
            Packing::Gzip => Some(Codec::Gzip),
            Packing::Bzip2 | Packing::Xz | Packing::Zip => {
                return Err(about(Some(path), io::Error::other("output can be compressed only as .zst or .gz")));
            }
        };
        let destination = Destination::open(path).map_err(|error| about(Some(path), error))?;
        Ok(Self { compressor: codec.map(Compressor::new), ..Self::new(destination, Some(path)) })
    }

    /// A file that must not exist yet, in a folder that is made if need be.
    pub fn new_file(path: &Path) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(Path::new("."));
        let file = fs::create_dir_all(folder)
            .and_then(|()| NewFile::create_in(folder))
            .map_err(|error| about(Some(path), error))?;
        Ok(Self::new(Destination::New(BufWriter::with_capacity(BUFFER_BYTES, file)), Some(path)))
    }

    /// Makes the commit fail if the file that it would replace is no longer in this state.
    pub fn require_unchanged(&mut self, state: FileState) {
        self.made_from = Some(state);
    }

    /// If the reader of a pipe leaves, the rest is thrown away instead of ending the job.
    pub fn outlive_reader(&mut self) {
        self.outlives_reader = true;
    }

    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    pub fn has_lost_reader(&self) -> bool {
        self.has_lost_reader
    }

    /// Whether committing this output would replace a file.
    pub fn replaces_file(&self) -> bool {
        matches!(self.destination, Destination::File(_)) && self.path.as_deref().is_some_and(Path::exists)
    }

    /// Writes zstd without pzstd's headers. Tables need this, since other programs must be able to read them.
    pub fn omit_frame_headers(&mut self) {
        if let Some(compressor) = &mut self.compressor {
            compressor.omit_frame_headers();
        }
    }

    /// Does all the writing that can fail, but replaces nothing. A job with several outputs completes
    /// them all before it commits any.
    pub fn complete(&mut self) -> io::Result<()> {
        if let Some(compressor) = self.compressor.take() {
            let finished = compressor.finish(self.destination.writer());
            self.checked(finished, ())?;
        }
        self.flush()?;
        let (Destination::File(file), Some(path)) = (&self.destination, self.path.as_deref()) else { return Ok(()) };
        // The slow sync comes first, so that the old file is checked for changes as late as possible.
        file.get_ref().sync_all().map_err(|error| about(Some(path), error))?;
        if self.made_from.is_some() && FileState::of(path).ok() != self.made_from {
            let change = io::Error::other("it changed while it was being read, and is left as it is now");
            return Err(about(Some(path), change));
        }
        Ok(())
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.complete()?;
        let path = self.path.unwrap_or_default();
        let committed = match self.destination {
            Destination::Stream(_) => Ok(()),
            Destination::New(file) => file.into_parts().0.name(&path),
            Destination::File(file) => file.into_parts().0.commit(),
        };
        committed.map_err(|error| about(Some(&path), error))
    }

    /// Adds the output's name to an error. If the error is a broken pipe that the job must outlive, later output is
    /// discarded and `instead` is returned.
    fn checked<T>(&mut self, done: io::Result<T>, instead: T) -> io::Result<T> {
        match done {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.outlives_reader => {
                self.destination = Destination::Stream(Box::new(io::sink()));
                self.compressor = None;
                self.has_lost_reader = true;
                Ok(instead)
            }
            done => done.map_err(|error| about(self.path.as_deref(), error)),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.compressor {
            Some(compressor) => compressor.write(bytes, self.destination.writer()),
            None => self.destination.writer().write(bytes),
        };
        self.checked(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.destination.writer().flush();
        self.checked(flushed, ())
    }
}
