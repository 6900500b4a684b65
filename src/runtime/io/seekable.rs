//! PGN that can be read from any offset: a plain file, or one that pzstd wrote. Only such a file can have an index.

use std::cell::RefCell;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::atomic::AtomicU64;

use serde::{Deserialize, Serialize};

use super::content::{FilePart, Metered, peek};
use super::frames::{self, FrameReader};
use super::kind::{Clues, InputKind};
use super::{Content, Framing, Packing, decode};
use crate::pgn::syntax::BYTE_ORDER_MARK;

/// What must be known of a file to read its text from the middle.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct TextLayout {
    /// The length of the text once it is unpacked.
    len: u64,
    /// Where each frame starts in the file and in the text. A plain file has none.
    frames: Vec<(u64, u64)>,
    pub has_byte_order_mark: bool,
    /// Whether a command that expects lines of FEN would take the text for such lines.
    pub may_pass_for_positions: bool,
}

/// Why a file's text cannot be read from the middle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NotSeekable {
    /// The file is an archive, or is compressed as one stream.
    Packed,
    Utf16,
    Table,
    Positions,
}

/// A file that is about to be read from start to end, in order to learn its [`TextLayout`].
pub(crate) struct TextSurvey {
    whole: FilePart,
    layout: TextLayout,
    /// Where each frame starts in the file.
    frame_starts: Vec<u64>,
    /// Where the text of each frame starts, and where the last one's ends, as far as they have been read.
    text_starts: RefCell<Vec<u64>>,
}

impl TextSurvey {
    pub fn of(whole: FilePart, name: &str) -> io::Result<Result<Self, NotSeekable>> {
        let frame_starts = match Packing::recognise(&peek(&mut whole.clone())?) {
            Packing::Plain => Some(Vec::new()),
            Packing::Zstd => frames::starts(&whole)?,
            _ => None,
        };
        let Some(frame_starts) = frame_starts else { return Ok(Err(NotSeekable::Packed)) };
        let mut start = Vec::new();
        let unpacked =
            if frame_starts.is_empty() { Box::new(whole.clone()) } else { frames::serial_decoder(whole.clone())? };
        unpacked.take(InputKind::START_BYTES as u64).read_to_end(&mut start)?;
        let kind = |framing| InputKind::of(&start[..], Clues { name, framing, encoding: None, moves_column: None });
        let fault = match kind(Framing::Pgn)?.0 {
            InputKind::Zip | InputKind::Tar => NotSeekable::Packed,
            InputKind::Parquet | InputKind::Table(_) => NotSeekable::Table,
            InputKind::Text(Framing::Positions) => NotSeekable::Positions,
            InputKind::Text(_) if !decode::passes_through(&start, None) => NotSeekable::Utf16,
            InputKind::Text(_) => {
                let layout = TextLayout {
                    has_byte_order_mark: start.starts_with(BYTE_ORDER_MARK),
                    may_pass_for_positions: kind(Framing::Positions)?.0 != InputKind::Text(Framing::Pgn),
                    ..TextLayout::default()
                };
                return Ok(Ok(Self { whole, layout, frame_starts, text_starts: RefCell::default() }));
            }
        };
        Ok(Err(fault))
    }

    pub fn content<'a>(&'a self, meter: &'a AtomicU64) -> Content<'a> {
        if self.frame_starts.is_empty() {
            return Content::Part(self.whole.clone());
        }
        let packed = Box::new(Metered(self.whole.clone(), meter));
        Content::Stream(Box::new(FrameReader::noting_starts(packed, &self.text_starts)))
    }

    /// The layout, once the content has been read to its end.
    pub fn finish(self) -> TextLayout {
        let mut text_starts = self.text_starts.into_inner();
        let len = text_starts.pop().unwrap_or(self.whole.len());
        TextLayout { len, frames: self.frame_starts.into_iter().zip(text_starts).collect(), ..self.layout }
    }
}

#[derive(Debug)]
pub(crate) struct SeekableText {
    whole: FilePart,
    pub layout: TextLayout,
}

impl SeekableText {
    /// Gives `None` if the layout cannot be that of the file.
    pub fn new(whole: FilePart, layout: TextLayout) -> Option<Self> {
        let fits = match &layout.frames[..] {
            [] => layout.len == whole.len(),
            frames => {
                let is_within = |&(stored, text): &(u64, u64)| stored < whole.len() && text <= layout.len;
                frames[0] == (0, 0) && frames.is_sorted_by_key(|frame| frame.1) && frames.iter().all(is_within)
            }
        };
        (fits && i64::try_from(layout.len).is_ok()).then_some(Self { whole, layout })
    }

    pub fn len(&self) -> u64 {
        self.layout.len
    }

    /// The file, if its bytes are the text.
    pub fn plain_file(&self) -> Option<&FilePart> {
        self.layout.frames.is_empty().then_some(&self.whole)
    }

    /// The offsets, in the file and in the text, at which reading must start in order to reach `offset`.
    pub fn entry_point(&self, offset: u64) -> (u64, u64) {
        let frames = &self.layout.frames;
        frames[..frames.partition_point(|frame| frame.1 <= offset)].last().copied().unwrap_or((offset, offset))
    }

    pub fn stored_len(&self) -> u64 {
        self.whole.len()
    }

    fn stored_from(&self, start: u64) -> FilePart {
        self.whole.part(start.min(self.whole.len())..self.whole.len())
    }

    /// Reads a range of the text, as far as the text goes.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let (stored, start) = self.entry_point(range.start);
        let len = range.end.min(self.len()).saturating_sub(range.start);
        let mut stored = self.stored_from(stored);
        let mut text = Vec::new();
        if self.plain_file().is_some() {
            text.resize(len as usize, 0);
            stored.read_exact(&mut text)?;
        } else {
            let mut unpacked = frames::serial_decoder(stored)?;
            io::copy(&mut unpacked.by_ref().take(range.start - start), &mut io::sink())?;
            unpacked.take(len).read_to_end(&mut text)?;
        }
        if text.len() as u64 == len { Ok(text) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    /// The text from an offset to its end.
    pub fn content_from<'a>(&self, offset: u64, meter: &'a AtomicU64) -> io::Result<Content<'a>> {
        let (stored, start) = self.entry_point(offset);
        if self.plain_file().is_some() {
            return Ok(Content::Part(self.stored_from(stored)));
        }
        let mut unpacked = FrameReader::new(Box::new(Metered(self.stored_from(stored), meter)));
        io::copy(&mut unpacked.by_ref().take(offset - start), &mut io::sink())?;
        Ok(Content::Stream(Box::new(unpacked)))
    }
}
