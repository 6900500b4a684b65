//! EPD: a position, then operations such as `bm Nf3; id "first";`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while};
use nom::character::complete::multispace0;
use nom::combinator::{eof, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};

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
    /// Without their quotes.
    pub operands: Vec<Span>,
}

/// A line of FEN or EPD. `hmvc` and `fmvn` set the counters.
pub(crate) fn read_epd(text: &[u8]) -> Result<Epd, FenFault> {
    let mut epd = Epd { fen: read_leading_fen(text)?, operations: Vec::new() };
    let span_of = |part: &[u8]| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Span::new(start, start + part.len())
    };
    let mut rest = &text[epd.fen.end..];
    loop {
        rest = &rest[rest.iter().take_while(|&&byte| byte == b';' || byte.is_ascii_whitespace()).count()..];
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
    let opcode = verify(name, |name: &[u8]| name.first().is_some_and(u8::is_ascii_alphabetic));
    let quoted = delimited(tag("\""), take_till(|byte| byte == b'"'), tag("\""));
    let bare = take_till1(|byte: u8| byte == b';' || byte == b'"' || byte.is_ascii_whitespace());
    let operands = many0(preceded(multispace0, alt((quoted, bare))));
    terminated((opcode, operands), (multispace0, alt((tag(";"), eof)))).parse(input)
}
