//! What programs put inside comments: commands, clocks and evaluations.

use memchr::{memchr, memmem};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};

use crate::finding::Span;
use crate::notation::{Parsed, counter};
use crate::rules::Color;

/// `[%name operands]`
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Command<'a> {
    pub name: &'a [u8],
    pub operands: &'a [u8],
    /// Within the comment.
    pub span: Span,
}

pub(crate) fn commands(comment: &[u8]) -> impl Iterator<Item = Command<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start =
            from + memchr::memchr_iter(b'[', &comment[from..]).find(|at| comment.get(from + at + 1) == Some(&b'%'))?;
        from = start + memchr(b']', &comment[start..])? + 1;
        let inside = &comment[start + 2..from - 1];
        let (name, operands) = inside.split_at(inside.iter().position(u8::is_ascii_whitespace).unwrap_or(inside.len()));
        Some(Command { name, operands: operands.trim_ascii(), span: Span::new(start, from) })
    })
}

fn operands<'a>(comment: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    commands(comment).find(|command| command.name == name).map(|command| command.operands)
}

/// What the comments on one move say in numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Measures {
    /// The mover's seconds left.
    pub clock: Option<f64>,
    pub evaluation: Option<Evaluation>,
}

#[cfg(feature = "cli")]
impl Measures {
    /// With what it lacks taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self { clock: self.clock.or(other.clock), evaluation: self.evaluation.or(other.evaluation) }
    }

    pub fn centipawns(self) -> Option<i32> {
        if let Some(Evaluation::Centipawns(score)) = self.evaluation { Some(score) } else { None }
    }

    pub fn mate(self) -> Option<i32> {
        if let Some(Evaluation::Mate(moves)) = self.evaluation { Some(moves) } else { None }
    }
}

/// The measures of a game with `count` moves or other places. Each comment comes with its place, and
/// the side that has just moved there.
pub(crate) fn read_measures<'a>(
    count: usize,
    comments: impl Iterator<Item = (usize, Color, &'a [u8])>,
) -> Vec<Measures> {
    let mut all = vec![Measures::default(); count];
    for (place, mover, comment) in comments {
        let measures = &mut all[place];
        measures.clock = measures.clock.or_else(|| clock(comment));
        measures.evaluation = measures.evaluation.or_else(|| evaluation(comment, mover));
    }
    all
}

/// The seconds left, from `%clk`.
fn clock(comment: &[u8]) -> Option<f64> {
    let (_, parts) = separated_list1(tag(":"), decimal).parse(operands(comment, b"clk")?).ok()?;
    let seconds = parts.iter().fold(0.0, |sum, part| sum * 60.0 + part);
    Some((seconds * 1000.0).round() / 1000.0).filter(|seconds| seconds.is_finite())
}

/// An engine's verdict on a position, from White's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evaluation {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in so many moves: by White if it is positive, and by Black if negative.
    Mate(i32),
}

impl Evaluation {
    fn negated_if(self, is_negative: bool) -> Self {
        match self {
            Self::Centipawns(score) if is_negative => Self::Centipawns(-score),
            Self::Mate(moves) if is_negative => Self::Mate(-moves),
            _ => self,
        }
    }
}

/// The evaluation in the comment on a move by `mover`: `%eval`, TCEC's `wv=` or cutechess's `+0.98/18`.
fn evaluation(comment: &[u8], mover: Color) -> Option<Evaluation> {
    if let Some(operands) = operands(comment, b"eval") {
        let mate = preceded(tag("#"), signed(counter.map(|moves| Evaluation::Mate(moves as i32))));
        return alt((mate, signed(pawns))).parse(operands).ok().map(|(_, found)| found);
    }
    // Both count a mate in plies from before the move, which is one of them.
    let mate = || preceded(tag("M"), counter).map(|plies| Evaluation::Mate(plies as i32 / 2));
    if let Some(at) = memmem::find(comment, b"wv=") {
        return signed(alt((mate(), pawns))).parse(&comment[at + 3..]).ok().map(|(_, found)| found);
    }
    let score = comment.trim_ascii_start();
    let (_, found) = terminated(signed(alt((mate(), pawns))), (tag("/"), digit1)).parse(score).ok()?;
    // A result or a fraction, such as 1/2, has neither a point nor an M.
    score
        .iter()
        .take_while(|&&byte| byte != b'/')
        .any(|byte| b".M".contains(byte))
        .then(|| found.negated_if(mover == Color::Black))
}

/// The part of a comment that holds its [`evaluation`].
#[cfg(feature = "cli")]
pub(crate) fn evaluation_span(comment: &[u8]) -> Option<Span> {
    evaluation(comment, Color::White)?;
    let command = commands(comment).find(|command| command.name == b"eval");
    command.map(|command| command.span).or_else(|| {
        let start = memmem::find(comment, b"wv=").unwrap_or(comment.len() - comment.trim_ascii_start().len());
        let len = comment[start..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        Some(Span::new(start, start + len))
    })
}

fn signed<'a>(
    size: impl Parser<&'a [u8], Output = Evaluation, Error = ()>,
) -> impl Parser<&'a [u8], Output = Evaluation, Error = ()> {
    (opt(one_of("+-")), size).map(|(sign, size)| size.negated_if(sign == Some('-')))
}

fn pawns(input: &[u8]) -> Parsed<'_, Evaluation> {
    decimal.map(|pawns| Evaluation::Centipawns((pawns * 100.0).round() as i32)).parse(input)
}

fn decimal(input: &[u8]) -> Parsed<'_, f64> {
    recognize((digit1, opt((tag("."), digit1))))
        .map_opt(|digits| str::from_utf8(digits).ok()?.parse().ok())
        .parse(input)
}

#[cfg(test)]
mod tests {
    use super::Evaluation::{Centipawns, Mate};
    use super::*;

    #[test]
    fn evaluations_are_from_whites_side() {
        for (comment, mover, expected) in [
            ("[%clk 0:01:00] [%eval -1.25,20]", Color::Black, Some(Centipawns(-125))),
            ("[%eval #-4]", Color::White, Some(Mate(-4))),
            ("+0.98/18 0.17s", Color::Black, Some(Centipawns(-98))),
            ("+M5/30 0.1s", Color::White, Some(Mate(2))),
            ("-M4/30 0.1s", Color::Black, Some(Mate(2))),
            ("d=30, wv=-0.31, R50=47", Color::Black, Some(Centipawns(-31))),
            ("d=30, wv=M4, R50=47", Color::Black, Some(Mate(2))),
            ("1/2-1/2", Color::White, None),
            ("book", Color::White, None),
        ] {
            assert_eq!(evaluation(comment.as_bytes(), mover), expected, "{comment}");
        }
    }

    #[test]
    fn clocks_are_seconds() {
        assert_eq!(clock(b" [%clk 1:02:03.4] "), Some(3723.4));
        assert_eq!(clock(b"[%emt 0:00:05]"), None);
    }
}
