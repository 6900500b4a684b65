//! Decoding on a thread of its own, so that the thread which cuts, orders and writes does not wait for it.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread;

use super::content::Stream;
use super::threads;

const BLOCK_BYTES: u64 = 256 << 10;
/// How many blocks may wait for the decoder, and how many for its reader.
const BLOCKS_AHEAD: usize = 16;

/// Makes a decoder of a stream.
pub(super) type Decoder = for<'a> fn(Stream<'a>) -> io::Result<Stream<'a>>;

enum Message {
    /// The decoder has taken a block of its input.
    TookInput,
    Output(Vec<u8>),
    Failed(io::Error),
}

/// The stored bytes stay with the calling thread, since a member of an archive cannot be sent to another.
struct BackgroundDecoder<'a> {
    stored: Stream<'a>,
    /// This is `None` once the stored bytes have ended.
    input: Option<Sender<io::Result<Vec<u8>>>>,
    messages: Receiver<Message>,
    current: Cursor<Vec<u8>>,
}

/// Decodes a stream, on a thread of its own if there is more than one.
pub(super) fn decode_in_background(stored: Stream<'_>, decoder: Decoder) -> io::Result<Stream<'_>> {
    if threads() == 1 {
        return decoder(stored);
    }
    let (input, blocks) = channel();
    let (sender, messages) = sync_channel(BLOCKS_AHEAD);
    thread::Builder::new().spawn(move || {
        let stored = SentBlocks { blocks, sender: sender.clone(), current: Cursor::default() };
        if let Err(error) = decoder(Box::new(stored)).and_then(|decoded| send_all(decoded, &sender)) {
            let _ = sender.send(Message::Failed(error));
        }
    })?;
    let mut reader = BackgroundDecoder { stored, input: Some(input), messages, current: Cursor::default() };
    (0..BLOCKS_AHEAD / 4).for_each(|_| reader.send_input());
    Ok(Box::new(reader))
}

/// Sends the decoded blocks until they end, or until nobody wants more. What came before an error is sent too.
fn send_all(mut decoded: Stream<'_>, sender: &SyncSender<Message>) -> io::Result<()> {
    loop {
        let mut block = Vec::with_capacity(BLOCK_BYTES as usize);
        let read = decoded.by_ref().take(BLOCK_BYTES).read_to_end(&mut block);
        if sender.send(Message::Output(block)).is_err() || read? < BLOCK_BYTES as usize {
            return Ok(());
        }
    }
}

impl BackgroundDecoder<'_> {
    fn send_input(&mut self) {
        let Some(input) = self.input.take() else { return };
        let mut block = Vec::with_capacity(BLOCK_BYTES as usize);
        let read = self.stored.by_ref().take(BLOCK_BYTES).read_to_end(&mut block);
        let _ = input.send(Ok(block));
        match read {
            Ok(len) => self.input = (len == BLOCK_BYTES as usize).then_some(input),
            Err(error) => _ = input.send(Err(error)),
        }
    }
}

impl Read for BackgroundDecoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.current.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            match self.messages.recv() {
                Ok(Message::TookInput) => self.send_input(),
                Ok(Message::Output(block)) => self.current = Cursor::new(block),
                Ok(Message::Failed(error)) => return Err(error),
                Err(_) => return Ok(0),
            }
        }
    }
}

/// The stored bytes, as the decoder's thread receives them.
struct SentBlocks {
    blocks: Receiver<io::Result<Vec<u8>>>,
    sender: SyncSender<Message>,
    current: Cursor<Vec<u8>>,
}

impl Read for SentBlocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.current.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let Ok(block) = self.blocks.recv() else { return Ok(0) };
            self.current = Cursor::new(block?);
            let _ = self.sender.send(Message::TookInput);
        }
    }
}

/// Runs an iterator a few items ahead, on a thread of its own if there is more than one.
#[cfg(feature = "parquet")]
pub(super) fn run_ahead<T: Send + 'static>(
    mut items: Box<dyn Iterator<Item = T> + Send>,
) -> io::Result<Box<dyn Iterator<Item = T>>> {
    if threads() == 1 {
        return Ok(items);
    }
    let (sender, receiver) = sync_channel(2 * threads().min(BLOCKS_AHEAD));
    thread::Builder::new().spawn(move || items.try_for_each(|item| sender.send(item)))?;
    Ok(Box::new(receiver.into_iter()))
}
