//! The forms in which a source's bytes come.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::FileState;

pub(super) type Stream<'a> = Box<dyn Read + 'a>;

/// A range of an open file, which any thread can read without disturbing another.
#[derive(Debug, Clone)]
pub(crate) struct FilePart {
    pub file: Arc<File>,
    pub range: Range<u64>,
}

impl FilePart {
    /// The whole of a file, and the state in which it was opened.
    pub fn open(path: &Path) -> io::Result<(Self, FileState)> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        Ok((Self { file: Arc::new(file), range: 0..metadata.len() }, FileState::of_metadata(&metadata)?))
    }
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

pub(crate) enum Content<'a> {
    /// Plain text in a file, from which each worker reads its own chunks.
    Part(FilePart),
    Stream(Stream<'a>),
}

/// Counts the stored bytes that pass, for the progress bar.
pub(super) struct Metered<'a, R>(pub R, pub &'a AtomicU64);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&read| _ = self.1.fetch_add(read as u64, Ordering::Relaxed))
    }
}

/// Enough bytes to recognise the compression, and to hold the whole header of a pzstd frame.
pub(super) const PEEKED_BYTES: usize = 12;

/// Takes the first few bytes.
pub(super) fn peek(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(PEEKED_BYTES as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// Returns the first `len` bytes of a stream, and a stream that still yields all of it. If reading those bytes fails,
/// the new stream gives the error at the same point.
pub(super) fn look_ahead(mut stream: Stream<'_>, len: usize) -> (Vec<u8>, Stream<'_>) {
    struct Failing(Option<io::Error>);
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0.take().map_or(Ok(0), Err)
        }
    }
    let mut start = Vec::new();
    let failure = stream.by_ref().take(len as u64).read_to_end(&mut start).err();
    (start.clone(), Box::new(io::Cursor::new(start).chain(Failing(failure)).chain(stream)))
}
