//! Rewriting moves in English, word by word, so that even a game that does not replay is translated.

use crate::finding::Edit;
use crate::game::GameView;
use crate::notation::{Action, Language, Written, whole_move, without_signs, write_as_written};
use crate::pgn::{Kind, Token};

/// The edits that translate a game from `language`. There are none if it is in English already.
pub(super) fn into_english(game: &GameView<'_>, language: &Language) -> Vec<Edit> {
    let (mut lexer, mut edits) = (game.movetext(language), Vec::new());
    let (mut has_english_letters, mut has_foreign_letters) = (false, false);
    loop {
        let Token { kind, span } = lexer.next();
        let word = span.of(game.text);
        let in_english = || whole_move(word, &Language::ENGLISH);
        match kind {
            Kind::End => break,
            // A drop keeps its word, which the grammar takes only with English letters or none.
            Kind::Move(Written { action: Action::Drop, .. }) => {}
            Kind::Move(written) if in_english() != Some(written) => {
                has_foreign_letters |= in_english().is_none();
                let mut spelt = Vec::new();
                write_as_written(&mut spelt, written);
                edits.push(Edit::replace(span, spelt));
            }
            Kind::Unreadable if whole_move(without_signs(word), &Language::ENGLISH).is_some() => {
                has_english_letters = true
            }
            Kind::Unreadable => edits.extend(mistyped_move(word, language).map(|spelt| Edit::replace(span, spelt))),
            _ => {}
        }
    }
    if has_english_letters && !has_foreign_letters { Vec::new() } else { edits }
}

/// A word that is no move but starts like a piece's, with the English letter.
fn mistyped_move(word: &[u8], language: &Language) -> Option<Vec<u8>> {
    let (rest, role) = language.role(word).ok()?;
    let squares = without_signs(rest);
    let is_like_squares =
        (1..=6).contains(&squares.len()) && squares.iter().all(|byte| b"abcdefghx0123456789+#-".contains(byte));
    (is_like_squares && squares.iter().any(u8::is_ascii_digit)).then(|| [&[role.letter()], rest].concat())
}
