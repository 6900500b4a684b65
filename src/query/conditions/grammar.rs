//! The grammar of `--where`, from the operators that bind most loosely to those that bind most tightly.

use std::ops::Range;

use nom::branch::alt;
use nom::character::complete::{char, multispace0, multispace1, one_of, satisfy};
use nom::combinator::{not, opt, value};
use nom::number::complete::recognize_float;
use nom::sequence::{delimited, preceded, terminated};
use nom::{Err, Offset, Parser};

use super::comparison::{Comparison, Operand, Test};
use super::condition::Condition;
use super::number::{Arithmetic, Number, Relation};
use super::set_grammar::set;
use super::squares::{Join, Squares};
use super::syntax::{
    Checked, Meaning, Parsed, Problem, Term, deeper, is_name_character, name, next_word, refuse, word, word_or_sign,
};
use super::test_grammar::{FALLING_RANGE, Operator, QUOTES, field_test, listed_test, literal, literal_for, operator};
use crate::chess::rules::Square;
use crate::query::fields::{Computed, Field};

const MAX_CONDITION_BYTES: usize = 1 << 20;

/// Each `either` within another doubles the work.
const MAX_EITHER_NESTING: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    /// The bytes of the expression that are at fault.
    pub range: Range<usize>,
    pub message: String,
}

pub(crate) fn parse_condition(text: &str) -> Result<Condition, SyntaxError> {
    let end = text.len()..text.len();
    if text.len() > MAX_CONDITION_BYTES {
        return Err(SyntaxError { range: end, message: "a condition may take at most 1 MiB".to_owned() });
    }
    let whole = sequence(text, 0).and_then(|(rest, term)| match next_word(rest) {
        "" => term.condition(),
        word if word.starts_with(')') => refuse(&word[..1], "this closes no ("),
        word @ "not" => refuse(word, "`not` stands before the whole test, as in `not ECO in (B90-B99)`"),
        word => unexpected(word, "expected `and`, `or` or a comparison here; a value with spaces needs quotes"),
    });
    whole.map_err(|error| match error {
        Err::Error(Problem(piece, message)) | Err::Failure(Problem(piece, message)) => {
            SyntaxError { range: text.offset(piece)..text.offset(piece) + piece.len(), message }
        }
        Err::Incomplete(_) => SyntaxError { range: end, message: "the expression is incomplete".to_owned() },
    })
}

fn unexpected<'a, T>(word: &'a str, message: &str) -> Checked<'a, T> {
    match word.get(..1) {
        Some(sign @ ("+" | "-" | "*" | "/")) => {
            refuse(sign, "arithmetic needs a space on each side of its sign, and numbers or sets")
        }
        Some(comma @ ",") => refuse(comma, "commas part values only in a list: `speed in (blitz, rapid)`"),
        _ => refuse(word, message),
    }
}

/// `A then B` and `A later B`, which group to the right.
fn sequence(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let (rest, first) = lasting(input, depth)?;
    let link = alt((value(true, word("then")), value(false, word("later"))));
    let (rest, Some(is_next)) = opt(link).parse(rest)? else { return Ok((rest, first)) };
    let (rest, second) = sequence(rest, deeper(rest, depth)?)?;
    let pair = Box::new([first.condition()?, second.condition()?]);
    Term::read(input, rest, Meaning::Condition(if is_next { Condition::Then(pair) } else { Condition::Later(pair) }))
}

/// Conditions joined by `and` and `or`, perhaps followed by a count of positions, as in `A for 10`.
fn lasting(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let all = |input| chain(input, ("and", "&&"), |input| negation(input, depth), Condition::All);
    let (rest, inner) = chain(input, ("or", "||"), all, Condition::Any)?;
    let (rest, Some(_)) = opt((word("for"), multispace0)).parse(rest)? else { return Ok((rest, inner)) };
    let Some((rest, count @ 1..)) =
        name(rest).ok().and_then(|(rest, count)| Some((rest, count.parse::<usize>().ok()?)))
    else {
        return refuse(next_word(rest), "expected a number of positions here, from 1");
    };
    if let Ok((_, link)) = alt((word_or_sign("and", "&&"), word_or_sign("or", "||"), word("for"))).parse(rest) {
        return refuse(
            link,
            format!("`for` takes all that stands before it; put that in brackets: (A for {count}) {link} B"),
        );
    }
    Term::read(input, rest, Meaning::Condition(Condition::For(Box::new(inner.condition()?), count)))
}

/// One or more `part`s with a keyword between them.
fn chain<'a>(
    input: &'a str,
    link: (&'static str, &'static str),
    part: impl Fn(&'a str) -> Parsed<'a, Term<'a>>,
    join: fn(Vec<Condition>) -> Condition,
) -> Parsed<'a, Term<'a>> {
    let (rest, mut parts) = nom::multi::separated_list1(word_or_sign(link.0, link.1), part).parse(input)?;
    if parts.len() == 1 {
        return Ok((rest, parts.remove(0)));
    }
    Term::read(input, rest, Meaning::Condition(join(parts.into_iter().map(Term::condition).collect::<Result<_, _>>()?)))
}

fn negation(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let Ok((rest, _)) = word_or_sign("not", "!").parse(input) else { return comparison(input, depth) };
    let (rest, inner) = negation(rest, deeper(rest, depth)?)?;
    Term::read(input, rest, Meaning::Condition(Condition::Not(Box::new(inner.condition()?))))
}

/// A comparison, a test with `in`, or a term by itself. After a field that is not a number, or after `~`, the right
/// side is one literal.
fn comparison(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let (rest, left) = sum(input, depth)?;
    if let Ok((rest, _)) = word("in").parse(rest) {
        return list(rest, left).and_then(|(rest, any)| Term::read(input, rest, Meaning::Condition(any)));
    }
    let (after, Some(operator)) = opt(operator).parse(rest)? else { return Ok((rest, left)) };
    let (rest, condition) = match (&left.meaning, operator) {
        (Meaning::Field(field), _) if !field.is_numeric() || matches!(operator, Operator::Matches(_)) => {
            let (rest, literal) = literal_for(field, after, "")?;
            (rest, field_test(field, operator, literal)?)
        }
        (_, Operator::Matches(_)) => return refuse(left.text, "only a field's text can match a pattern"),
        _ if after.is_empty() => return refuse(after, "expected a value here"),
        (Meaning::Field(Field::Computed(Computed::Nag)), _) if after.starts_with('$') => {
            return refuse(&after[..1], "a NAG is given by its number alone, as in `nag = 4`");
        }
        (_, Operator::Compare(comparison)) => {
            let (rest, right) = if after.starts_with(QUOTES) { quoted_number(after)? } else { sum(after, depth)? };
            (rest, relation(left, comparison, right)?)
        }
    };
    Term::read(input, rest, Meaning::Condition(condition))
}

fn relation<'a>(left: Term<'a>, comparison: Comparison, right: Term<'a>) -> Checked<'a, Condition> {
    match (&left.meaning, &right.meaning) {
        (Meaning::Squares(_), Meaning::Field(_)) if Square::from_name(right.text.as_bytes()).is_some() => {
            refuse(right.text, format!("a set is compared by its size; `{} & @{}` would fit", left.text, right.text))
        }
        (_, Meaning::Field(other)) if !other.is_numeric() => {
            refuse(right.text, format!("{} is a number, and this is not", left.text))
        }
        (Meaning::Field(field), &Meaning::Number(Number::Constant(number))) => {
            Ok(Condition::Test(field.clone(), Test::Compare(comparison, Operand::Number(number))))
        }
        _ => Ok(Condition::Relation(Relation::new(left.number()?, comparison, right.number()?))),
    }
}

/// A number or the name of a numeric field, which means the same with or without quotes.
fn quoted_number(input: &str) -> Parsed<'_, Term<'_>> {
    let (rest, literal) = literal(input, ",")?;
    let text = literal.text.trim();
    let meaning = match text.parse().ok().filter(|number: &f64| number.is_finite()) {
        Some(number) => Meaning::Number(Number::Constant(number)),
        None => Meaning::Field(field(text)?),
    };
    Ok((rest, Term { text, meaning }))
}

/// The `(blitz, rapid)` of `speed in (blitz, rapid)`.
fn list<'a>(input: &'a str, left: Term<'a>) -> Parsed<'a, Condition> {
    let Some(mut rest) = input.trim_start().strip_prefix('(') else {
        return refuse(next_word(input), "expected values in brackets here, such as (blitz, rapid)");
    };
    let text = left.text;
    let subject = match left.meaning {
        Meaning::Field(field) => Ok(field),
        meaning => Err(Term { text, meaning }.number()?),
    };
    let mut choices = Vec::new();
    loop {
        let (after, choice) = match &subject {
            Ok(field) => {
                let (after, literal) = literal_for(field, rest.trim_start(), ",")?;
                (after, listed_test(field, literal)?)
            }
            Err(number) => listed_number(rest.trim_start(), text, number)?,
        };
        choices.push(choice);
        match after.trim_start().split_at_checked(1) {
            Some((",", more)) => rest = more,
            Some((")", rest)) if let Ok(field) = &subject => {
                return Ok((rest, Condition::any_equality(field, choices)));
            }
            Some((")", rest)) => return Ok((rest, Condition::Any(choices))),
            _ => return refuse(next_word(after), "expected a comma or ) here; a value with spaces needs quotes"),
        }
    }
}

/// One item of the list after a computed number, as in `abs(eval) in (0, 100-200)`. `text` is that number as typed.
fn listed_number<'a>(input: &'a str, text: &'a str, number: &Number) -> Parsed<'a, Condition> {
    let (rest, item) = literal(input, ",")?;
    let bound = |comparison, end| Condition::Relation(Relation::new(number.clone(), comparison, Number::Constant(end)));
    let condition = match item.numeric_ends() {
        Some((first, last)) if first > last => return refuse(item.text, FALLING_RANGE),
        Some((first, last)) => Condition::All(vec![bound(Comparison::AtLeast, first), bound(Comparison::AtMost, last)]),
        None => {
            let left = Term { text, meaning: Meaning::Number(number.clone()) };
            relation(left, Comparison::Equal, quoted_number(input)?.1)?
        }
    };
    Ok((rest, condition))
}

fn sum(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    arithmetic(input, depth, "+-", |input, depth| arithmetic(input, depth, "*/", joined_sets))
}

/// `part`s with any of `signs` between them, from left to right.
fn arithmetic<'a>(
    input: &'a str,
    mut depth: usize,
    signs: &str,
    part: fn(&str, usize) -> Parsed<'_, Term<'_>>,
) -> Parsed<'a, Term<'a>> {
    let (mut rest, mut left) = part(input, depth)?;
    while let (after, Some(sign)) = opt(delimited(multispace1, one_of(signs), multispace1)).parse(rest)? {
        depth = deeper(after, depth)?;
        let arithmetic = match sign {
            '+' => Arithmetic::Add,
            '-' => Arithmetic::Subtract,
            '*' => Arithmetic::Multiply,
            _ => Arithmetic::Divide,
        };
        let first = left.number()?;
        let (after, right) = part(after, depth)?;
        let number = Number::Computed(Box::new(first), arithmetic, Box::new(right.number()?));
        (rest, left) = Term::read(input, after, Meaning::Number(number))?;
    }
    Ok((rest, left))
}

/// `A & B`, `A | B` and `A attacks B`, from left to right.
fn joined_sets(input: &str, mut depth: usize) -> Parsed<'_, Term<'_>> {
    let single = |sign| preceded(multispace0, terminated(char(sign), not(char(sign))));
    let join = || {
        alt((value(Join::Both, single('&')), value(Join::Either, single('|')), value(Join::Attacks, word("attacks"))))
    };
    let (mut rest, mut left) = atom(input, depth)?;
    while let (after, Some(join)) = opt(join()).parse(rest)? {
        depth = deeper(after, depth)?;
        let first = left.squares()?;
        let (after, right) = atom(after, depth)?;
        let squares = Squares::Joined(Box::new(first), join, Box::new(right.squares()?));
        (rest, left) = Term::read(input, after, Meaning::Squares(squares))?;
    }
    Ok((rest, left))
}

fn atom(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let input = input.trim_start();
    let (after_name, called) = opt(name).parse(input)?;
    if after_name.trim_start().starts_with('(') {
        return bracketed(after_name.trim_start(), depth)
            .and_then(|(rest, inner)| Term::read(input, rest, call(called, inner)?));
    }
    if let (rest, Some(squares)) = set(input)? {
        return Term::read(input, rest, Meaning::Squares(squares));
    }
    // nom fails on a sign or a point that starts no number. That failure is ignored, so that the cases below can read
    // the text or give their own message.
    let constant: Parsed<'_, &str> = terminated(recognize_float, not(satisfy(is_name_character))).parse(input);
    match (constant.ok().and_then(|(rest, text)| Some((rest, text.parse::<f64>().ok()?))), called) {
        (Some((rest, number)), _) if number.is_finite() => {
            Term::read(input, rest, Meaning::Number(Number::Constant(number)))
        }
        (None, Some(called)) => Term::read(input, after_name, Meaning::Field(field(called)?)),
        (None, None) if input.starts_with('-') => {
            let (rest, inner) = atom(&input[1..], deeper(input, depth)?)?;
            let negative =
                Number::Computed(Box::new(Number::Constant(0.0)), Arithmetic::Subtract, Box::new(inner.number()?));
            Term::read(input, rest, Meaning::Number(negative))
        }
        _ => refuse(
            next_word(input),
            "expected a field here, such as WhiteElo or plies; or a number, or a set such as P@d4",
        ),
    }
}

fn field(name: &str) -> Checked<'_, Field> {
    match Field::named(name) {
        Field::Computed(Computed::MatchPly) => {
            refuse(name, "match_ply is where this very condition holds; `ply` would fit")
        }
        field => Ok(field),
    }
}

fn bracketed(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let (rest, inner) = sequence(&input[1..], deeper(input, depth)?)?;
    match rest.trim_start().strip_prefix(')') {
        Some(rest) => Ok((rest, inner)),
        None if rest.trim().is_empty() => refuse(&input[..1], "this is never closed"),
        None => unexpected(next_word(rest), "expected `and`, `or` or ) here"),
    }
}

/// What a function makes of the term in its brackets.
fn call<'a>(function: Option<&'a str>, inner: Term<'a>) -> Checked<'a, Meaning> {
    let Some(function) = function else { return Ok(inner.meaning) };
    Ok(match &function.to_ascii_lowercase()[..] {
        "abs" => Meaning::Number(Number::Abs(Box::new(inner.number()?))),
        "attacked" => Meaning::Squares(Squares::AttackedBy(Box::new(inner.squares()?))),
        "ever" => Meaning::Condition(Condition::Ever(Box::new(inner.condition()?))),
        "either" => match Condition::Either(Box::new(inner.condition()?)) {
            either if either.either_nesting() <= MAX_EITHER_NESTING => Meaning::Condition(either),
            _ => return refuse(function, format!("`either` may stand at most {MAX_EITHER_NESTING} deep")),
        },
        _ => return refuse(function, "this is no function; abs, attacked, ever and either are"),
    })
}
