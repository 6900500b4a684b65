//! What the grammars of conditions share: their errors, words, and the typed terms that they pass around.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while1};
use nom::character::complete::{multispace0, satisfy};
use nom::combinator::not;
use nom::error::{ErrorKind, ParseError};
use nom::sequence::{preceded, terminated};
use nom::{Err, IResult, Offset, Parser};

use super::comparison::Test;
use super::condition::Condition;
use super::number::Number;
use super::squares::Squares;
use crate::query::fields::{Field, Shape};

/// The most levels of nesting. Each bracket, `not`, arithmetic or set operator, `then` and `later` counts as a level.
pub(crate) const MAX_NESTING: usize = 100;

/// The piece of the expression at fault, and what is wrong with it.
pub(super) struct Problem<'a>(pub &'a str, pub String);

impl<'a> ParseError<&'a str> for Problem<'a> {
    fn from_error_kind(input: &'a str, _: ErrorKind) -> Self {
        Self(input, String::new())
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) type Checked<'a, T> = Result<T, Err<Problem<'a>>>;
pub(super) type Parsed<'a, T> = IResult<&'a str, T, Problem<'a>>;

pub(super) fn refuse<T>(piece: &str, message: impl Into<String>) -> Checked<'_, T> {
    Err(Err::Failure(Problem(piece, message.into())))
}

/// Returns `depth + 1`, or an error at the start of `input` if that would be too deep.
pub(super) fn deeper(input: &str, depth: usize) -> Checked<'_, usize> {
    if depth < MAX_NESTING {
        return Ok(depth + 1);
    }
    refuse(next_word(input), format!("the expression is nested too deeply; the most is {MAX_NESTING} levels"))
}

pub(super) fn next_word(input: &str) -> &str {
    let input = input.trim_start();
    input.split_whitespace().next().unwrap_or(input)
}

pub(super) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn name(input: &str) -> Parsed<'_, &str> {
    take_while1(is_name_character).parse(input)
}

pub(super) fn word<'a>(word: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Problem<'a>> {
    preceded(multispace0, terminated(tag_no_case(word), not(satisfy(is_name_character))))
}

pub(super) fn word_or_sign<'a>(
    text: &'static str,
    sign: &'static str,
) -> impl Parser<&'a str, Output = &'a str, Error = Problem<'a>> {
    alt((word(text), preceded(multispace0, tag(sign))))
}

/// A parsed part of a condition. Where it is used decides whether it must be a condition, a number or a set.
pub(super) struct Term<'a> {
    pub text: &'a str,
    pub meaning: Meaning,
}

pub(super) enum Meaning {
    Condition(Condition),
    Field(Field),
    Number(Number),
    Squares(Squares),
}

impl<'a> Term<'a> {
    /// The term that was read from `input` up to `rest`.
    pub fn read(input: &'a str, rest: &'a str, meaning: Meaning) -> Parsed<'a, Self> {
        Ok((rest, Self { text: input[..input.offset(rest)].trim(), meaning }))
    }

    pub fn condition(self) -> Checked<'a, Condition> {
        match self.meaning {
            Meaning::Condition(condition) => Ok(condition),
            Meaning::Field(field) => Ok(Condition::Test(field, Test::Holds)),
            Meaning::Squares(squares) => Ok(Condition::Occupied(squares)),
            Meaning::Number(_) => {
                refuse(self.text, "this is a number; compare it with another, as in `abs(eval) < 100`")
            }
        }
    }

    pub fn number(self) -> Checked<'a, Number> {
        match self.meaning {
            Meaning::Number(number) => Ok(number),
            Meaning::Squares(squares) => Ok(Number::Size(squares)),
            Meaning::Field(field) => match field.shape() {
                _ if field.may_be_a_number() => Ok(Number::Field(field)),
                Shape::Many(_) if field.is_numeric() => {
                    refuse(self.text, "this is a list; compare it with a plain number")
                }
                _ => refuse(self.text, "this is not a number; a number, a numeric field or a set would fit"),
            },
            Meaning::Condition(_) => {
                refuse(self.text, "this is true or false; a number, a numeric field or a set would fit")
            }
        }
    }

    pub fn squares(self) -> Checked<'a, Squares> {
        match self.meaning {
            Meaning::Squares(squares) => Ok(squares),
            Meaning::Condition(_) => {
                refuse(self.text, "this is no set of squares; conditions are joined by `and` and `or`")
            }
            _ => refuse(self.text, "this is no set of squares; `Q`, `qr@*`, `@d4` or `pinned` would fit"),
        }
    }
}
