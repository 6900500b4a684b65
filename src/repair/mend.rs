//! Applying the edits that findings carry, until none is left.

use crate::finding::{Severity, apply_edits};
use crate::game::{Depth, Fault, GameView, Options, Parser};
use crate::notation::Language;

/// Each pass reads as far as the next ambiguous move, so a game may need many. This many bytes
/// are read at most, which is two passes over the largest game.
const MOST_BYTES_REREAD: usize = 192 << 20;
const MOST_PASSES: usize = 1000;

pub(crate) struct Mender {
    parser: Parser,
}

/// A game's new text.
pub(crate) struct Mended {
    pub text: Vec<u8>,
    /// What was mended after the first pass. The spans are of texts that are gone.
    pub later_faults: Vec<Fault>,
}

/// Why a game is left as it was.
#[derive(Debug)]
pub(crate) struct Unmendable(pub String);

impl Mender {
    /// How games must have been read to be mended.
    pub fn options(language: &'static Language) -> Options {
        Options { language, advise: true, ..Options::new(Severity::Note) }
    }

    pub fn new(language: &'static Language) -> Self {
        Self { parser: Parser::new(Self::options(language)) }
    }

    pub fn read<'a>(&'a mut self, text: &'a [u8]) -> GameView<'a> {
        self.parser.read(text, 0, Depth::Replay)
    }

    /// `None` if there is nothing to mend.
    pub fn mend(&mut self, game: &GameView<'_>) -> Result<Option<Mended>, Unmendable> {
        let Some(mut text) = edited(game)? else { return Ok(None) };
        // Moves are rewritten in English, which is all that other programs read.
        self.parser.options.language = &Language::ENGLISH;
        // What follows a game decides whether a blank line must.
        let sequel: &[u8] = if game.is_game() && game.span.end < game.text.len() { b"[Event \"?\"]" } else { b"" };
        let mut later_faults = Vec::new();
        for _ in 0..MOST_PASSES.min(MOST_BYTES_REREAD / text.len().max(1)) {
            let in_context = [&text, sequel].concat();
            let again = self.parser.read(&in_context, 0, Depth::Replay);
            if again.span.end != text.len()
                || again.is_game() != game.is_game()
                || !again.history.moves().take(game.history.len()).eq(game.history.moves())
            {
                break;
            }
            later_faults.extend(again.faults.iter().filter(|fault| !fault.edits.is_empty()).cloned());
            match edited(&again)? {
                Some(next) => text = next,
                None => return Ok(Some(Mended { text, later_faults })),
            }
        }
        Err(Unmendable("its repairs do not settle into the same game".to_owned()))
    }
}

/// The text after one pass, if that changes anything.
fn edited(game: &GameView<'_>) -> Result<Option<Vec<u8>>, Unmendable> {
    if let Some(fault) = game.faults.iter().find(|fault| fault.is_error() && fault.edits.is_empty()) {
        return Err(Unmendable(fault.message.clone()));
    }
    let mut edits = game.faults.iter().flat_map(|fault| &fault.edits).peekable();
    Ok(edits.peek().is_some().then(|| apply_edits(game.text, game.span, edits)))
}
