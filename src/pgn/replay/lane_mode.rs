//! What more the fast lane must mind: another language's letters, and the notes of the export format.

use crate::chess::notation::{Language, needed_origin};
use crate::chess::rules::{Color, Move, Position, Role};
use crate::finding::{Code, Severity};
use crate::pgn::checks::{Checker, Previous};
use crate::pgn::syntax::FastLexer;

pub(super) trait LaneMode {
    #[inline(always)]
    fn is_strict(&self) -> bool {
        false
    }

    #[inline(always)]
    fn pass_comment(&mut self) {}

    /// Gives the move's `word` in English, or declines. `lexer` is at the word, after any number that starts at `start`.
    #[inline(always)]
    fn start_move(&self, word: u64, _side: Color, _start: usize, _lexer: &mut FastLexer<'_>) -> Option<u64> {
        Some(word)
    }

    /// Whether a legal move with a right check mark has nothing to be noted.
    #[inline(always)]
    fn accept_move(&mut self, _word: u64, _before: &Position, _played: Move, _after: &Position) -> bool {
        true
    }
}

/// English, with no notes wanted.
pub(super) struct Everyday;

impl LaneMode for Everyday {}

pub(super) struct Careful<'a> {
    /// Unless it is English.
    language: Option<&'a Language>,
    wants_notes: bool,
    /// A game gets only one note on its numbers.
    minds_numbers: bool,
    previous: Previous,
}

impl<'a> Careful<'a> {
    pub fn entering(checker: &mut Checker<'_, 'a>) -> Self {
        let (wants_notes, previous) = (checker.faults.wants(Severity::Note), checker.previous);
        if previous == Previous::Nothing {
            // A blank line may stand here.
            checker.lexer.cursor.skip_spaces();
        }
        let language = Some(checker.lexer.language).filter(|language| !language.is_english());
        let minds_numbers = wants_notes && !checker.faults.has_reported(Code::MoveNumberFormat);
        Self { language, wants_notes, minds_numbers, previous }
    }

    pub fn leave(self, checker: &mut Checker<'_, '_>) {
        if self.wants_notes {
            checker.previous = self.previous;
        }
    }
}

impl LaneMode for Careful<'_> {
    #[inline(always)]
    fn is_strict(&self) -> bool {
        self.wants_notes
    }

    #[inline(always)]
    fn pass_comment(&mut self) {
        self.previous = Previous::Other;
    }

    #[inline(always)]
    fn start_move(&self, word: u64, side: Color, start: usize, lexer: &mut FastLexer<'_>) -> Option<u64> {
        if self.minds_numbers {
            let is_right = if lexer.at() == start { self.previous.spares_number(side) } else { lexer.follows_space() };
            is_right.then_some(())?;
        }
        let Some(language) = self.language.filter(|_| !matches!(word as u8, b'a'..=b'h' | b'O')) else {
            return Some(word);
        };
        let bytes = word.to_le_bytes();
        let (rest, role) = language.role(&bytes).ok().filter(|(_, role)| *role != Role::Pawn)?;
        let english = lexer.skip_into_letter(bytes.len() - rest.len(), role.letter())?;
        (!self.wants_notes || english == word).then_some(english)
    }

    #[inline(always)]
    fn accept_move(&mut self, word: u64, before: &Position, played: Move, after: &Position) -> bool {
        // Without an origin, a piece's letter is followed by `x` or by the target.
        let [_, second, third, ..] = word.to_le_bytes();
        let is_bare = (played.role() == Role::Pawn) | (second == b'x') | (second == b'-') | (third <= b'9');
        if self.wants_notes && (!is_bare | after.is_check()) && !is_standard(!is_bare, second, before, played, after) {
            return false;
        }
        self.previous = Previous::Move;
        true
    }
}

/// `second` is the byte after a piece's letter.
#[inline(never)]
fn is_standard(names_origin: bool, second: u8, before: &Position, played: Move, after: &Position) -> bool {
    let named = [second.is_ascii_alphabetic(), second.is_ascii_digit()];
    (!names_origin || needed_origin(*before, played) == named) && !after.is_checkmate()
}
