//! A buffer for text that arrives in pieces, which holds the text until it contains whole games. Both the library's
//! reader and the pipeline read through it.

use std::io;

use crate::finding::Location;
use crate::pgn::syntax::{LOOKAHEAD, Locator, MAX_GAME_BYTES, resume_point};

/// How much of an oversized game is kept, so that its start can be shown.
const HEAD_BYTES: usize = 1 << 16;

pub(crate) struct GameStream {
    buffer: Vec<u8>,
    /// Where the unread text starts in the buffer. `origin` is the same place in the whole stream.
    at: usize,
    origin: Location,
    /// The length that the unread text must reach before it is parsed again. Doubling this each time keeps the total
    /// work linear.
    retry_len: usize,
    /// The oversized game that is being skipped, if any.
    oversized: Option<OversizedGame>,
    /// Finds where reading can go on after an oversized game.
    pub resume_point: fn(&[u8]) -> Option<usize>,
}

/// The start of a game that is too large to read.
pub(crate) struct OversizedGame {
    pub head: Vec<u8>,
    pub origin: Location,
}

/// What a [`GameStream`] has ready to be read.
pub(crate) enum Available {
    /// Nothing can be read until more text arrives.
    TooLittle,
    /// The unread text may hold whole games.
    Text,
    /// An oversized game has been skipped to its end.
    Oversized(OversizedGame),
}

/// How the text that has come so far ends.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Tail {
    /// This many bytes at the end are only for looking ahead, and will be supplied again.
    Lookahead(usize),
    EndOfInput,
}

impl GameStream {
    pub fn new(origin: Location) -> Self {
        Self { buffer: Vec::new(), at: 0, origin, retry_len: 0, oversized: None, resume_point }
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    /// Where the unread text starts in the stream.
    pub fn origin(&self) -> Location {
        self.origin
    }

    /// The unread text, so that the caller can append to it or cut off its lookahead.
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        &mut self.buffer
    }

    /// Marks the unread text as read up to `end`, which is relative to the start of that text.
    pub fn advance(&mut self, end: Location) {
        self.at += end.offset as usize;
        self.origin = self.origin.plus(end);
        self.retry_len = 0;
    }

    /// What can be read now. The bytes of an oversized game that follow its head go to `spill`.
    pub fn available(&mut self, tail: Tail, spill: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<Available> {
        let (own_len, is_last) = match tail {
            Tail::Lookahead(len) => (self.unread().len() - len, false),
            Tail::EndOfInput => (self.unread().len(), true),
        };
        if self.oversized.is_none() {
            return Ok(if own_len >= self.retry_len || is_last { Available::Text } else { Available::TooLittle });
        }
        let resume = (self.resume_point)(self.unread()).filter(|&at| at <= own_len).or(is_last.then_some(own_len));
        // Keep the last bytes, since they may hold the blank line before the next game.
        let passed = resume.unwrap_or(own_len.saturating_sub(LOOKAHEAD));
        spill(&self.unread()[..passed])?;
        self.pass(passed);
        Ok(self.oversized.take_if(|_| resume.is_some()).map_or(Available::TooLittle, Available::Oversized))
    }

    /// Records that the first `own_len` bytes of the unread text hold no whole game. If that makes the game too large,
    /// the stream keeps only its head and starts skipping the rest.
    pub fn wait_for_more(&mut self, own_len: usize, spill: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if own_len <= MAX_GAME_BYTES {
            self.retry_len = (2 * own_len + 1).min(MAX_GAME_BYTES + 1);
            return Ok(());
        }
        self.oversized = Some(OversizedGame { head: self.unread()[..HEAD_BYTES].to_vec(), origin: self.origin });
        // Any tag in the text read so far lies within this game, or it would have ended the game.
        spill(&self.unread()[HEAD_BYTES..own_len - LOOKAHEAD])?;
        self.pass(own_len - LOOKAHEAD);
        Ok(())
    }

    fn pass(&mut self, len: usize) {
        self.advance(Locator::new(self.unread()).locate(len));
    }
}

/// Methods for the pipeline, whose workers read most of the text without this buffer.
impl GameStream {
    /// Whether the text that comes next starts at a game.
    pub fn is_between_games(&self) -> bool {
        self.unread().is_empty() && self.oversized.is_none()
    }

    /// Moves the stream's location past text that was read elsewhere.
    pub fn skip(&mut self, end: Location) {
        self.origin = self.origin.plus(end);
    }
}
