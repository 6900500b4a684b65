//! The TimeControl tag, and Lichess's classes of speed.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{alpha1, space0};
use nom::combinator::{all_consuming, eof, opt, recognize, rest, value, verify};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, terminated};

use super::commands::decimal;
use crate::chess::notation::{NO_MATCH, Parsed, counter};

pub(crate) const SPEEDS: [&str; 6] = ["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"];
pub(super) const CORRESPONDENCE: usize = 5;

const MINUTE: f64 = 60.0;
const DAY: f64 = 86_400.0;
/// The number of moves that Lichess assumes when it estimates how long a game takes.
pub(crate) const USUAL_MOVES: f64 = 40.0;
/// A base time below this, written without a unit, may be in minutes rather than seconds.
const LEAST_SECONDS_OVER_THE_BOARD: f64 = 180.0;

/// No real event has more periods than this. The limit matters because a move's period is found by a linear search.
const MAX_LATER_PERIODS: usize = 8;

/// A parsed TimeControl tag. All times are in seconds.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TimeControl {
    pub first: Period,
    /// The periods after the first, or `None` if there are some that cannot be read.
    later: Option<Vec<Period>>,
    pace: Pace,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Period {
    /// How many moves the period lasts, or `None` if it lasts to the end of the game. If the last period has a number
    /// of moves, it repeats.
    moves: Option<u32>,
    pub base: f64,
    pub increment: f64,
}

/// What the base time has to cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pace {
    ManyMoves,
    /// The time that one player uses goes to the other.
    Sandglass,
    EachMove,
    /// Correspondence chess: the base time is for each move, and was given in days or fractions of a day.
    Post,
}

/// What a time control has given a player by a certain move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Allowance {
    /// The increment of this move.
    pub increment: f64,
    /// All the time for the moves up to this one and including it.
    pub total: f64,
    /// The number of the first move of this move's period, and that period's base time.
    pub period_start: (u32, f64),
}

impl TimeControl {
    fn of_one_period(base: f64, increment: f64, pace: Pace) -> Self {
        Self { first: Period { moves: None, base, increment }, later: Some(Vec::new()), pace }
    }

    /// Parses a TimeControl tag. `is_in_minutes` decides the unit of a short first period, and is called only when the
    /// unit is in doubt.
    pub fn read(text: &[u8], is_in_minutes: impl FnOnce(Period) -> bool) -> Option<Self> {
        let control = match all_consuming(standard).parse(text) {
            Ok((_, control)) => control.in_seconds(is_in_minutes),
            Err(_) => all_consuming(alt((for_each_move, in_words))).parse(text).ok()?.1,
        };
        // chess.com writes `1/0` for a game without clocks.
        (control.first.base + control.first.increment > 0.0).then_some(control)
    }

    fn in_seconds(mut self, is_in_minutes: impl FnOnce(Period) -> bool) -> Self {
        let is_short = |period: &Period| period.base < LEAST_SECONDS_OVER_THE_BOARD;
        let may_be_minutes = matches!(self.pace, Pace::ManyMoves | Pace::Sandglass)
            && self.first.increment.fract() == 0.0
            && is_short(&self.first);
        if may_be_minutes && is_in_minutes(self.first) {
            let periods = [&mut self.first].into_iter().chain(self.later.iter_mut().flatten());
            periods.filter(|period| is_short(period)).for_each(|period| period.base *= MINUTE);
        }
        self
    }

    /// The class of speed, as an index into [`SPEEDS`].
    pub fn speed(&self) -> usize {
        let Period { base, increment, .. } = self.first;
        let expected = match self.pace {
            _ if base >= DAY => return CORRESPONDENCE,
            Pace::Post => return CORRESPONDENCE,
            Pace::EachMove => USUAL_MOVES * (base + increment),
            Pace::ManyMoves | Pace::Sandglass => base + USUAL_MOVES * increment,
        };
        [30.0, 180.0, 480.0, 1500.0].iter().take_while(|&&limit| expected >= limit).count()
    }

    /// The time that a player has been given up to this move. Returns `None` if the move lies in a period that cannot
    /// be read, or if the clock does not simply run down, as with a sandglass or a fixed time for each move.
    pub fn allowance(&self, move_number: u32) -> Option<Allowance> {
        if self.pace != Pace::ManyMoves {
            return None;
        }
        let mut period = self.first;
        let mut later = self.later.iter().flatten().copied();
        let mut first_move = 1;
        let mut total = 0.0;
        while let Some(moves) = period.moves.filter(|&moves| move_number.saturating_sub(first_move) >= moves) {
            let next = later.next();
            // The last period repeats, so all its repeats are skipped in one step.
            let repeats =
                if next.is_some() { 1 } else { self.later.as_ref().and(Some((move_number - first_move) / moves))? };
            total += f64::from(repeats) * (period.base + f64::from(moves) * period.increment);
            first_move += repeats * moves;
            period = next.unwrap_or(period);
        }
        total += period.base + f64::from(move_number.saturating_sub(first_move) + 1) * period.increment;
        Some(Allowance { increment: period.increment, total, period_start: (first_move, period.base) })
    }
}

/// Parses one period, such as `300+2` or `40/7200`.
fn period(input: &[u8]) -> Parsed<'_, Period> {
    let moves = opt(terminated(verify(counter, |&moves| moves > 0), tag("/")));
    let increment = opt(preceded((space0, tag("+"), space0), decimal));
    (moves, decimal, increment)
        .map(|(moves, base, increment)| Period { moves, base, increment: increment.unwrap_or(0.0) })
        .parse(input)
}

/// Parses the standard's forms: `300+2`, `40/7200:900+30`, `1/86400`, or `*180` for a sandglass.
fn standard(input: &[u8]) -> Parsed<'_, TimeControl> {
    let later_text = opt(preceded(tag(":"), recognize((opt(tag("*")), counter, rest))));
    let (rest, (sandglass, first, later_text)) = (opt(tag("*")), period, later_text).parse(input)?;
    let is_another_notation = match first.moves {
        // `1:30:00` is a time.
        None => later_text.is_some(),
        // `1/2+0` is half a minute.
        Some(1) => input.contains(&b'+') && first.base < 5.0,
        // `90/40` has the time first.
        Some(moves) => moves > 60 && first.base <= 60.0,
    };
    if is_another_notation {
        return Err(NO_MATCH);
    }
    let pace = match first.moves {
        _ if sandglass.is_some() => Pace::Sandglass,
        Some(1) => Pace::EachMove,
        _ => Pace::ManyMoves,
    };
    let later = match later_text {
        Some(text) => all_consuming(separated_list1(tag(":"), period)).parse(text).ok().map(|(_, periods)| periods),
        None => Some(Vec::new()),
    };
    Ok((rest, TimeControl { first, later: later.filter(|periods| periods.len() <= MAX_LATER_PERIODS), pace }))
}

/// Parses a time for each move: cutechess's `1/move`, Lichess's `3 days per move` or chess.com's `1 in 3 days`.
fn for_each_move(input: &[u8]) -> Parsed<'_, TimeControl> {
    let in_days =
        || (decimal, space0, tag_no_case("day"), opt(tag_no_case("s"))).map(|(days, ..)| (days * DAY, Pace::Post));
    let in_seconds = alt((duration, decimal)).map(|seconds| (seconds, Pace::EachMove));
    alt((
        preceded(tag("1 in "), in_days()),
        terminated(in_days(), opt(per("move"))),
        terminated(in_seconds, per("move")),
    ))
    .map(|(base, pace)| TimeControl::of_one_period(base, 0.0, pace))
    .parse(input)
}

/// Parses forms such as `15 min/game + 10 sec/move`, `15 mins + 10 secs increment`, `90'+30"` and `G/90+30`.
fn in_words(input: &[u8]) -> Parsed<'_, TimeControl> {
    let base =
        alt((preceded(tag("G/"), decimal).map(|minutes| minutes * MINUTE), terminated(duration, opt(per("game")))));
    let for_a_move = (opt((space0, tag_no_case("increment"))), opt(per("move")), opt((tag(" from move 1"), eof)));
    // The 30 minutes of `90 min + 30 min` are a second period.
    let seconds = verify(alt((duration, decimal)), |&seconds| seconds < 10.0 * MINUTE);
    let increment = delimited((space0, tag("+"), space0), seconds, for_a_move);
    (base, opt(increment))
        .map(|(base, increment)| TimeControl::of_one_period(base, increment.unwrap_or(0.0), Pace::ManyMoves))
        .parse(input)
}

fn per<'a>(what: &'static str) -> impl Parser<&'a [u8], Output = (), Error = ()> {
    value((), (space0, alt((tag("/"), tag_no_case("per"))), space0, tag_no_case(what)))
}

/// Parses a number with a unit of time, and converts it to seconds.
fn duration(input: &[u8]) -> Parsed<'_, f64> {
    let named = terminated(alpha1, opt(tag("."))).map_opt(|word: &[u8]| match &word.to_ascii_lowercase()[..] {
        b"s" | b"sec" | b"secs" | b"second" | b"seconds" => Some(1.0),
        b"m" | b"min" | b"mins" | b"minute" | b"minutes" => Some(MINUTE),
        b"h" | b"hour" | b"hours" => Some(60.0 * MINUTE),
        _ => None,
    });
    let unit = alt((named, value(1.0, alt((tag("''"), tag("\"")))), value(MINUTE, tag("'"))));
    (decimal, space0, unit).map(|(count, _, unit)| count * unit).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, is_over_the_board: bool) -> Option<(f64, f64, &'static str)> {
        let control = TimeControl::read(text.as_bytes(), |_| is_over_the_board)?;
        Some((control.first.base, control.first.increment, SPEEDS[control.speed()]))
    }

    #[test]
    fn controls_are_read_in_seconds() {
        for (text, expected) in [
            ("180+2", (180.0, 2.0, "blitz")),
            ("600", (600.0, 0.0, "rapid")),
            ("10+0.1", (10.0, 0.1, "ultrabullet")),
            ("40/7200:20/3600:900+30", (7200.0, 0.0, "classical")),
            ("*180", (180.0, 0.0, "blitz")),
            ("1/move", (1.0, 0.0, "bullet")),
            ("1/259200", (259_200.0, 0.0, "correspondence")),
            ("3 days per move", (259_200.0, 0.0, "correspondence")),
            ("1 in 0.5 days", (43_200.0, 0.0, "correspondence")),
            ("15 min/game + 10 sec/move", (900.0, 10.0, "rapid")),
            ("15 mins + 10 secs increment", (900.0, 10.0, "rapid")),
            ("90'+30\"", (5400.0, 30.0, "classical")),
            ("G/30+5", (1800.0, 5.0, "classical")),
        ] {
            assert_eq!(read(text, false), Some(expected), "{text}");
        }
        for text in [
            "?",
            "-",
            "90 min for 40 moves, then 30",
            "5 0",
            "300+",
            "1:30:00+30",
            "5400/40+30",
            "1/2+0",
            "1/0",
            "90 min + 30 min",
        ] {
            assert_eq!(read(text, false), None, "{text}");
        }
    }

    #[test]
    fn each_move_has_the_allowance_of_its_period() {
        let at = |text: &str, move_number| {
            let allowance = TimeControl::read(text.as_bytes(), |_| false)?.allowance(move_number)?;
            Some((allowance.increment, allowance.total, allowance.period_start))
        };
        assert_eq!(at("40/7200:1800+30", 40), Some((0.0, 7200.0, (1, 7200.0))));
        assert_eq!(at("40/7200:1800+30", 42), Some((30.0, 9060.0, (41, 1800.0))));
        assert_eq!(at("40/7200:20/3600", 85), Some((0.0, 18_000.0, (81, 3600.0))));
        assert_eq!(at("40/60+1", 41), Some((1.0, 161.0, (41, 60.0))));
        assert_eq!(at("40/7200:30 min", 41), None);
        assert_eq!(at("*180", 1), None);
    }

    #[test]
    fn a_short_base_over_the_board_is_minutes() {
        assert_eq!(read("90+30", true), Some((5400.0, 30.0, "classical")));
        assert_eq!(read("3+2", true), Some((180.0, 2.0, "blitz")));
        assert_eq!(read("180+2", true), Some((180.0, 2.0, "blitz")));
        assert_eq!(read("10+0.1", true), Some((10.0, 0.1, "ultrabullet")));
    }
}
