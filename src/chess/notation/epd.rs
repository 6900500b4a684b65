//! EPD: a position, then operations such as `bm Nf3; id "first";`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while};
use nom::combinator::verify;
use nom::sequence::delimited;

use super::fen::read_leading_fen;
use super::{Fen, FenFault, Parsed, counter};
use crate::finding::{Span, excerpt};

#[derive(Debug, Clone)]
pub(crate) struct Epd {
    pub fen: Fen,
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone)]
pub(crate) struct Operation {
    pub opcode: Span,
    /// The operands, without any quotes around them.
    pub operands: Vec<Span>,
}

/// Reads a line of FEN or EPD. The opcodes `hmvc` and `fmvn` set the move counters.
pub(crate) fn read_epd(text: &[u8]) -> Result<Epd, FenFault> {
    let mut epd = Epd { fen: read_leading_fen(text)?, operations: Vec::new() };
    let span_of = |part: &[u8]| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Span::new(start, start + part.len())
    };
    let mut rest = &text[epd.fen.end..];
    loop {
        rest = &rest[rest.iter().take_while(|&&byte| b";-".contains(&byte) || byte.is_ascii_whitespace()).count()..];
        if rest.is_empty() {
            return Ok(epd);
        }
        let Ok((after, (opcode, operands))) = operation(rest) else {
            return Err(FenFault {
                span: span_of(rest),
                message: format!("`{}` is no EPD operation, such as `bm Nf3;`", excerpt(rest)),
            });
        };
        match (opcode, operands.first().map(|operand| counter(operand))) {
            (b"hmvc", Some(Ok((_, count)))) => epd.fen.setup.halfmoves = count,
            (b"fmvn", Some(Ok((_, count)))) => epd.fen.setup.fullmoves = count,
            _ => {}
        }
        epd.operations
            .push(Operation { opcode: span_of(opcode), operands: operands.into_iter().map(span_of).collect() });
        rest = after;
    }
}

fn operation(input: &[u8]) -> Parsed<'_, (&[u8], Vec<&[u8]>)> {
    let name = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    let mut opcode = verify(name, |name: &[u8]| name.first().is_some_and(u8::is_ascii_alphabetic));
    let (mut rest, opcode) = opcode.parse(input)?;
    let mut operands = Vec::new();
    let mut may_be_over = !is_text(opcode);
    loop {
        rest = rest.trim_ascii_start();
        if rest.is_empty() || rest[0] == b';' || may_be_over && !operands.is_empty() && starts_operation(rest) {
            return Ok((rest, (opcode, operands)));
        }
        may_be_over |= rest[0] == b'"';
        let (after, operand) = alt((quoted, bare)).parse(rest)?;
        // A check mark or a `!` that is written apart from its move is dropped.
        if !names_moves(opcode) || !operand.iter().all(|byte| b"+#!?,".contains(byte)) {
            operands.push(operand);
        }
        rest = after;
    }
}

fn quoted(input: &[u8]) -> Parsed<'_, &[u8]> {
    delimited(tag("\""), take_till(|byte| byte == b'"'), tag("\"")).parse(input)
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

/// Whether the opcode's operands are free text, rather than moves or numbers.
fn is_text(opcode: &[u8]) -> bool {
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
