//! Text that arrives in pieces, held until it has whole games. The library's reader and the pipeline
//! both read through this.

use std::io;

use crate::finding::Location;
use crate::pgn::syntax::{LOOKAHEAD, Locator, MAX_GAME_BYTES, resume_point};

/// How much of a game that is too large is kept to be shown.
const HEAD_BYTES: usize = 1 << 16;

pub(crate) struct GameStream {
    buffer: Vec<u8>,
    /// Where the unread text starts, in the buffer and in the stream.
    at: usize,
    origin: Location,
    /// The length at which the unread text is worth another try; doubling it keeps the work linear.
    retry_len: usize,
    /// The game whose end is being sought.
    oversized: Option<OversizedGame>,
}

/// The start of a game that is too large to read.
pub(crate) struct OversizedGame {
    pub head: Vec<u8>,
    pub origin: Location,
}

pub(crate) enum Available {
    /// Nothing until more text has come.
    TooLittle,
    /// The unread text may hold whole games.
    Text,
    /// All of it has been passed.
    Oversized(OversizedGame),
}

/// How the text that has come so far ends.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Tail {
    /// Its last so many bytes are only to look at; they will come again.
    Lookahead(usize),
    EndOfInput,
}

impl GameStream {
    pub fn new(origin: Location) -> Self {
        Self { buffer: Vec::new(), at: 0, origin, retry_len: 0, oversized: None }
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    /// Where the unread text starts in the stream.
    pub fn origin(&self) -> Location {
        self.origin
    }

    /// The unread text, to be added to at its end or have its lookahead cut off.
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        &mut self.buffer
    }

    /// Takes the unread text as read up to `end`, which is measured from its start.
    pub fn advance(&mut self, end: Location) {
        (self.at, self.origin, self.retry_len) = (self.at + end.offset as usize, self.origin.plus(end), 0);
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
        let resume = resume_point(self.unread()).filter(|&at| at <= own_len).or(is_last.then_some(own_len));
        // What is kept may hold the blank line before the next game.
        let passed = resume.unwrap_or(own_len.saturating_sub(LOOKAHEAD));
        spill(&self.unread()[..passed])?;
        self.pass(passed);
        Ok(self.oversized.take_if(|_| resume.is_some()).map_or(Available::TooLittle, Available::Oversized))
    }

    /// Says that the first `own_len` bytes of the unread text hold no whole game. If that makes the
    /// game too large, its bytes from then on are passed.
    pub fn wait_for_more(&mut self, own_len: usize, spill: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if own_len <= MAX_GAME_BYTES {
            self.retry_len = (2 * own_len + 1).min(MAX_GAME_BYTES + 1);
            return Ok(());
        }
        self.oversized = Some(OversizedGame { head: self.unread()[..HEAD_BYTES].to_vec(), origin: self.origin });
        // A tag in what has been read already lies within the game, or it would have ended it.
        spill(&self.unread()[HEAD_BYTES..own_len - LOOKAHEAD])?;
        self.pass(own_len - LOOKAHEAD);
        Ok(())
    }

    fn pass(&mut self, len: usize) {
        self.advance(Locator::new(self.unread()).locate(len));
    }
}

/// For a pipeline, whose workers read most of the text elsewhere.
impl GameStream {
    /// Whether the text that comes next starts at a game.
    pub fn is_between_games(&self) -> bool {
        self.unread().is_empty() && self.oversized.is_none()
    }

    /// Counts text that never came here as read.
    pub fn skip(&mut self, end: Location) {
        self.origin = self.origin.plus(end);
    }
}
