//! The grammar of the words and signs in movetext.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::u8 as small_number;
use nom::combinator::{opt, value};
use nom::multi::fold_many0;
use nom::sequence::preceded;

use super::cursor::padding;
use super::delimiters::{BRACKETS, SIGNS_AFTER_A_WORD};
use super::prose::remark_len;
use super::result::{game_result, lone_half};
use super::{GameResult, is_space};
use crate::chess::notation::{
    Language, Mark, NO_MATCH, Parsed, Written, counter, dash, move_action, move_mark, spelling,
};
use crate::finding::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Move(Written),
    Number {
        value: u32,
        dots: usize,
    },
    /// Dots that stand apart from any number.
    Dots(usize),
    /// A check mark that stands apart from its move.
    Mark(Mark),
    /// A numeric annotation glyph such as `$14`, or a symbol that stands for one, such as `!?` or `+=`.
    Nag(u8),
    /// A comment in braces, or from `;` to the end of the line. The span covers only the comment's text.
    Comment(Span),
    /// Text that is kept as a comment although it is not written as one: a draw offer, or a result inside a variation.
    Remark,
    /// Text that has no meaning, such as a comma, `e.p.` or an unusual space.
    Filler,
    /// An escape line, which starts with `%`.
    Escape,
    Open,
    Close,
    Result(GameResult),
    /// Text that cannot be a move: stray punctuation, a remark in brackets, or text after the result.
    Stray,
    Unreadable,
    End,
}

/// Reads the token at the start of `input`. The lexer itself reads the tokens that depend on its state.
pub(super) fn word<'a>(input: &'a [u8], language: &Language) -> (&'a [u8], TokenKind) {
    let played = |input| played(input, language);
    let found = match input[0] {
        b'$' => preceded(tag("$"), ended(small_number)).map(TokenKind::Nag).parse(input),
        b'0'..=b'9' => {
            alt((result, played, lone_half.map(TokenKind::Result), |input| number(input, language))).parse(input)
        }
        b'a'..=b'z' | b'A'..=b'Z' => {
            alt((played, en_passant, scid_letter, ended(move_mark).map(TokenKind::Mark))).parse(input)
        }
        b'[' => bracketed_remark(input),
        _ => alt((result, suffix, symbol, played, lone_half.map(TokenKind::Result), sign)).parse(input),
    };
    found.unwrap_or_else(|_| unknown(input))
}

/// Parses any result but `0-0`. The lexer decides whether `0-0` is a result or castling.
fn result(input: &[u8]) -> Parsed<'_, TokenKind> {
    game_result.map_opt(|found| (found != GameResult::BothLose).then_some(TokenKind::Result(found))).parse(input)
}

fn number<'a>(input: &'a [u8], language: &Language) -> Parsed<'a, TokenKind> {
    let (rest, (value, dots)) = (counter, dots).parse(input)?;
    if dots > 0 || ends_word(rest) || played(rest, language).is_ok() {
        Ok((rest, TokenKind::Number { value, dots }))
    } else {
        Err(NO_MATCH)
    }
}

fn dots(input: &[u8]) -> Parsed<'_, usize> {
    fold_many0(|input| spelling(input, &[(".", 1), ("…", 3)]), || 0, |sum, count| sum + count).parse(input)
}

fn played<'a>(input: &'a [u8], language: &Language) -> Parsed<'a, TokenKind> {
    let (rest, action) = move_action(input, language)?;
    // In `Qh5+-` the plus is part of the evaluation symbol `+-`. In `Qh5++-` the first plus is a check.
    let single_check = |input| value(Mark::Check, (tag("+"), nom::combinator::peek(symbol))).parse(input);
    let (rest, mark) = match rest.first() {
        None | Some(b' ' | b'\n') => (rest, None),
        Some(b'#') => (&rest[1..], Some(Mark::Mate)),
        _ if symbol(rest).is_ok() => (rest, None),
        _ => opt(alt((single_check, move_mark))).parse(rest)?,
    };
    let is_whole = ends_word(rest) || alt((symbol, result, en_passant, scid_letter)).parse(rest).is_ok();
    if is_whole {
        Ok((rest, TokenKind::Move(Written { action, mark: mark.unwrap_or(Mark::None) })))
    } else {
        Err(NO_MATCH)
    }
}

fn en_passant(input: &[u8]) -> Parsed<'_, TokenKind> {
    let (rest, kind) = spelling(input, &["e.p.", "e.p", "ep", "E.P."].map(|text| (text, TokenKind::Filler)))?;
    if ends_word(rest) || move_mark(rest).is_ok() { Ok((rest, kind)) } else { Err(NO_MATCH) }
}

/// Scid's signs for a diagram and a novelty.
fn scid_letter(input: &[u8]) -> Parsed<'_, TokenKind> {
    ended(|input| spelling(input, &[("D", 201), ("N", 146)])).map(TokenKind::Nag).parse(input)
}

/// Parses a run of `!` and `?` of any length as a NAG. `???` means the same as `??`.
fn suffix(input: &[u8]) -> Parsed<'_, TokenKind> {
    let typed =
        take_while1(|byte| matches!(byte, b'!' | b'?')).map(|signs: &[u8]| match (signs[0], signs[1..].last()) {
            (b'!', None) => 1,
            (_, None) => 2,
            (b'!', Some(b'!')) => 3,
            (b'?', Some(b'?')) => 4,
            (b'!', Some(_)) => 5,
            (_, Some(_)) => 6,
        });
    alt((typed, |input| spelling(input, &[("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6)]))).map(TokenKind::Nag).parse(input)
}

/// Parses a symbol that evaluates the position, such as `+=`, as its NAG.
fn symbol(input: &[u8]) -> Parsed<'_, TokenKind> {
    /// If one symbol is a prefix of another, the longer comes first.
    const SIGNS: [(&str, u8); 22] = [
        ("+/=", 14),
        ("+=", 14),
        ("=/+", 15),
        ("=+", 15),
        ("=/∞", 44),
        ("=∞", 44),
        ("=", 10),
        ("~", 13),
        ("∞", 13),
        ("⩲", 14),
        ("⩱", 15),
        ("±", 16),
        ("∓", 17),
        ("□", 7),
        ("⨀", 22),
        ("⟳", 32),
        ("↑", 36),
        ("→", 40),
        ("⇆", 132),
        ("⊕", 138),
        ("∆", 140),
        ("⌓", 142),
    ];
    let dashed = alt((
        value(16, (tag("+/"), dash)),
        value(17, (dash, tag("/+"))),
        value(20, (tag("+"), dash, dash)),
        value(21, (dash, dash, tag("+"))),
        value(18, (tag("+"), dash)),
        value(19, (dash, tag("+"))),
    ));
    ended(alt((dashed, |input| spelling(input, &SIGNS)))).map(TokenKind::Nag).parse(input)
}

fn sign(input: &[u8]) -> Parsed<'_, TokenKind> {
    match (padding(input), dots(input)?) {
        (len @ 1.., _) => Ok((&input[len..], TokenKind::Filler)),
        (_, (rest, count @ 1..)) => Ok((rest, TokenKind::Dots(count))),
        _ => alt((value(TokenKind::Filler, tag(",")), ended(move_mark).map(TokenKind::Mark))).parse(input),
    }
}

/// Parses text in parentheses that is not a variation: a draw offer, `(e.p.)` or a remark.
pub(super) fn parenthesised(input: &[u8]) -> Parsed<'_, TokenKind> {
    match input.get(1) {
        Some(b'=') => value(TokenKind::Remark, tag("(=)")).parse(input),
        Some(b'e') => value(TokenKind::Filler, (tag("("), en_passant, tag(")"))).parse(input),
        _ => Err(NO_MATCH),
    }
    .or_else(|_| bracketed_remark(input))
}

fn bracketed_remark(input: &[u8]) -> Parsed<'_, TokenKind> {
    remark_len(input).map(|len| (&input[len..], TokenKind::Stray)).ok_or(NO_MATCH)
}

/// Reads a whole word that is not a valid token. The word is unreadable if it could be a mangled move, which takes a
/// letter or a digit. Otherwise it is stray text.
#[cold]
fn unknown(input: &[u8]) -> (&[u8], TokenKind) {
    let stops = |at: &usize| is_space(input[*at]) || BRACKETS.contains(&input[*at]) || padding(&input[*at..]) > 0;
    let (word, rest) = input.split_at((1..input.len()).find(stops).unwrap_or(input.len()));
    let could_be_move = match word[0] {
        b'$' => word.iter().any(u8::is_ascii_alphabetic),
        b'[' => word.iter().any(u8::is_ascii_digit),
        _ => word.iter().any(u8::is_ascii_alphanumeric),
    };
    (rest, if could_be_move { TokenKind::Unreadable } else { TokenKind::Stray })
}

fn ends_word(rest: &[u8]) -> bool {
    rest.first().is_none_or(|byte| {
        is_space(*byte)
            || BRACKETS.contains(byte)
            || SIGNS_AFTER_A_WORD.contains(byte)
            || padding(rest) > 0
            || !byte.is_ascii() && suffix(rest).is_ok()
    })
}

/// Wraps `parser` so that it succeeds only if it stops at the end of a word.
fn ended<'a, T>(mut parser: impl Parser<&'a [u8], Output = T, Error = ()>) -> impl FnMut(&'a [u8]) -> Parsed<'a, T> {
    move |input| {
        parser.parse(input).and_then(|(rest, found)| if ends_word(rest) { Ok((rest, found)) } else { Err(NO_MATCH) })
    }
}
