//! EPD: a position, then operations such as `bm Nf3; id "first";`.

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_till, take_till1, take_while};
use nom::combinator::{recognize, verify};
use nom::multi::many0_count;
use nom::sequence::delimited;
use nom::{Offset, Parser};

use super::fen::read_leading_fen;
use super::{Fen, FenFault, Parsed, counter};
use crate::chess::rules::Rules;
use crate::finding::{Span, excerpt};

#[derive(Debug, Clone)]
pub(crate) struct Epd {
    pub fen: Fen,
    pub operations: Vec<Operation>,
    /// The pieces of text that are no operations, such as a time or the `[1.0]` of a tuner's result.
    pub rest: Vec<Span>,
}

#[derive(Debug, Clone)]
pub(crate) struct Operation {
    /// The opcode with all its operands, without the `;` after them.
    pub span: Span,
    pub opcode: Span,
    /// The operands, without any quotes around them.
    pub operands: Vec<Span>,
}

/// Reads a line of FEN or EPD. The opcodes `hmvc` and `fmvn` set the move counters.
pub(crate) fn read_epd(text: &[u8], rules: Rules) -> Result<Epd, FenFault> {
    let mut epd = Epd { fen: read_leading_fen(text, rules)?, operations: Vec::new(), rest: Vec::new() };
    let span_of = |part: &[u8]| Span::of_part(text, part);
    let mut left = &text[epd.fen.end..];
    loop {
        left = after_separators(left);
        if left.is_empty() {
            return Ok(epd);
        }
        let Ok((after_opcode, opcode)) = opcode(left) else {
            let (piece, after) = left.split_at(memchr::memchr(b';', left).unwrap_or(left.len()));
            epd.rest.push(span_of(piece.trim_ascii_end()));
            left = after;
            continue;
        };
        let mut operation = Operation { span: span_of(opcode), opcode: span_of(opcode), operands: Vec::new() };
        let Ok((after, ())) = operands(after_opcode, opcode, |operand| operation.operands.push(span_of(operand)))
        else {
            let message = format!("a quote in `{}` is never closed", excerpt(left));
            return Err(FenFault { span: span_of(left), message });
        };
        operation.span.end = text.offset(after);
        match (opcode, operation.operands.first().map(|operand| counter(operand.of(text)))) {
            (b"hmvc", Some(Ok((_, count)))) => epd.fen.setup.halfmoves = count,
            (b"fmvn", Some(Ok((_, count)))) => epd.fen.setup.fullmoves = count,
            _ => {}
        }
        epd.operations.push(operation);
        left = after;
    }
}

/// Skips spaces, semicolons, and the spare `-` that some suites have after the position.
fn after_separators(mut input: &[u8]) -> &[u8] {
    loop {
        input = match input {
            [b'-', after @ ..] if ends_word(after) => after,
            [first, after @ ..] if *first == b';' || first.is_ascii_whitespace() => after,
            _ => return input,
        };
    }
}

fn ends_word(after: &[u8]) -> bool {
    after.first().is_none_or(|&next| next == b';' || next.is_ascii_whitespace())
}

fn opcode(input: &[u8]) -> Parsed<'_, &[u8]> {
    let name = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_opcode = |name: &[u8]| {
        let after = &input[name.len()..];
        name.first().is_some_and(u8::is_ascii_alphabetic) && (ends_word(after) || after[0] == b'"')
    };
    verify(name, is_opcode).parse(input)
}

/// Calls `take` with each operand, and stops right after the last.
fn operands<'t>(mut input: &'t [u8], opcode: &[u8], mut take: impl FnMut(&'t [u8])) -> Parsed<'t, ()> {
    let has_moves = names_moves(opcode);
    let mut may_be_over = !is_text(opcode);
    let mut has_operand = false;
    loop {
        let next = input.trim_ascii_start();
        if next.is_empty() || next[0] == b';' || may_be_over && has_operand && starts_operation(next) {
            return Ok((input, ()));
        }
        may_be_over |= next[0] == b'"';
        let (after, operand) = alt((quoted, bare)).parse(next)?;
        input = after;
        // Commas may part moves. A check mark or a `!` that is written apart from its move is dropped.
        let is_sign = |word: &&[u8]| has_moves && word.iter().all(|byte| b"+#!?".contains(byte));
        for word in operand.split(|byte| has_moves && b", ".contains(byte)).filter(|word| !is_sign(word)) {
            has_operand = true;
            take(word);
        }
    }
}

/// A string in quotes. The standard has no escapes, but python-chess writes `\"`. A backslash is taken as an escape
/// only if the string then ends where an operand can.
fn quoted(input: &[u8]) -> Parsed<'_, &[u8]> {
    let piece = alt((take_till1(|byte| byte == b'"' || byte == b'\\'), recognize((tag("\\"), take(1_usize)))));
    let with_escapes: Parsed<'_, &[u8]> = delimited(tag("\""), recognize(many0_count(piece)), tag("\"")).parse(input);
    match with_escapes {
        Ok((after, string)) if ends_word(after) => Ok((after, string)),
        _ => delimited(tag("\""), take_till(|byte| byte == b'"'), tag("\"")).parse(input),
    }
}

fn bare(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_till1(|byte: u8| byte == b';' || byte == b'"' || byte.is_ascii_whitespace()).parse(input)
}

pub(crate) fn names_moves(opcode: &[u8]) -> bool {
    matches!(opcode, b"bm" | b"am" | b"sm" | b"pm" | b"pv")
}

fn counts(opcode: &[u8]) -> bool {
    matches!(opcode, b"dm" | b"ce" | b"acd" | b"acn" | b"acs" | b"hmvc" | b"fmvn") || is_perft_depth(opcode)
}

/// Whether the opcode is a perft depth, such as the `D1` of `;D1 20`.
pub(crate) fn is_perft_depth(opcode: &[u8]) -> bool {
    matches!(opcode, [b'D', b'0'..=b'9'] | [b'D', b'0'..=b'9', b'0'..=b'9'])
}

/// Whether the opcode's operands are free text, rather than moves or numbers that describe the position.
pub(crate) fn is_text(opcode: &[u8]) -> bool {
    !names_moves(opcode) && !counts(opcode)
}

/// Whether a well-known opcode comes next, which ends an operation that lacks its `;`. A word such as `c4` may be a
/// move, so it counts as a comment's opcode only if a quote follows.
fn starts_operation(input: &[u8]) -> bool {
    bare(input).is_ok_and(|(rest, word)| match word {
        [b'c', b'0'..=b'9'] => rest.trim_ascii_start().starts_with(b"\""),
        _ => !is_text(word) || matches!(word, b"id" | b"eco"),
    })
}

/// Writes an operation without its `;`. Moves and numbers stand bare, and any other value is put in quotes.
pub(crate) fn write_operation(out: &mut Vec<u8>, opcode: &[u8], value: &[u8]) {
    let digits = value.strip_prefix(b"-").unwrap_or(value);
    let is_number = digits.split(|&byte| byte == b'.').count() <= 2
        && digits.split(|&byte| byte == b'.').all(|part| !part.is_empty() && part.iter().all(u8::is_ascii_digit));
    let is_string = matches!(opcode, b"id" | [b'c' | b'v', b'0'..=b'9']);
    let is_moves = names_moves(opcode) && !value.iter().any(|byte| b";\"".contains(byte) || byte.is_ascii_control());
    out.extend_from_slice(opcode);
    out.push(b' ');
    if is_moves || is_number && !is_string {
        return out.extend_from_slice(value);
    }
    out.push(b'"');
    for &byte in value {
        out.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
        out.push(if byte.is_ascii_control() { b' ' } else { byte });
    }
    out.push(b'"');
}
