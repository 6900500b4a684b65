//! Making sure that a rewritten game leaves the games around it as they were read.

use crate::finding::Severity;
use crate::pgn::replay::{Depth, GameView, Options, Parser, Status};
use crate::pgn::syntax::{Closing, LOOKAHEAD, is_line_end, line_ending};

/// The games last written, as far back as what comes next could change how they are read.
pub(super) struct Neighbours {
    parser: Parser,
    games: Vec<Vec<u8>>,
    /// Before this offset, a new `}` would close a `{` that was left among the stray text.
    unclosed_until: usize,
}

impl Default for Neighbours {
    fn default() -> Self {
        Self { parser: Parser::new(Options::new(Severity::Error)), games: Vec::new(), unclosed_until: 0 }
    }
}

/// Whether nothing that follows can become part of the game, or change its reading.
pub(super) fn ends_firmly(game: &GameView<'_>) -> bool {
    matches!(game.closing, Closing::Marker(..)) && game.span.of(game.text).last().is_some_and(|&byte| is_line_end(byte))
}

/// Where a game's text ends, without the space after it, and how the game reads.
type Reading = (usize, Option<Status>, usize);

impl Neighbours {
    pub fn note_unchanged(&mut self, game: &GameView<'_>) {
        self.unclosed_until = self.unclosed_until.max(game.leading_text.unclosed_until);
        self.note_written(game.span.of(game.text), ends_firmly(game));
    }

    pub fn note_written(&mut self, text: &[u8], is_firm: bool) {
        if is_firm {
            return self.games.clear();
        }
        self.games.push(text.to_vec());
        while self.games[1..].iter().map(Vec::len).sum::<usize>() >= LOOKAHEAD {
            self.games.remove(0);
        }
    }

    /// The new text of a game, on a line of its own if need be; `None` if a boundary would move.
    pub fn admit(&mut self, original: &GameView<'_>, new: &[u8], is_firm: bool) -> Option<Vec<u8>> {
        if original.span.start < self.unclosed_until && new.contains(&b'}') {
            return None;
        }
        if self.games.is_empty() && is_firm {
            return Some(new.to_vec());
        }
        let (before, old) = (self.games.concat(), original.span.of(original.text));
        let after = &original.text[original.span.end..original.text.len().min(original.span.end + LOOKAHEAD)];
        let mut expected = self.readings(&[&before, old, after], before.len());
        expected.retain(|reading| reading.0 <= before.len());
        [new.to_vec(), [line_ending(new), new].concat()].into_iter().find(|new| {
            let whole = [&before[..], new].concat();
            let found = self.readings(&[&whole, after], whole.trim_ascii_end().len());
            let own_end = (!new.trim_ascii().is_empty()).then_some(whole.trim_ascii_end().len());
            found.get(..expected.len()) == Some(&expected)
                && found[expected.len()..].iter().map(|reading| reading.0).eq(own_end)
        })
    }

    /// Of the games that start before `end`.
    fn readings(&mut self, parts: &[&[u8]], end: usize) -> Vec<Reading> {
        let (text, mut at, mut readings) = (parts.concat(), 0, Vec::new());
        while at < end {
            let game = self.parser.read(&text, at, Depth::Replay);
            at = game.span.end;
            readings.push((text[..at].trim_ascii_end().len(), game.status(), game.history.len()));
        }
        readings
    }
}
