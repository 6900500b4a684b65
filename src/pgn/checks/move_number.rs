//! A move number as it is written.

use crate::chess::rules::{Color, Position};
use crate::finding::Span;
use crate::pgn::syntax::{Token, TokenKind};

#[derive(Debug, Clone, Copy)]
pub(crate) struct MoveNumber {
    pub value: u32,
    pub dots: usize,
    /// The number and its dots.
    pub span: Span,
    /// Whether this number follows another with no move between them.
    pub is_second: bool,
}

impl MoveNumber {
    /// Stores a number token in `pending`, or adds detached dots to the number that is already there.
    #[inline]
    pub fn note(pending: &mut Option<Self>, Token { kind, span }: Token) {
        match (kind, pending.as_mut()) {
            (TokenKind::Number { value, dots }, earlier) => {
                *pending = Some(Self { value, dots, span, is_second: earlier.is_some() })
            }
            (TokenKind::Dots(count), Some(number)) => {
                number.dots += count;
                number.span.end = span.end;
            }
            _ => {}
        }
    }

    /// Whether the number may be a mistyped piece letter, as in `8f4`: it is one digit, directly before a pawn's move.
    pub fn may_be_a_letter(self, text: &[u8]) -> bool {
        self.dots == 0 && self.span.len() == 1 && text.get(self.span.end).is_some_and(u8::is_ascii_lowercase)
    }

    /// Whether the dots suit the side to move. One dot suits either side, but two or more mean that Black moves.
    pub fn fits_side(self, turn: Color) -> bool {
        self.dots < 2 || turn == Color::Black
    }

    pub fn fits(self, position: &Position) -> bool {
        self.lead(position) == 0 && self.fits_side(position.turn())
    }

    /// Whether a move number is expected here, before White's move, and this is the right one.
    pub fn is_due(self, position: &Position) -> bool {
        self.fits(position) && !self.is_second && position.turn() == Color::White
    }

    /// How many moves this number is ahead of the position's move number. The result is negative if it is behind.
    pub fn lead(self, position: &Position) -> i64 {
        i64::from(self.value) - i64::from(position.move_number())
    }
}
