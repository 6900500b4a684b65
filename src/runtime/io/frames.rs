//! Reading files that pzstd wrote, such as Lichess's dumps. Each frame is independent and follows a header that gives
//! its length, so the frames can be found without decoding and then decoded in parallel.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};

use super::InOrder;
use super::content::{FilePart, PEEKED_BYTES, Stream, peek};
use super::in_order::threads;

const HEADER_BYTES: usize = PEEKED_BYTES;

/// A skippable frame's magic number, and the length of its content.
const HEADER_START: [u8; 8] = [0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0];

/// The size of a frame's content with `pzstd -19`. Larger frames are decoded as a stream instead.
const FRAME_BYTES: usize = 32 << 20;

pub(super) fn header(frame_len: u32) -> Vec<u8> {
    [&HEADER_START[..], &frame_len.to_le_bytes()].concat()
}

/// The packed length of the frame that `header` announces.
pub(super) fn frame_len(header: &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(*header.strip_prefix(&HEADER_START)?.first_chunk()?))
}

/// Where each frame of a file starts, or `None` unless all of them have pzstd's header.
pub(super) fn starts(whole: &FilePart) -> io::Result<Option<Vec<u64>>> {
    let mut starts = Vec::new();
    let mut at = 0;
    while at < whole.range.end {
        let Some(len) = frame_len(&peek(&mut whole.part(at..whole.range.end))?) else { return Ok(None) };
        starts.push(at);
        at += HEADER_BYTES as u64 + u64::from(len);
    }
    Ok(Some(starts))
}

pub(super) fn serial_decoder<'a>(packed: impl Read + 'a) -> io::Result<Stream<'a>> {
    let mut decoder = zstd::Decoder::new(packed)?;
    // Files packed with --long need this. The memory is taken only if they do.
    decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
    Ok(Box::new(decoder))
}

/// A frame's content, or the frame itself if it is too large or damaged to decode at one go.
type Decoded = Result<Vec<u8>, Vec<u8>>;

pub(super) struct FrameReader<'a> {
    /// The compressed input, or `None` once no more frames can be handed to the workers.
    packed: Option<Stream<'a>>,
    ahead: InOrder<Decoded>,
    current: Cursor<Vec<u8>>,
    /// What is being decoded serially.
    streamed: Option<Stream<'a>>,
    /// Whatever follows the last frame that had a header.
    remainder: Option<io::Result<Stream<'a>>>,
    /// How much text has been read.
    len: u64,
    text_starts: Option<&'a RefCell<Vec<u64>>>,
}

impl<'a> FrameReader<'a> {
    pub fn new(packed: Stream<'a>) -> Self {
        // With one thread nothing is gained, and a stream needs less memory.
        let (packed, remainder) =
            if threads() == 1 { (None, Some(serial_decoder(packed))) } else { (Some(packed), None) };
        Self::of(packed, remainder)
    }

    /// A reader that notes where the text of each frame starts, and at last where the text ends.
    pub fn noting_starts(packed: Stream<'a>, text_starts: &'a RefCell<Vec<u64>>) -> Self {
        // A few frames ahead are enough for the work of indexing, which must stay within its memory on any machine.
        const MAX_FRAMES_AHEAD: usize = 4;
        let ahead = InOrder::with_window(threads().min(MAX_FRAMES_AHEAD));
        Self { ahead, text_starts: Some(text_starts), ..Self::of(Some(packed), None) }
    }

    fn of(packed: Option<Stream<'a>>, remainder: Option<io::Result<Stream<'a>>>) -> Self {
        let ahead = InOrder::new(1);
        Self { packed, ahead, current: Cursor::default(), streamed: None, remainder, len: 0, text_starts: None }
    }

    fn hand_out(&mut self, mut spare: Vec<u8>) -> io::Result<()> {
        while !self.ahead.is_full() {
            let Some(mut packed) = self.packed.take() else { break };
            let header = peek(&mut packed)?;
            let Some(len) = frame_len(&header).filter(|&len| len as usize <= FRAME_BYTES) else {
                self.remainder = (!header.is_empty()).then(|| serial_decoder(Cursor::new(header).chain(packed)));
                break;
            };
            let mut frame = Vec::with_capacity(len as usize);
            packed.by_ref().take(len.into()).read_to_end(&mut frame)?;
            // Another program's skippable frame may look like pzstd's header, so the length must be verified.
            if zstd::zstd_safe::find_frame_compressed_size(&frame) != Ok(len as usize) {
                self.remainder = Some(serial_decoder(Cursor::new([header, frame].concat()).chain(packed)));
                break;
            }
            self.packed = Some(packed);
            let mut content = std::mem::take(&mut spare);
            self.ahead.push(move || {
                content.clear();
                content.reserve_exact(FRAME_BYTES);
                let decoded = zstd::bulk::Decompressor::new()
                    .and_then(|mut decoder| decoder.decompress_to_buffer(&frame, &mut content));
                if decoded.is_ok() { Ok(content) } else { Err(frame) }
            });
        }
        Ok(())
    }
}

impl Read for FrameReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = match &mut self.streamed {
                Some(stream) => stream.read(buffer)?,
                None => self.current.read(buffer)?,
            };
            if read > 0 || buffer.is_empty() {
                self.len += read as u64;
                return Ok(read);
            }
            self.streamed = None;
            self.text_starts.inspect(|starts| starts.borrow_mut().push(self.len));
            let spare = std::mem::take(&mut self.current).into_inner();
            // The error is returned only after the frames that were read before it.
            if let Err(error) = self.hand_out(spare) {
                self.remainder = Some(Err(error));
            }
            match self.ahead.pop() {
                Some(Ok(content)) => self.current = Cursor::new(content),
                Some(Err(frame)) => self.streamed = Some(serial_decoder(Cursor::new(frame))?),
                None => match self.remainder.take() {
                    Some(remainder) => self.streamed = Some(remainder?),
                    None => {
                        self.text_starts = None;
                        return Ok(0);
                    }
                },
            }
        }
    }
}
