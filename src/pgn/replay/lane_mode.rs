//! The extra work that the fast lane may have to do: translating another language's piece letters, and noticing
//! departures from the export format.

use crate::chess::notation::{Language, needed_origin};
use crate::chess::rules::{Color, Move, Position, Role};
use crate::finding::{Code, Severity};
use crate::pgn::checks::{Checker, PreviousToken};
use crate::pgn::syntax::FastLexer;

/// Hooks that the fast lane calls at each step. The default methods do no extra work.
pub(super) trait LaneMode {
    #[inline(always)]
    fn is_strict(&self) -> bool {
        false
    }

    #[inline(always)]
    fn pass_comment(&mut self) {}

    /// Returns the move's `word` with its piece letter in English, or `None` to leave the fast lane. `lexer` is at the
    /// word. If the move has a number, that number starts at `start`.
    #[inline(always)]
    fn start_move(&self, word: u64, _side: Color, _start: usize, _lexer: &mut FastLexer<'_>) -> Option<u64> {
        Some(word)
    }

    /// Whether a legal move with a correct check mark needs no note, so that the fast lane can accept it.
    #[inline(always)]
    fn accept_move(&mut self, _word: u64, _before: &Position, _played: Move, _after: &Position) -> bool {
        true
    }
}

/// The mode for English piece letters when no notes are wanted.
pub(super) struct PlainMode;

impl LaneMode for PlainMode {}

/// The mode for when notes are wanted or the piece letters are not English.
pub(super) struct GeneralMode<'a> {
    /// The language of the piece letters, or `None` for English.
    language: Option<&'a Language>,
    wants_notes: bool,
    /// Whether the format of move numbers still needs checking. A game gets only one note about it.
    minds_numbers: bool,
    previous: PreviousToken,
}

impl<'a> GeneralMode<'a> {
    pub fn entering(checker: &mut Checker<'_, 'a>) -> Self {
        let wants_notes = checker.faults.wants(Severity::Note);
        let previous = checker.previous;
        if previous == PreviousToken::Nothing {
            // A blank line is allowed before the first token.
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

impl LaneMode for GeneralMode<'_> {
    #[inline(always)]
    fn is_strict(&self) -> bool {
        self.wants_notes
    }

    #[inline(always)]
    fn pass_comment(&mut self) {
        self.previous = PreviousToken::Other;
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
        // If the move names no origin, the piece letter is followed by `x`, `-` or the target square.
        let [_, second, third, ..] = word.to_le_bytes();
        let is_bare = (played.role() == Role::Pawn) | (second == b'x') | (second == b'-') | (third <= b'9');
        if self.wants_notes && (!is_bare | after.is_check()) && !is_standard(!is_bare, second, before, played, after) {
            return false;
        }
        self.previous = PreviousToken::Move;
        true
    }
}

/// Whether the move is disambiguated as SAN requires, and is not a mate, whose mark the main loop must check. `second`
/// is the byte after the piece letter.
#[inline(never)]
fn is_standard(names_origin: bool, second: u8, before: &Position, played: Move, after: &Position) -> bool {
    let named = [second.is_ascii_alphabetic(), second.is_ascii_digit()];
    (!names_origin || needed_origin(*before, played) == named) && !after.is_checkmate()
}
