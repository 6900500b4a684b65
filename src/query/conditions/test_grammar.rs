//! The grammar of a field's test against a literal, such as `White ~ carlsen` or `Date >= 2020`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1};
use nom::character::complete::{char, multispace0};
use nom::combinator::value;
use nom::sequence::delimited;

use super::comparison::{Comparison, Operand, Test};
use super::condition::Condition;
use super::pattern::Pattern;
use super::syntax::{Checked, Parsed, next_word, refuse};
use crate::chess::notation::{Language, whole_move};
use crate::chess::rules::Color;
use crate::finding::{listed, nearest};
use crate::pgn::checks::VariantTag;
use crate::pgn::syntax::{Date, DateReading, KnownTag, TimeControl, read_date};
use crate::query::fields::{Computed, Field, FieldType, natural_key};

pub(super) const QUOTES: [char; 3] = ['"', '\'', '“'];

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Compare(Comparison),
    Matches(bool),
}

pub(super) fn operator(input: &str) -> Parsed<'_, Operator> {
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

#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    pub text: &'a str,
    is_quoted: bool,
}

/// Parses a quoted or bare value. A bare value ends at a space, a bracket, a quote, `<`, `>`, `=` or any character of
/// `also_ends_at`.
pub(super) fn literal<'a>(input: &'a str, also_ends_at: &str) -> Parsed<'a, Literal<'a>> {
    let quoted = |open, close| delimited(char(open), take_till(move |c| c == close), char(close));
    let bare = take_till1(|c: char| c.is_whitespace() || "()\"'“<>=".contains(c) || also_ends_at.contains(c));
    let is_quoted = input.starts_with(QUOTES);
    let found: Parsed<'_, &str> = alt((quoted('"', '"'), quoted('\'', '\''), quoted('“', '”'), bare)).parse(input);
    match found {
        Ok((rest, text)) => Ok((rest, Literal { text, is_quoted })),
        Err(_) => {
            refuse(next_word(input), if is_quoted { "this quote is never closed" } else { "expected a value here" })
        }
    }
}

/// Parses the literal that a field is compared with. A bare literal may contain `=` only if the field is `san`, as in
/// `e8=Q`.
pub(super) fn literal_for<'a>(field: &Field, input: &'a str, also_ends_at: &str) -> Parsed<'a, Literal<'a>> {
    let (rest, found) = literal(input, also_ends_at)?;
    match rest.strip_prefix('=').filter(|_| *field == Field::Computed(Computed::San) && !found.is_quoted) {
        Some(piece) => literal(piece, also_ends_at)
            .map(|(rest, _)| (rest, Literal { text: &input[..input.len() - rest.len()], ..found })),
        None => Ok((rest, found)),
    }
}

pub(super) fn field_test<'a>(field: &Field, operator: Operator, literal: Literal<'a>) -> Checked<'a, Condition> {
    let text = literal.text;
    // In SAN, a small b is a pawn and a capital is a bishop.
    let ignores_case = *field != Field::Computed(Computed::San);
    let names_a_side = !literal.is_quoted && ["white", "black", "player"].contains(&&*text.to_ascii_lowercase());
    let test = match operator {
        Operator::Compare(comparison)
            if *field == Field::Computed(Computed::Turn) && text == "color" && comparison.is_equality() =>
        {
            return Ok(players_turn(comparison));
        }
        Operator::Compare(_) if *field == Field::Computed(Computed::Mover) && names_a_side => {
            return refuse(text, "mover is a name; `turn = white` would fit, or with --player `turn = color`");
        }
        Operator::Matches(wanted) => match Pattern::new(text, ignores_case) {
            Ok(pattern) => Test::Matches { pattern, wanted },
            Err(error) => {
                let error = error.to_string();
                return refuse(
                    text,
                    format!("this is no regular expression: {}", error.rsplit("error: ").next().unwrap_or_default()),
                );
            }
        },
        Operator::Compare(comparison) if !comparison.is_equality() && !field.ordered_by().is_empty() => {
            let Some(control) = TimeControl::read(text.trim().as_bytes(), |_| false) else {
                return refuse(text, "expected a time control in seconds, such as 600 or 180+2");
            };
            return Ok(Condition::Test(
                Field::Computed(Computed::Base),
                Test::Compare(comparison, Operand::Number(control.first.base)),
            ));
        }
        Operator::Compare(comparison) => match operand(field, comparison, text.trim())
            .or_else(|message| refuse(text, message))?
        {
            Operand::Number(_) if literal.is_quoted && comparison.is_equality() && field.kind() == FieldType::Text => {
                Test::Compare(comparison, Operand::Text(text.trim().to_owned()))
            }
            operand => Test::Compare(comparison, operand),
        },
    };
    Ok(Condition::Test(field.clone(), test))
}

impl Literal<'_> {
    /// The two ends, if this is written as a range such as `1970-1979` or `-50--10`. A quoted value is never one.
    pub fn ends(&self) -> Option<(&str, &str)> {
        let (dash, sign) = self.text.match_indices(['-', '–']).find(|(at, _)| *at > 0 && !self.is_quoted)?;
        Some((&self.text[..dash], &self.text[dash + sign.len()..]))
    }

    /// The two ends, if this is a range of numbers.
    pub fn numeric_ends(&self) -> Option<(f64, f64)> {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let (first, last) = self.ends()?;
        number(first).zip(number(last))
    }
}

pub(super) const FALLING_RANGE: &str = "a range must have its lower end first";

fn is_eco_code(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9'])
}

/// The test for one item of `field in (...)`, which is a value or a range of values.
pub(super) fn listed_test<'a>(field: &Field, literal: Literal<'a>) -> Checked<'a, Condition> {
    let between = |first, last| Condition::Test(field.clone(), Test::Between(first, last));
    let equal = || field_test(field, Operator::Compare(Comparison::Equal), literal);
    let holds_codes = matches!(field, Field::Computed(Computed::Eco) | Field::Tag { known: Some(KnownTag::Eco), .. });
    if holds_codes && let Some((first, last)) = literal.ends() {
        let first = first.to_ascii_uppercase();
        let last = last.to_ascii_uppercase();
        return if !is_eco_code(&first) || !is_eco_code(&last) {
            refuse(literal.text, "expected a range of two whole codes, such as B90-B99")
        } else if first > last {
            refuse(literal.text, FALLING_RANGE)
        } else {
            // Scid adds a letter to a code, as in B99a, and `~` sorts after any letter.
            Ok(between(Operand::Text(first), Operand::Text(last + "~")))
        };
    }
    let Some((first, last)) = literal.numeric_ends() else { return equal() };
    let numbers = between(Operand::Number(first), Operand::Number(last));
    match field.kind() {
        _ if field.is_numeric() && first > last => refuse(literal.text, FALLING_RANGE),
        _ if field.is_numeric() => Ok(numbers),
        FieldType::Round => {
            let (first, last) = literal.ends().unwrap_or_default();
            Ok(Condition::Any(vec![equal()?, between(round_parts(first), round_parts(last))]))
        }
        // A tag may hold a number, or the very text, as Result holds `0-1`.
        _ if field.may_be_a_number() => Ok(Condition::Any(vec![equal()?, numbers])),
        _ => equal(),
    }
}

fn round_parts(text: &str) -> Operand {
    let mut key = Vec::new();
    natural_key(&mut key, text.as_bytes());
    Operand::Parts(key, text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count())
}

/// The condition for `turn = color`, which means that `--player` is to move.
fn players_turn(comparison: Comparison) -> Condition {
    let test = |field, comparison, color: Color| {
        Condition::Test(Field::Computed(field), Test::Compare(comparison, Operand::Text(color.key().to_owned())))
    };
    let with = |color| {
        Condition::All(vec![test(Computed::Color, Comparison::Equal, color), test(Computed::Turn, comparison, color)])
    };
    Condition::Any(Color::ALL.map(with).into())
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
    if *field == Field::Computed(Computed::Variant) {
        return Ok(Operand::Text(match VariantTag::named(text.as_bytes()) {
            VariantTag::Standard => "standard".to_owned(),
            VariantTag::Chess960 => "chess960".to_owned(),
            VariantTag::Variant(rules) => rules.name().to_owned(),
            VariantTag::Silent | VariantTag::Unsupported => text.to_ascii_lowercase(),
        }));
    }
    const ONE_CODE: &str = "expected a code such as B90; for several, use `eco in (B90-B99)` or `eco ~ ^B9`";
    if *field == Field::Computed(Computed::Eco) {
        let code = text.to_ascii_uppercase();
        return if comparison.is_equality() && !is_eco_code(&code) {
            Err(ONE_CODE.to_owned())
        } else {
            Ok(Operand::Text(code))
        };
    }
    // The tag may hold anything, but a range or a wildcard is surely meant as one.
    if matches!(field, Field::Tag { known: Some(KnownTag::Eco), .. })
        && (text.contains(['-', '*']) || text.contains(".."))
        && text.len() > 1
    {
        return Err(ONE_CODE.replace("eco ", "ECO "));
    }
    if let Some(verdict) = spelling_rule(field, text) {
        return verdict.map(|()| Operand::Text(text.to_owned())).map_err(str::to_owned);
    }
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    let date = read_date(text.as_bytes());
    match (field.kind(), number) {
        (FieldType::Date, _) => match date.date() {
            Some(Date { year: None, .. }) if comparison.is_equality() => Ok(Operand::Text(text.to_owned())),
            Some(given @ Date { year: Some(_), .. }) if !matches!(date, DateReading::Ambiguous(..)) => {
                Ok(Operand::Date(given))
            }
            _ if text.len() == 9 && text.as_bytes()[4] == b'-' => {
                Err(format!("for these years, use `year in ({text})`"))
            }
            _ => Err("expected a date, such as 2020, 2020.03 or 2020.03.20".to_owned()),
        },
        (FieldType::Round, _) if text.starts_with(|c: char| c.is_ascii_digit()) => Ok(round_parts(text)),
        // A long id has more digits than a number here can tell apart.
        (_, Some(_))
            if comparison.is_equality()
                && !field.is_numeric()
                && text.len() > f64::DIGITS as usize
                && text.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            Ok(Operand::Text(text.to_owned()))
        }
        // Times of day are compared as text, and tags give their hour with two digits.
        _ if field.name().ends_with("Time")
            && matches!(text.as_bytes(), [b'0'..=b'9', b':', ..])
            && !comparison.is_equality() =>
        {
            Ok(Operand::Text(format!("0{text}")))
        }
        (_, Some(number)) => Ok(Operand::Number(number)),
        _ if !field.is_numeric() => Ok(Operand::Text(text.to_owned())),
        _ => Err(format!("{field} is a number, and this is not")),
    }
}

/// Checks that a move or a position's key is spelt as the field's values are, since it could otherwise never match.
/// Returns `None` for a field that has no such rule.
fn spelling_rule(field: &Field, text: &str) -> Option<Result<(), &'static str>> {
    let is_square = |at: usize| matches!(text.as_bytes().get(at..at + 2), Some([b'a'..=b'h', b'1'..=b'8']));
    let is_uci = is_square(0) && is_square(2) && matches!(&text[4..], "" | "q" | "r" | "b" | "n" | "k");
    let is_drop =
        |text: &str| matches!(text.as_bytes(), [b'P' | b'N' | b'B' | b'R' | b'Q', b'@', _, _]) && is_square(2);
    let is_san = || {
        let is_spelt_so =
            text.trim_end_matches(['+', '#']).bytes().all(|byte| b"NBRQKabcdefgh12345678x=".contains(&byte)) && !is_uci;
        let lacks_sign =
            matches!(text.trim_end_matches(['+', '#']).as_bytes(), [.., b'1' | b'8', b'N' | b'B' | b'R' | b'Q']);
        whole_move(text.as_bytes(), &Language::ENGLISH).is_some()
            && !lacks_sign
            && (is_spelt_so || text.starts_with("O-O") || text == "--")
    };
    let (holds, rule) = match field {
        Field::Computed(Computed::San) => (
            is_san() || is_drop(text.trim_end_matches(['+', '#'])),
            "expected a move in SAN, with its marks: Nf3, Bxh7+, e8=Q# or O-O",
        ),
        Field::Computed(Computed::Uci | Computed::LegalMoves) => {
            (is_uci || is_drop(text) || text == "0000", "expected a move in UCI, such as e2e4 or e7e8q")
        }
        Field::Computed(Computed::Key) => (
            text.len() == 16 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')),
            "expected 16 small hex digits",
        ),
        _ => return None,
    };
    Some(if holds { Ok(()) } else { Err(rule) })
}
