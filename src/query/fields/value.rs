//! The value of a field, and the orders in which values compare.

use std::borrow::Cow;

use crate::chess::notation::{Language, Notation};
use crate::chess::rules::{Color, Move, Position};
use crate::pgn::syntax::GameResult;
use crate::query::facts::folded;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value<'a> {
    Missing,
    Bool(bool),
    Integer(i64),
    Unsigned(u64),
    Decimal(f64),
    /// Bytes from the input, which need not be UTF-8.
    Text(Cow<'a, [u8]>),
    List(Vec<Value<'a>>),
}

impl<'a> Value<'a> {
    pub fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text.as_bytes()))
    }

    pub fn bytes(bytes: Vec<u8>) -> Self {
        Self::Text(Cow::Owned(bytes))
    }

    pub fn count(count: usize) -> Self {
        Self::Integer(count as i64)
    }

    /// A number. A whole number becomes an `Integer`, so that it prints without a fraction.
    pub fn number(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < 1e15 { Self::Integer(number as i64) } else { Self::Decimal(number) }
    }

    /// The points that a result gives to one side.
    pub fn points(result: GameResult, side: Color) -> Self {
        result.half_points(side).map(|halves| Self::number(f64::from(halves) / 2.0)).into()
    }

    /// Whether a result is a win, a draw or a loss for one side.
    pub fn outcome(result: GameResult, side: Option<Color>) -> Self {
        side.and_then(|side| result.half_points(side)).map(|halves| ["loss", "draw", "win"][usize::from(halves)]).into()
    }

    pub fn spelt(notation: Notation, position: &Position, played: Move, language: &Language) -> Self {
        let mut text = Vec::with_capacity(8);
        notation.write(&mut text, position, played, language);
        Self::bytes(text)
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Unsigned(number) => Some(*number as f64),
            Self::Decimal(number) => Some(*number),
            Self::Text(text) => str::from_utf8(text).ok()?.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    /// The value as one piece of text. A list's items are separated by spaces.
    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Missing => Cow::Borrowed(b""),
            Self::Bool(truth) => Cow::Borrowed(if *truth { b"true" } else { b"false" }),
            Self::Integer(number) => number.to_string().into_bytes().into(),
            Self::Unsigned(number) => number.to_string().into_bytes().into(),
            Self::Decimal(number) => number.to_string().into_bytes().into(),
            Self::Text(text) => Cow::Borrowed(text),
            Self::List(items) => items.iter().map(Self::to_bytes).collect::<Vec<_>>().join(&b' ').into(),
        }
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

impl From<i32> for Value<'_> {
    fn from(number: i32) -> Self {
        Self::Integer(number.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::text(text)
    }
}

/// A number in thousandths, which is the finest unit that any field counts in.
pub(crate) fn thousandths(number: f64) -> i128 {
    (number * 1000.0).round() as i128
}

/// Appends bytes that sort as people sort: without regard to case or accents, and `1.9` before `1.10`.
/// No byte is 0, so a 0 can end the key.
pub(crate) fn natural_key(out: &mut Vec<u8>, text: &[u8]) {
    for run in text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            out.extend([b'0', 1 + digits.len().min(254) as u8]);
            out.extend_from_slice(digits);
        } else {
            for chunk in run.utf8_chunks() {
                out.extend(folded(chunk.valid()).bytes().map(|byte| byte.max(1)));
                out.extend_from_slice(chunk.invalid());
            }
        }
    }
}
