//! Cutting a source into chunks at likely game starts. A wrong cut costs time, never correctness.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use super::Content;
use super::content::{FilePart, Stream};
use crate::pgn::replay::Layout;
use crate::pgn::syntax::{BYTE_ORDER_MARK, LOOKAHEAD, likely_cut, line_cut, row_cut};

/// The usual size of a chunk, which is small enough to stay in a core's cache between being read and being replayed.
pub(super) const CHUNK_BYTES: usize = 256 << 10;

/// How far past the usual size to look for a cut. Each distance is tried in turn.
const PROBES: [usize; 3] = [8 << 10, 48 << 10, CHUNK_BYTES];

/// How the text of a source is divided into games.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    Pgn,
    /// Each line is a game.
    Lines,
    /// Each line is a position in FEN or EPD. As an option, this is assumed of any text that is no PGN and no table.
    Positions,
    /// The text is PGN that was made from the rows of a table. As an option, this makes each line be read as a row.
    Rows,
}

impl Framing {
    pub fn layout(self) -> Layout {
        match self {
            Self::Pgn | Self::Rows => Layout::Pgn,
            Self::Lines => Layout::MoveLines,
            Self::Positions => Layout::PositionLines,
        }
    }
}

/// What all chunks of a source share.
#[derive(Debug)]
pub(crate) struct SourceInfo {
    pub id: u32,
    pub plain_file: Option<Arc<File>>,
    pub name: String,
    pub framing: Framing,
    pub is_shard: bool,
    pub has_byte_order_mark: bool,
}

/// A chunk's text, which is either still in its file or already in memory.
#[derive(Debug)]
pub(crate) enum Bytes {
    Stored(FilePart),
    /// A buffer, and how much of it is filled.
    Held(Vec<u8>, usize),
}

#[derive(Debug)]
pub(crate) struct Chunk {
    pub source_info: Arc<SourceInfo>,
    /// The chunk's own text, and then the start of the next one's.
    pub bytes: Bytes,
    pub own_len: usize,
    pub offset: u64,
    pub is_last: bool,
    /// Whether no likely game start was found at the cut before this chunk. If so, no worker reads the chunk by itself.
    pub starts_anywhere: bool,
}

impl Chunk {
    pub fn load<'a>(&'a self, scratch: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        match &self.bytes {
            Bytes::Held(buffer, len) => Ok(&buffer[..*len]),
            Bytes::Stored(part) => load(part.clone(), scratch),
        }
    }
}

fn load(mut part: FilePart, scratch: &mut Vec<u8>) -> io::Result<&[u8]> {
    let len = part.len() as usize;
    scratch.resize(len.max(scratch.len()), 0);
    part.read_exact(&mut scratch[..len])?;
    Ok(&scratch[..len])
}

/// Cuts one source into chunks.
pub(crate) struct Cutter<'a> {
    content: Content<'a>,
    find_cut: fn(&[u8]) -> Option<usize>,
    /// With a stream, this holds the bytes that were read past the last cut. With a file, it is scratch space for
    /// probes.
    ahead: Vec<u8>,
    offset: u64,
    starts_anywhere: bool,
    /// Why the text stopped short, if it did.
    pub failure: Option<io::Error>,
}

impl<'a> Cutter<'a> {
    pub fn new(content: Content<'a>, framing: Framing) -> Self {
        let offset = if let Content::Part(part) = &content { part.range.start } else { 0 };
        let find_cut = match framing {
            Framing::Pgn => likely_cut,
            Framing::Lines | Framing::Positions => line_cut,
            Framing::Rows => row_cut,
        };
        Self { content, find_cut, ahead: Vec::new(), offset, starts_anywhere: false, failure: None }
    }

    /// Says where in its source the content starts, if it is a stream that begins in the middle.
    pub fn starting_at(self, offset: u64) -> Self {
        Self { offset, ..self }
    }

    pub fn starts_with_byte_order_mark(&mut self) -> bool {
        let mut start = [0; BYTE_ORDER_MARK.len()];
        match &mut self.content {
            Content::Part(part) => _ = part.part(0..part.range.end).read(&mut start),
            Content::Stream(stream) => {
                let len = fill(stream, &mut start, &mut self.failure);
                self.ahead.extend_from_slice(&start[..len]);
            }
        }
        start == BYTE_ORDER_MARK
    }

    /// Cuts off the next chunk. `spare` supplies a buffer to reuse.
    pub fn next(&mut self, source_info: &Arc<SourceInfo>, spare: impl FnOnce() -> Vec<u8>) -> Chunk {
        let (bytes, cut) = match &mut self.content {
            Content::Part(part) => {
                let start = self.offset;
                let end = part.range.end;
                let mut probe = |len: usize| {
                    let range = end.min(start + CHUNK_BYTES as u64)..end.min(start + (CHUNK_BYTES + len) as u64);
                    // If this fails, so will reading the chunk, which is then reported.
                    match load(part.part(range), &mut self.ahead) {
                        Ok(text) if text.len() == len => Probe::of(text, self.find_cut),
                        _ => Probe::NearEnd,
                    }
                };
                let cut = choose_cut(&mut probe);
                (Bytes::Stored(part.part(start..cut.map_or(end, |(len, _)| start + (len + LOOKAHEAD) as u64))), cut)
            }
            Content::Stream(stream) => {
                let mut buffer = spare();
                let mut filled = self.ahead.len();
                buffer.resize(CHUNK_BYTES + PROBES[PROBES.len() - 1], 0);
                buffer[..filled].copy_from_slice(&self.ahead);
                let cut = choose_cut(&mut |len| {
                    let end = CHUNK_BYTES + len;
                    filled += fill(stream, &mut buffer[filled.min(end)..end], &mut self.failure);
                    if filled < end { Probe::NearEnd } else { Probe::of(&buffer[CHUNK_BYTES..end], self.find_cut) }
                });
                self.ahead.clear();
                self.ahead.extend_from_slice(&buffer[cut.map_or(filled, |(len, _)| len)..filled]);
                (Bytes::Held(buffer, cut.map_or(filled, |(len, _)| len + LOOKAHEAD)), cut)
            }
        };
        let whole_len = match &bytes {
            Bytes::Stored(part) => part.len() as usize,
            Bytes::Held(_, len) => *len,
        };
        let (own_len, is_likely) = cut.unwrap_or((whole_len, true));
        let chunk = Chunk {
            source_info: source_info.clone(),
            bytes,
            own_len,
            offset: self.offset,
            is_last: cut.is_none(),
            starts_anywhere: self.starts_anywhere,
        };
        self.offset += own_len as u64;
        self.starts_anywhere = !is_likely;
        chunk
    }
}

/// The result of looking for a cut in the bytes just past a chunk's usual size.
enum Probe {
    Cut(usize),
    NoCut,
    /// The source ends within the distance that was probed.
    NearEnd,
}

impl Probe {
    fn of(text: &[u8], find_cut: fn(&[u8]) -> Option<usize>) -> Self {
        find_cut(text).map_or(Self::NoCut, Self::Cut)
    }
}

/// The chunk's length and whether it ends at a likely cut, or `None` if it takes all that is left.
fn choose_cut(probe: &mut dyn FnMut(usize) -> Probe) -> Option<(usize, bool)> {
    for len in PROBES {
        match probe(len) {
            Probe::Cut(cut) => return Some((CHUNK_BYTES + cut, true)),
            Probe::NoCut => {}
            Probe::NearEnd => return None,
        }
    }
    Some((CHUNK_BYTES + PROBES[PROBES.len() - 1] - LOOKAHEAD, false))
}

/// Reads until the buffer is full, the stream ends, or it has failed.
fn fill(stream: &mut Stream<'_>, buffer: &mut [u8], failure: &mut Option<io::Error>) -> usize {
    let mut filled = 0;
    while filled < buffer.len() && failure.is_none() {
        match stream.read(&mut buffer[filled..]) {
            Ok(0) => {
                // A terminal would wait for a second end of input.
                *stream = Box::new(io::empty());
                break;
            }
            Ok(read) => filled += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => *failure = Some(error),
        }
    }
    filled
}
