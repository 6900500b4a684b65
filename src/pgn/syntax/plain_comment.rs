//! A shortcut for the commonest comments: an evaluation and a clock as Lichess and chess.com write them.

use super::scores::{ScoreForm, ScoreValue, WrittenScore, centipawns};
use crate::finding::Span;

/// A comment that holds at most an `%eval` and a `%clk`. The values are those that the full grammars would find.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct PlainComment {
    pub score: Option<WrittenScore>,
    pub clock: Option<f64>,
}

impl PlainComment {
    #[inline(always)]
    pub fn read(comment: &[u8]) -> Option<Self> {
        let mut rest = without_space(comment);
        let mut plain = Self { score: None, clock: None };
        if let Some(operand) = rest.strip_prefix(b"[%eval ") {
            let (value, after) = score_value(operand)?;
            let span = Span::new(comment.len() - rest.len(), comment.len() - after.len());
            plain.score = Some(WrittenScore {
                is_command: true,
                value,
                form: ScoreForm::FromWhitesSide,
                depth: None,
                seconds: None,
                span,
            });
            rest = without_space(after);
        }
        if let Some(operand) = rest.strip_prefix(b"[%clk ") {
            let (seconds, after) = time(operand)?;
            plain.clock = Some(seconds);
            rest = without_space(after);
        }
        rest.is_empty().then_some(plain)
    }
}

#[inline]
fn without_space(text: &[u8]) -> &[u8] {
    if let [b' ' | b'\n', rest @ ..] = text { rest } else { text }
}

#[inline]
fn number<const N: usize>(digits: [u8; N]) -> Option<i32> {
    digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| 10 * sum + i32::from(digit - b'0')))
}

/// Parses an operand such as `-0.31]` or `#4]`, and returns it with the text that follows.
#[inline]
fn score_value(text: &[u8]) -> Option<(Option<ScoreValue>, &[u8])> {
    let (is_mate, text) = text.strip_prefix(b"#").map_or((false, text), |rest| (true, rest));
    let (sign, text) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
    let (whole, text) = match *text {
        [units, b'.' | b']', ..] => (number([units])?, &text[1..]),
        [tens, units, ..] => (number([tens, units])?, &text[2..]),
        _ => return None,
    };
    let in_pawns = |hundredths: i32| centipawns(sign * (100 * whole + hundredths));
    match (is_mate, text) {
        (true, [b']', rest @ ..]) => Some((Some(ScoreValue::Mate(sign * whole)), rest)),
        (false, [b'.', tenths, b']', rest @ ..]) => Some((in_pawns(number([*tenths, b'0'])?), rest)),
        (false, [b'.', tenths, hundredths, b']', rest @ ..]) => Some((in_pawns(number([*tenths, *hundredths])?), rest)),
        _ => None,
    }
}

/// Parses an operand such as `0:02:59]` or `0:02:59.4]`, and returns its seconds with the text that follows.
#[inline]
fn time(text: &[u8]) -> Option<(f64, &[u8])> {
    let (&[hours, b':', ten_minutes, minutes, b':', ten_seconds, seconds], rest) = text.split_first_chunk()? else {
        return None;
    };
    let whole = 3600 * number([hours])? + 60 * number([ten_minutes, minutes])? + number([ten_seconds, seconds])?;
    match rest {
        [b']', rest @ ..] => Some((whole.into(), rest)),
        [b'.', tenths, b']', rest @ ..] => Some((f64::from(10 * whole + number([*tenths])?) / 10.0, rest)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::pgn::syntax::clocks::{clock, time_spent};
    use crate::pgn::syntax::scores::{profile, score};

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn it_declines_or_agrees_with_the_grammars(
            comment in r" ?(\[%eval #?-?[0-9]{1,3}(\.[0-9]{1,3})?\])? ?(\[%clk [0-9]{1,2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,2})?\])? ?x?"
        ) {
            let comment = comment.as_bytes();
            if let Some(plain) = PlainComment::read(comment) {
                prop_assert_eq!(plain, PlainComment { score: score(comment), clock: clock(comment) });
                prop_assert!(time_spent(comment).is_none() && profile(comment).is_none());
            }
        }
    }

    #[test]
    fn it_takes_what_lichess_writes() {
        assert_eq!(PlainComment::read(b" [%eval -0.31] [%clk 0:02:59] ").unwrap().clock, Some(179.0));
    }
}
