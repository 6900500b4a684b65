//! Rewriting moves in English, word by word, so that even a game that does not replay is translated.

use crate::chess::notation::{Action, Language, Written, whole_move, without_signs, write_as_written};
use crate::finding::Edit;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{Token, TokenKind};

/// The edits that translate a game, and counts that show whether it really is in the given language.
pub(super) struct Translation {
    pub edits: Vec<Edit>,
    /// The number of moves that cannot be read as English.
    pub foreign_moves: usize,
    /// The number of words that look like moves, but cannot be read in the given language.
    pub other_moves: usize,
}

pub(super) fn into_english(game: &GameView<'_>, language: &Language) -> Translation {
    let mut lexer = game.lexer(language);
    let mut edits = Vec::new();
    let mut foreign_moves = 0;
    let mut other_moves = 0;
    loop {
        let Token { kind, span } = lexer.next();
        let word = span.of(game.text);
        let in_english = || whole_move(word, &Language::ENGLISH);
        match kind {
            TokenKind::End => break,
            // The drop of an unknown piece keeps its word.
            TokenKind::Move(Written { action: Action::Drop { role: None, .. }, .. }) => {}
            TokenKind::Move(written) if in_english() != Some(written) => {
                foreign_moves += usize::from(in_english().is_none());
                let mut spelt = Vec::new();
                write_as_written(&mut spelt, written);
                edits.push(Edit::replace(span, spelt));
            }
            TokenKind::Unreadable => match mistyped_move(word, language) {
                Some(spelt) => edits.push(Edit::replace(span, spelt)),
                None => other_moves += usize::from(word[0].is_ascii_uppercase() && word.iter().any(u8::is_ascii_digit)),
            },
            _ => {}
        }
    }
    Translation { edits, foreign_moves, other_moves }
}

/// Translates the piece letter of a word that is not a move but starts like one.
fn mistyped_move(word: &[u8], language: &Language) -> Option<Vec<u8>> {
    let (rest, role) = language.role(word).ok()?;
    let squares = without_signs(rest);
    let is_like_squares =
        (1..=6).contains(&squares.len()) && squares.iter().all(|byte| b"abcdefghx0123456789+#-".contains(byte));
    (is_like_squares && squares.iter().any(u8::is_ascii_digit)).then(|| [&[role.letter()], rest].concat())
}
