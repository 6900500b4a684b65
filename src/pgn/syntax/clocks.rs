//! The clock times in comments.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, multispace0, one_of};
use nom::combinator::{all_consuming, opt};
use nom::multi::many_m_n;
use nom::sequence::{preceded, terminated};

use super::commands::{commands, decimal, keyed};
use crate::chess::notation::{Parsed, counter};
use crate::finding::Span;

/// The seconds left on the mover's clock, from `%clk`, `%clkc` or `tl=`.
pub(crate) fn clock(comment: &[u8]) -> Option<f64> {
    let commanded = commands(comment).find_map(|command| match command.name {
        b"clk" => all_consuming(alt((time, decimal))).parse(command.operands).ok(),
        b"clkc" => all_consuming(counter).map(|hundredths| f64::from(hundredths) / 100.0).parse(command.operands).ok(),
        _ => None,
    });
    let seconds = commanded.map(|(_, seconds)| seconds).or_else(|| Some(time_left(comment)?.0))?;
    Some((seconds * 1000.0).round() / 1000.0)
}

/// Formats a time left as a `%clk` command. A fraction of a second is written only if it is not zero.
pub(crate) fn clock_command(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    let fraction = format!(".{:03}", milliseconds % 1000);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("[%clk {}:{:02}:{:02}{fraction}]", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// The parts of a comment that give the time left.
pub(crate) fn time_left_spans(comment: &[u8]) -> impl Iterator<Item = Span> {
    let clocks = commands(comment).filter(|command| matches!(command.name, b"clk" | b"clkc"));
    clocks.map(|command| command.span).chain(time_left(comment).map(|(_, span)| span))
}

/// The parts of a comment that give the time left, and all other commands about time, such as `%emt`.
pub(crate) fn clock_spans(comment: &[u8]) -> impl Iterator<Item = Span> {
    let times = commands(comment).filter(|command| matches!(command.name, b"clk" | b"clkc" | b"emt" | b"egt" | b"mct"));
    times.map(|command| command.span).chain(time_left(comment).map(|(_, span)| span))
}

/// The seconds that the move took, from `%emt` or TCEC's `mt=`.
pub(super) fn time_spent(comment: &[u8]) -> Option<f64> {
    let command = commands(comment).find(|command| command.name == b"emt");
    let commanded = command.and_then(|command| all_consuming(alt((time, decimal))).parse(command.operands).ok());
    commanded.map(|(_, seconds)| seconds).or_else(|| Some(keyed_time(comment, b"mt=")?.0))
}

fn time_left(comment: &[u8]) -> Option<(f64, Span)> {
    keyed_time(comment, b"tl=")
}

/// The time after `key`, in seconds. cutechess and fastchess write `9.588s`. TCEC writes `01:27:46`, or milliseconds
/// such as `5390000`.
fn keyed_time(comment: &[u8], key: &[u8]) -> Option<(f64, Span)> {
    let milliseconds = counter.map(|milliseconds| f64::from(milliseconds) / 1000.0);
    keyed(comment, key, alt((time, terminated(decimal, tag("s")), milliseconds)))
}

/// Parses a time such as `1:30:22` or `0:04.5` into seconds. A line may wrap after a colon.
pub(super) fn time(input: &[u8]) -> Parsed<'_, f64> {
    let sixtieths = many_m_n(1, 2, preceded((tag(":"), multispace0), counter));
    let (rest, (first, others, fraction)) = (counter, sixtieths, opt(preceded(one_of(".,"), digit1))).parse(input)?;
    let whole = others.into_iter().fold(f64::from(first), |sum, part| sum * 60.0 + f64::from(part));
    let digits = fraction.unwrap_or_default().iter().rev();
    Ok((rest, whole + digits.fold(0.0, |sum, digit| (sum + f64::from(digit - b'0')) / 10.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_seconds_or_missing() {
        for (comment, expected) in [
            (" [%clk 1:02:03.4] ", Some(3723.4)),
            ("[%clk 0:00:04,5]", Some(4.5)),
            ("[%clk 1:\r\n30:22]", Some(5422.0)),
            ("[%clk\u{a0}1:29:58]", Some(5398.0)),
            ("[%clkc 18050]", Some(180.5)),
            ("+0.31/12 0.512s, tl=9.588s, n=123", Some(9.588)),
            ("d=30, tl=5390000, wv=0.31,", Some(5390.0)),
            ("mt=00:00:36, tl=01:27:46,", Some(5266.0)),
            ("[%emt 0:00:05]", None),
            ("[%clk 1:3\n0:22]", None),
            ("[%clk -0:00:01]", None),
            ("ttl=64", None),
            ("tl=9.5", None),
        ] {
            assert_eq!(clock(comment.as_bytes()), expected, "{comment}");
        }
    }
}
