//! Making sure that rewriting a game does not change how the games around it are parsed.

use crate::finding::Severity;
use crate::pgn::replay::{Depth, GameView, Options, Parser, Status};
use crate::pgn::syntax::{Closing, LOOKAHEAD, is_line_end, line_ending};

/// The most recently written games, as far back as the text that comes next could change how they are parsed.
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

/// Whether the game ends with a result and a line end, so that nothing after it can join it or change how it is parsed.
pub(super) fn ends_firmly(game: &GameView<'_>) -> bool {
    matches!(game.closing, Closing::Marker(..)) && game.span.of(game.text).last().is_some_and(|&byte| is_line_end(byte))
}

/// How a game is parsed: where its text ends, not counting the space after it; its status; and its number of plies.
type ParseSummary = (usize, Option<Status>, usize);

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

    /// Returns a game's new text, after an extra line end if it needs one. Returns `None` if the text would move a
    /// boundary between games.
    pub fn admit(&mut self, original: &GameView<'_>, new: &[u8], is_firm: bool) -> Option<Vec<u8>> {
        if original.span.start < self.unclosed_until && new.contains(&b'}') {
            return None;
        }
        if self.games.is_empty() && is_firm {
            return Some(new.to_vec());
        }
        let before = self.games.concat();
        let old = original.span.of(original.text);
        let after = &original.text[original.span.end..original.text.len().min(original.span.end + LOOKAHEAD)];
        let mut expected = self.summaries(&[&before, old, after], before.len());
        expected.retain(|summary| summary.0 <= before.len());
        [new.to_vec(), [line_ending(new), new].concat()].into_iter().find(|new| {
            let whole = [&before[..], new].concat();
            let found = self.summaries(&[&whole, after], whole.trim_ascii_end().len());
            let own_end = (!new.trim_ascii().is_empty()).then_some(whole.trim_ascii_end().len());
            found.get(..expected.len()) == Some(&expected)
                && found[expected.len()..].iter().map(|summary| summary.0).eq(own_end)
        })
    }

    /// Joins `parts`, and parses the games that start before `end`.
    fn summaries(&mut self, parts: &[&[u8]], end: usize) -> Vec<ParseSummary> {
        let text = parts.concat();
        let mut at = 0;
        let mut summaries = Vec::new();
        while at < end {
            let game = self.parser.read(&text, at, Depth::Replay);
            at = game.span.end;
            summaries.push((text[..at].trim_ascii_end().len(), game.status(), game.history.len()));
        }
        summaries
    }
}
