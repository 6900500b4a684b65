//! Where a command's data goes. A file appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use tempfile::NamedTempFile;

use super::Packing;
use super::compress::{Codec, Compressor};

const BUFFER_BYTES: usize = 1 << 16;

enum Destination {
    /// Standard output, a pipe or a device, none of which can be replaced.
    Stream(Box<dyn Write + Send>),
    File(BufWriter<AtomicWriteFile>),
    /// One of many files that replace nothing, and so need not wait for the disk.
    New(BufWriter<NamedTempFile>),
}

/// Dropping it without [`Self::commit`] leaves any old file as it was.
pub(crate) struct Output {
    destination: Destination,
    compressor: Option<Compressor>,
    path: Option<PathBuf>,
}

/// Puts the file's name into an error.
fn about(path: Option<&Path>, error: io::Error) -> io::Error {
    let name = path.map_or("standard output".into(), Path::to_string_lossy);
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

impl Destination {
    fn open(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => {
                Ok(Self::Stream(Box::new(BufWriter::new(File::options().write(true).open(path)?))))
            }
            Ok(metadata) if metadata.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
            }
            // Through a link, the file is replaced and the link is kept.
            _ => Ok(Self::File(BufWriter::with_capacity(
                BUFFER_BYTES,
                AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?,
            ))),
        }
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
    pub fn stream(stream: impl Write + Send + 'static) -> Self {
        Self { destination: Destination::Stream(Box::new(stream)), compressor: None, path: None }
    }

    /// It is compressed if its name ends in `.zst` or `.gz`.
    pub fn file(path: &Path) -> io::Result<Self> {
        let codec = match Packing::of_name(path) {
            Packing::Plain => None,
            Packing::Zstd => Some(Codec::Zstd),
            Packing::Gzip => Some(Codec::Gzip),
            Packing::Bzip2 | Packing::Xz | Packing::Zip => {
                return Err(about(Some(path), io::Error::other("output can be compressed only as .zst or .gz")));
            }
        };
        let destination = Destination::open(path).map_err(|error| about(Some(path), error))?;
        Ok(Self { destination, compressor: codec.map(Compressor::new), path: Some(path.to_owned()) })
    }

    /// A file that must not exist yet, in a folder that is made if need be.
    pub fn new_file(path: &Path) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(Path::new("."));
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let file = fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().make_in(folder, create))
            .map_err(|error| about(Some(path), error))?;
        Ok(Self {
            destination: Destination::New(BufWriter::with_capacity(BUFFER_BYTES, file)),
            compressor: None,
            path: Some(path.to_owned()),
        })
    }

    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    pub fn commit(self) -> io::Result<()> {
        let Self { mut destination, compressor, path } = self;
        let finish = || {
            compressor.map(|compressor| compressor.finish(destination.writer())).transpose()?;
            match destination {
                Destination::Stream(mut stream) => stream.flush(),
                Destination::New(file) => {
                    let file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
                    file.persist_noclobber(path.as_deref().unwrap_or(Path::new("")))
                        .map(drop)
                        .map_err(|failure| failure.error)
                }
                Destination::File(file) => file.into_inner().map_err(io::IntoInnerError::into_error)?.commit(),
            }
        };
        finish().map_err(|error| about(path.as_deref(), error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.compressor {
            Some(compressor) => compressor.write(bytes, self.destination.writer()),
            None => self.destination.writer().write(bytes),
        };
        written.map_err(|error| about(self.path.as_deref(), error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.destination.writer().flush().map_err(|error| about(self.path.as_deref(), error))
    }
}
