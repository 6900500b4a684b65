//! The library's reader of games.

use std::io::{self, Read};

use super::{Depth, Game, Options, Parser};
use crate::finding::{Finding, Location, Severity};
use crate::pgn::{LOOKAHEAD, Locator, MAX_GAME_BYTES, resume_point};

const READ_BYTES: usize = 1 << 16;

/// Reads [`Game`]s from a stream of PGN in UTF-8, in memory that grows only with the largest game.
///
/// A bad game is no error: it comes with its [findings](Game::findings), and reading goes on. The
/// iterator fails only if the stream does, or if it holds text but no game at all, and then ends.
///
/// ```
/// let pgn = "1. e4 e5 1-0\n\n1. d4 d5 2. c4 0-1\n";
/// let mut plies = 0;
/// for game in chesstool::Reader::new(pgn.as_bytes()) {
///     plies += game?.moves().len();
/// }
/// assert_eq!(plies, 5);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Reader<R> {
    input: R,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts, in the buffer and in the stream.
    at: usize,
    origin: Location,
    is_exhausted: bool,
    has_seen_game: bool,
    /// Findings in text that came in a piece of its own, kept for the game after it.
    carried: Vec<Finding>,
    parser: Box<Parser>,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`, which need not be buffered.
    pub fn new(input: R) -> Self {
        let parser = Box::new(Parser::new(Options { advise: true, ..Options::new(Severity::Warning) }));
        Self {
            input,
            buffer: Vec::new(),
            at: 0,
            origin: Location::START,
            is_exhausted: false,
            has_seen_game: false,
            carried: Vec::new(),
            parser,
        }
    }

    fn read_game(&mut self) -> io::Result<Option<Game>> {
        while self.at < self.buffer.len() || !self.is_exhausted {
            let mut opened = self.parser.open(&self.buffer, self.at);
            self.parser.finish(&mut opened, Depth::Replay);
            if !self.is_exhausted && !opened.is_certain() {
                let unread = self.buffer.len() - self.at;
                if unread > MAX_GAME_BYTES {
                    return self.pass_large_game().map(Some);
                }
                self.fill(unread.clamp(READ_BYTES, READ_BYTES.max(MAX_GAME_BYTES + LOOKAHEAD - unread)))?;
                continue;
            }
            let view = self.parser.view(&opened);
            let (mut game, is_game, has_text) = (Game::new(&view, self.origin), view.is_game(), view.preface.has_text);
            self.advance(opened.end());
            self.carried.append(&mut game.findings);
            if is_game {
                (game.findings, self.has_seen_game) = (std::mem::take(&mut self.carried), true);
                return Ok(Some(game));
            }
            if has_text && !self.has_seen_game && self.is_exhausted && self.at == self.buffer.len() {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "the input holds no PGN game"));
            }
        }
        Ok(None)
    }

    #[cold]
    fn pass_large_game(&mut self) -> io::Result<Game> {
        let mut opened = self.parser.open(&self.buffer[..self.at + READ_BYTES], self.at);
        self.parser.refuse_as_too_large(&mut opened);
        let game = Game::new(&self.parser.view(&opened), self.origin);
        self.has_seen_game = true;
        loop {
            self.advance(self.buffer.len().saturating_sub(LOOKAHEAD).max(self.at));
            self.fill(READ_BYTES)?;
            if let Some(resume) = resume_point(&self.buffer).or(self.is_exhausted.then_some(self.buffer.len())) {
                self.advance(resume);
                return Ok(game);
            }
        }
    }

    fn advance(&mut self, to: usize) {
        self.origin = self.origin.plus(Locator::new(&self.buffer[self.at..]).locate(to - self.at));
        self.at = to;
    }

    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        self.is_exhausted = self.input.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        Ok(())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Game>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().inspect_err(|_| (self.at, self.is_exhausted) = (self.buffer.len(), true)).transpose()
    }
}

impl<R> std::fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("line", &self.origin.line).finish_non_exhaustive()
    }
}
