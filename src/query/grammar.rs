//! The grammar of `--where`.

use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_till1, take_while1};
use nom::character::complete::{char, multispace0, satisfy};
use nom::combinator::{not, opt, value};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Err, IResult, Offset, Parser};
use regex::bytes::RegexBuilder;

use super::condition::{Comparison, Operand, Test};
use super::time_control::TimeControl;
use super::{Computed, Condition, Field, FieldType, natural_key, nearest};
use crate::finding::listed;
use crate::pgn::{Date, DateReading, read_date};

const DEEPEST_NESTING: usize = 100;
const QUOTES: [char; 3] = ['"', '\'', '“'];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    /// The bytes of the expression that are at fault.
    pub range: Range<usize>,
    pub message: String,
}

/// The piece of the expression at fault, and what is wrong with it.
struct Problem<'a>(&'a str, String);

impl<'a> ParseError<&'a str> for Problem<'a> {
    fn from_error_kind(input: &'a str, _: ErrorKind) -> Self {
        Self(input, String::new())
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'a, T> = IResult<&'a str, T, Problem<'a>>;

fn refuse<T>(piece: &str, message: impl Into<String>) -> Result<T, Err<Problem<'_>>> {
    Err(Err::Failure(Problem(piece, message.into())))
}

fn next_word(input: &str) -> &str {
    let input = input.trim_start();
    input.split_whitespace().next().unwrap_or(input)
}

pub(crate) fn parse_condition(text: &str) -> Result<Condition, SyntaxError> {
    let whole = any(text, 0).and_then(|(rest, condition)| match next_word(rest) {
        "" => Ok(condition),
        word if word.starts_with(')') => refuse(&word[..1], "this closes no ("),
        word => refuse(word, "expected `and`, `or` or a comparison here; a value with spaces needs quotes"),
    });
    whole.map_err(|error| match error {
        Err::Error(Problem(piece, message)) | Err::Failure(Problem(piece, message)) => {
            SyntaxError { range: text.offset(piece)..text.offset(piece) + piece.len(), message }
        }
        Err::Incomplete(_) => {
            SyntaxError { range: text.len()..text.len(), message: "the expression is incomplete".to_owned() }
        }
    })
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn keyword<'a>(word: &'static str, sign: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Problem<'a>> {
    preceded(multispace0, alt((terminated(tag_no_case(word), not(satisfy(is_name_character))), tag(sign))))
}

/// One or more `part`s with a keyword between them.
fn chain<'a>(
    input: &'a str,
    link: (&'static str, &'static str),
    part: impl Fn(&'a str) -> Parsed<'a, Condition>,
    join: fn(Vec<Condition>) -> Condition,
) -> Parsed<'a, Condition> {
    let (rest, mut parts) = nom::multi::separated_list1(keyword(link.0, link.1), part).parse(input)?;
    Ok((rest, if parts.len() == 1 { parts.remove(0) } else { join(parts) }))
}

fn any(input: &str, depth: usize) -> Parsed<'_, Condition> {
    let all = |input| chain(input, ("and", "&&"), |input| term(input, depth), Condition::All);
    chain(input, ("or", "||"), all, Condition::Any)
}

fn term(input: &str, depth: usize) -> Parsed<'_, Condition> {
    let input = input.trim_start();
    if depth > DEEPEST_NESTING {
        return refuse(next_word(input), "the expression is nested too deeply");
    }
    if let Ok((rest, _)) = keyword("not", "!").parse(input) {
        return term(rest, depth + 1).map(|(rest, inner)| (rest, Condition::Not(Box::new(inner))));
    }
    let Some(inside) = input.strip_prefix('(') else { return comparison(input) };
    let (rest, inner) = any(inside, depth + 1)?;
    match rest.trim_start().strip_prefix(')') {
        Some(rest) => Ok((rest, inner)),
        None if rest.trim().is_empty() => refuse(&input[..1], "this is never closed"),
        None => refuse(next_word(rest), "expected `and`, `or` or ) here"),
    }
}

#[derive(Clone, Copy)]
enum Operator {
    Compare(Comparison),
    Matches(bool),
}

fn operator(input: &str) -> Parsed<'_, Operator> {
    let compare = |sign, comparison| value(Operator::Compare(comparison), tag(sign));
    let signs = (
        compare("<=", Comparison::AtMost),
        compare(">=", Comparison::AtLeast),
        compare("!=", Comparison::NotEqual),
        compare("<>", Comparison::NotEqual),
        compare("==", Comparison::Equal),
        compare("=", Comparison::Equal),
        compare("<", Comparison::Less),
        compare(">", Comparison::Greater),
        value(Operator::Matches(false), tag("!~")),
        value(Operator::Matches(true), tag("~")),
    );
    delimited(multispace0, alt(signs), multispace0).parse(input)
}

fn literal(input: &str) -> Parsed<'_, &str> {
    let quoted = |open, close| delimited(char(open), take_till(move |c| c == close), char(close));
    let bare = take_till1(|c: char| c.is_whitespace() || "()\"'“<>=".contains(c));
    alt((quoted('"', '"'), quoted('\'', '\''), quoted('“', '”'), bare)).parse(input).or_else(|_: Err<Problem<'_>>| {
        refuse(
            next_word(input),
            if input.starts_with(QUOTES) { "this quote is never closed" } else { "expected a value here" },
        )
    })
}

fn comparison(input: &str) -> Parsed<'_, Condition> {
    let (rest, name) = take_while1(is_name_character)
        .parse(input)
        .or_else(|_: Err<Problem<'_>>| refuse(next_word(input), "expected a field here, such as WhiteElo or plies"))?;
    let field = Field::named(name);
    let (rest, Some(operator)) = opt(operator).parse(rest)? else {
        return Ok((rest, Condition::Test(field, Test::Holds)));
    };
    let is_quoted = rest.starts_with(QUOTES);
    let (rest, text) = literal(rest)?;
    let test = match operator {
        Operator::Compare(comparison) if !comparison.is_equality() && !field.ordered_by().is_empty() => {
            let Some(control) = TimeControl::read(text.trim().as_bytes(), || false) else {
                return refuse(text, "expected a time control in seconds, such as 600 or 180+2");
            };
            let test = Test::Compare(comparison, Operand::Number(control.base));
            return Ok((rest, Condition::Test(Field::Computed(Computed::Base), test)));
        }
        Operator::Matches(wanted) => match RegexBuilder::new(text).case_insensitive(true).build() {
            Ok(pattern) => Test::Matches { pattern, wanted },
            Err(error) => {
                return refuse(
                    text,
                    format!(
                        "this is no regular expression: {}",
                        error.to_string().rsplit("error: ").next().unwrap_or_default()
                    ),
                );
            }
        },
        Operator::Compare(comparison) => Test::Compare(
            comparison,
            match operand(&field, comparison, text.trim()).or_else(|message| refuse(text, message))? {
                Operand::Number(_) if is_quoted && comparison.is_equality() && field.kind() == FieldType::Text => {
                    Operand::Text(text.trim().to_owned())
                }
                operand => operand,
            },
        ),
    };
    Ok((rest, Condition::Test(field, test)))
}

/// What `text` means when `field` is compared with it.
fn operand(field: &Field, comparison: Comparison, text: &str) -> Result<Operand, String> {
    if let Field::Computed(computed) = field
        && let Some(choices) = computed.choices()
    {
        let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
        return match (choice, nearest(text, choices.iter().copied())) {
            _ if !comparison.is_equality() => Err(format!("{field} has no order; compare it with = or !=")),
            (Some(&choice), _) => Ok(Operand::Text(choice.to_owned())),
            (None, Some(near)) => Err(format!("{field} is never this; did you mean {near}?")),
            (None, None) => Err(format!("{field} is {}", listed(choices, "or"))),
        };
    }
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    let date = read_date(text.as_bytes());
    match (field.kind(), number) {
        (FieldType::Date, _) => match date.date() {
            Some(Date { year: None, .. }) if comparison.is_equality() => Ok(Operand::Text(text.to_owned())),
            Some(given @ Date { year: Some(_), .. }) if !matches!(date, DateReading::Ambiguous(_)) => {
                Ok(Operand::Date(given))
            }
            _ => Err("expected a date, such as 2020, 2020.03 or 2020.03.20".to_owned()),
        },
        (FieldType::Round, _) if text.starts_with(|c: char| c.is_ascii_digit()) => {
            let mut key = Vec::new();
            natural_key(&mut key, text.as_bytes());
            Ok(Operand::Parts(key, text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count()))
        }
        (_, Some(number)) => Ok(Operand::Number(number)),
        _ if !field.is_numeric() => Ok(Operand::Text(text.to_owned())),
        _ => Some(Field::named(text))
            .filter(Field::is_numeric)
            .map(Operand::Field)
            .ok_or_else(|| format!("{field} is a number, and this is not")),
    }
}
