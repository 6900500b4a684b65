//! A move number as it is written.

use crate::chess::rules::{Color, Position};
use crate::finding::Span;
use crate::pgn::syntax::{Kind, Token};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Number {
    pub value: u32,
    pub dots: usize,
    /// With the dots.
    pub span: Span,
    /// No move stands between it and the number before.
    pub is_second: bool,
}

impl Number {
    /// Takes a number, or dots that stand apart from theirs.
    #[inline]
    pub fn note(pending: &mut Option<Self>, Token { kind, span }: Token) {
        match (kind, pending.as_mut()) {
            (Kind::Number { value, dots }, earlier) => {
                *pending = Some(Self { value, dots, span, is_second: earlier.is_some() })
            }
            (Kind::Dots(count), Some(number)) => (number.dots, number.span.end) = (number.dots + count, span.end),
            _ => {}
        }
    }

    /// Whether it stands where a piece's letter would, as in `8f4`: one digit, straight before a pawn's move.
    pub fn may_be_a_letter(self, text: &[u8]) -> bool {
        self.dots == 0 && self.span.len() == 1 && text.get(self.span.end).is_some_and(u8::is_ascii_lowercase)
    }

    /// One dot serves either side, but more say that Black moves.
    pub fn fits_side(self, turn: Color) -> bool {
        self.dots < 2 || turn == Color::Black
    }

    pub fn fits(self, position: &Position) -> bool {
        self.lead(position) == 0 && self.fits_side(position.turn())
    }

    /// Whether a number would be expected here, and this one.
    pub fn is_due(self, position: &Position) -> bool {
        self.fits(position) && !self.is_second && position.turn() == Color::White
    }

    /// By how many moves it is ahead of the board.
    pub fn lead(self, position: &Position) -> i64 {
        i64::from(self.value) - i64::from(position.move_number())
    }
}
