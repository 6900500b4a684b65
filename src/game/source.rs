//! Taking one game after another from a stream of bytes, for the library's readers.

use std::io::{self, Read};
use std::panic::AssertUnwindSafe;

use super::{Game, Tags};
use crate::finding::{Finding, Location, Severity};
use crate::pgn::checks::Advice;
use crate::pgn::replay::{Available, Depth, GameStream, GameView, Options, Parser, Tail};
use crate::pgn::syntax::{Locator, TABLE_START_BYTES, table_format};

const READ_BYTES: usize = 1 << 16;

pub(super) type TagFilter = AssertUnwindSafe<Box<dyn Fn(&Tags) -> bool + Send + Sync>>;

/// Splits a stream into games and parses them, behind both the sequential reader and the parallel one.
pub(super) struct GameSource<R> {
    input: R,
    stream: GameStream,
    pub parser: Box<Parser>,
    pub filter: Option<TagFilter>,
    state: State,
    games: u64,
    /// Findings in text that belongs to no game. They are reported with the next game.
    carried: Vec<Finding>,
}

enum State {
    Reading,
    Exhausted,
    /// Reading has failed. The error is returned after the games that were read before it.
    Failed(io::Error),
    Finished,
}

/// A game that has passed the filter, with its label.
pub(super) struct LabelledGame<'a> {
    pub view: GameView<'a>,
    pub label: GameLabel,
}

/// What the reader knows about a game that is not in the game's own text.
pub(super) struct GameLabel {
    pub number: u64,
    pub origin: Location,
    pub earlier_findings: Vec<Finding>,
}

impl GameLabel {
    /// Builds the owned game. The view must have been read with its annotations.
    pub fn game(self, view: &GameView<'_>) -> Game {
        let mut game = Game::placed(view, self.number, self.origin);
        game.findings.splice(..0, self.earlier_findings);
        game
    }
}

/// Leaves out a last word that may be a move cut short. Such a move would look wrong, and explaining it would take
/// longer than reading many games.
fn without_last_word(text: &[u8]) -> &[u8] {
    const MAX_MOVE_BYTES: usize = 12;
    let word_len = text.iter().rev().take(MAX_MOVE_BYTES).position(u8::is_ascii_whitespace).unwrap_or(0);
    &text[..text.len() - word_len]
}

impl<R: Read> GameSource<R> {
    pub fn new(input: R) -> Self {
        let advice = Advice::WITHOUT_OPTIONS;
        Self {
            input,
            stream: GameStream::new(Location::START),
            parser: Box::new(Parser::new(Options { advice, ..Options::new(Severity::Warning) })),
            filter: None,
            state: State::Reading,
            games: 0,
            carried: Vec::new(),
        }
    }

    /// Reads the next game that passes the filter, and returns what `take` makes of it. The game is read to `depth`,
    /// unless it is too large to read.
    pub fn next<T>(&mut self, depth: Depth, mut take: impl FnMut(LabelledGame<'_>) -> T) -> io::Result<Option<T>> {
        loop {
            let is_last = matches!(self.state, State::Exhausted | State::Failed(_));
            if matches!(self.state, State::Finished) {
                return Ok(None);
            }
            let tail = if is_last { Tail::EndOfInput } else { Tail::Lookahead(0) };
            let oversized = match self.stream.available(tail, &mut |_| Ok(()))? {
                Available::TooLittle => {
                    self.fill();
                    continue;
                }
                Available::Text if is_last && self.stream.unread().is_empty() => return self.finish(),
                Available::Text => None,
                Available::Oversized(game) => Some(game),
            };
            let (text, origin) = match &oversized {
                Some(game) => (&game.head[..], game.origin),
                None if is_last => (self.stream.unread(), self.stream.origin()),
                None => (without_last_word(self.stream.unread()), self.stream.origin()),
            };
            if origin.offset == 0
                && let Some(table) = table_format(&text[..text.len().min(TABLE_START_BYTES)])
            {
                self.state = State::Finished;
                return Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    format!("the input is {}, not PGN", table.name()),
                ));
            }
            let mut opened = self.parser.open(text, 0);
            let is_wanted = self.filter.as_ref().is_none_or(|filter| {
                opened.leading_text.leads_to_game && filter.0(&Tags::of(self.parser.view(&opened).header, text))
            });
            if oversized.is_some() {
                self.parser.refuse_as_too_large(&mut opened);
            } else {
                self.parser.finish(&mut opened, if is_wanted { depth } else { Depth::Skim });
                if !is_last && !opened.is_certain() {
                    self.stream.wait_for_more(self.stream.unread().len(), &mut |_| Ok(()))?;
                    continue;
                }
            }
            // After a read error, the last game may be cut short. Only a result marker shows that it is complete.
            if matches!(self.state, State::Failed(_))
                && opened.end() == text.len()
                && opened.lexer.closing.outcome().is_none()
            {
                return self.finish();
            }
            let view = self.parser.view(&opened);
            let mut made = None;
            if view.is_game() {
                self.games += 1;
                let label =
                    GameLabel { number: self.games, origin, earlier_findings: std::mem::take(&mut self.carried) };
                made = is_wanted.then(|| take(LabelledGame { view, label }));
            } else if view.leading_text.has_text && self.games == 0 && is_last && opened.end() == text.len() {
                self.state = State::Finished;
                return Err(io::Error::new(io::ErrorKind::InvalidData, "the input holds no PGN game"));
            } else {
                self.carried.extend(view.findings(origin));
            }
            if oversized.is_none() {
                self.stream.advance(Locator::new(text).locate(opened.end()));
            }
            if made.is_some() {
                return Ok(made);
            }
        }
    }

    fn finish<T>(&mut self) -> io::Result<Option<T>> {
        if let State::Failed(error) = std::mem::replace(&mut self.state, State::Finished) {
            Err(error)
        } else {
            Ok(None)
        }
    }

    fn fill(&mut self) {
        self.state = match self.input.by_ref().take(READ_BYTES as u64).read_to_end(self.stream.buffer()) {
            Ok(READ_BYTES) => State::Reading,
            Ok(_) => State::Exhausted,
            Err(error) => State::Failed(error),
        };
    }
}
