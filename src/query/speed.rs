//! Lichess's classes of time control.

use std::borrow::Cow;

use memchr::memmem;
use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, u32 as whole};
use nom::combinator::opt;
use nom::sequence::{preceded, terminated};

use crate::notation::Parsed;

pub(crate) const SPEEDS: [&str; 6] = ["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"];
const CORRESPONDENCE: usize = 5;
const DAY: f64 = 86_400.0;

type Tag<'a> = Option<Cow<'a, [u8]>>;

/// The class of a TimeControl tag, as an index into [`SPEEDS`]. Only its first period counts.
pub(super) fn classify<'a>(control: &[u8], site: impl Fn() -> Tag<'a>, event: impl Fn() -> Tag<'a>) -> Option<usize> {
    if control == b"-" {
        // Elsewhere than on Lichess it means that there was no clock.
        let holds =
            |tag: Tag<'_>, word: &[u8]| tag.is_some_and(|tag| memmem::find(&tag.to_ascii_lowercase(), word).is_some());
        return (holds(site(), b"lichess") || holds(event(), b"correspondence")).then_some(CORRESPONDENCE);
    }
    let mut period = (opt(terminated(whole, tag("/"))), seconds, opt(preceded(tag("+"), seconds)));
    let (rest, (_moves, base, increment)) = period.parse(control).ok()?;
    let expected = base + 40.0 * increment.unwrap_or(0.0);
    let class = if base >= DAY {
        CORRESPONDENCE
    } else {
        [30.0, 180.0, 480.0, 1500.0].iter().take_while(|&&limit| expected >= limit).count()
    };
    matches!(rest, [] | [b':', ..]).then_some(class)
}

fn seconds(input: &[u8]) -> Parsed<'_, f64> {
    let fraction =
        digit1.map(|digits: &[u8]| digits.iter().rev().fold(0.0, |sum, digit| (sum + f64::from(digit - b'0')) / 10.0));
    (whole, opt(preceded(tag("."), fraction)))
        .map(|(whole, fraction)| f64::from(whole) + fraction.unwrap_or(0.0))
        .parse(input)
}
