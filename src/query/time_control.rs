//! The TimeControl tag, and Lichess's classes of speed.

use memchr::memmem::find;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{alpha1, space0};
use nom::combinator::{all_consuming, eof, opt, rest, value, verify};
use nom::sequence::{delimited, preceded, terminated};

use super::{GameFacts, PlaceInGame};
use crate::notation::{NO_MATCH, Parsed, counter};
use crate::pgn::{KnownTag, decimal};

pub(crate) const SPEEDS: [&str; 6] = ["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"];
const CORRESPONDENCE: usize = 5;
const MINUTE: f64 = 60.0;
const DAY: f64 = 86_400.0;

/// The moves for which Lichess reckons a game's length.
const USUAL_MOVES: f64 = 40.0;

/// Over the board, a base under this with no unit is minutes.
const LEAST_SECONDS_OVER_THE_BOARD: f64 = 180.0;

/// The first period, in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct TimeControl {
    pub base: f64,
    pub increment: f64,
    pace: Pace,
}

/// What the base is given for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pace {
    ManyMoves,
    EachMove,
    /// Each move, in days or parts of one.
    Post,
}

impl TimeControl {
    /// `is_over_the_board` is asked only where it matters.
    pub fn read(text: &[u8], is_over_the_board: impl FnOnce() -> bool) -> Option<Self> {
        let Ok((_, mut control)) = all_consuming(standard).parse(text) else {
            return all_consuming(alt((for_each_move, in_words))).parse(text).ok().map(|(_, control)| control);
        };
        let may_be_minutes = control.pace == Pace::ManyMoves && control.increment.fract() == 0.0;
        if control.base < LEAST_SECONDS_OVER_THE_BOARD && may_be_minutes && is_over_the_board() {
            control.base *= MINUTE;
        }
        Some(control)
    }

    /// An index into [`SPEEDS`].
    fn speed(self) -> usize {
        let expected = match self.pace {
            _ if self.base >= DAY => return CORRESPONDENCE,
            Pace::Post => return CORRESPONDENCE,
            Pace::EachMove => USUAL_MOVES * (self.base + self.increment),
            Pace::ManyMoves => self.base + USUAL_MOVES * self.increment,
        };
        [30.0, 180.0, 480.0, 1500.0].iter().take_while(|&&limit| expected >= limit).count()
    }
}

/// `300+2`, `40/7200:900+30`, `1/86400`, or a sandglass, `*180`.
fn standard(input: &[u8]) -> Parsed<'_, TimeControl> {
    let moves = alt((terminated(counter, tag("/")).map(Some), value(None, opt(tag("*")))));
    let increment = opt(preceded((space0, tag("+"), space0), decimal));
    let later_periods = opt((tag(":"), opt(tag("*")), counter, rest));
    let (rest, (moves, base, increment, later_periods)) = (moves, decimal, increment, later_periods).parse(input)?;
    let is_another_notation = match moves {
        // `1:30:00` is a time.
        None => later_periods.is_some(),
        // `1/2+0` is half a minute.
        Some(1) => increment.is_some() && base < 5.0,
        // `90/40` has the time first.
        Some(moves) => moves > 60 && base <= 60.0,
    };
    let pace = if moves == Some(1) { Pace::EachMove } else { Pace::ManyMoves };
    if is_another_notation {
        Err(NO_MATCH)
    } else {
        Ok((rest, TimeControl { base, increment: increment.unwrap_or(0.0), pace }))
    }
}

/// cutechess's `1/move`, Lichess's `3 days per move` and chess.com's `1 in 3 days`.
fn for_each_move(input: &[u8]) -> Parsed<'_, TimeControl> {
    let in_days =
        || (decimal, space0, tag_no_case("day"), opt(tag_no_case("s"))).map(|(days, ..)| (days * DAY, Pace::Post));
    let in_seconds = alt((duration, decimal)).map(|seconds| (seconds, Pace::EachMove));
    alt((
        preceded(tag("1 in "), in_days()),
        terminated(in_days(), opt(per("move"))),
        terminated(in_seconds, per("move")),
    ))
    .map(|(base, pace)| TimeControl { base, increment: 0.0, pace })
    .parse(input)
}

/// `15 min/game + 10 sec/move`, `15 mins + 10 secs increment`, `90'+30"` or `G/90+30`.
fn in_words(input: &[u8]) -> Parsed<'_, TimeControl> {
    let base =
        alt((preceded(tag("G/"), decimal).map(|minutes| minutes * MINUTE), terminated(duration, opt(per("game")))));
    let for_a_move = (opt((space0, tag_no_case("increment"))), opt(per("move")), opt((tag(" from move 1"), eof)));
    // The 30 minutes of `90 min + 30 min` are a second period.
    let seconds = verify(alt((duration, decimal)), |&seconds| seconds < 10.0 * MINUTE);
    let increment = delimited((space0, tag("+"), space0), seconds, for_a_move);
    (base, opt(increment))
        .map(|(base, increment)| TimeControl { base, increment: increment.unwrap_or(0.0), pace: Pace::ManyMoves })
        .parse(input)
}

fn per<'a>(what: &'static str) -> impl Parser<&'a [u8], Output = (), Error = ()> {
    value((), (space0, alt((tag("/"), tag_no_case("per"))), space0, tag_no_case(what)))
}

/// A number with its unit, in seconds.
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

impl GameFacts<'_> {
    /// The increment of the side that moves after `ply` plies. In a Lichess arena a player may go berserk: that
    /// gives up the increment, and half of the base unless the increment is the greater part of the time.
    pub fn increment_at(&self, ply: usize) -> Option<f64> {
        let TimeControl { base, increment, .. } = self.time_control()?;
        let own_moves = self.annotations().main_measures().iter().skip(1 + ply % 2).step_by(2);
        let clocks = own_moves.map(|measures| measures.clock);
        if base > 0.0 && clocks.clone().next() == Some(Some(base / 2.0)) {
            return Some(0.0);
        }
        let has = |tag, word: &str| self.tag(tag).is_some_and(|value| find(&value, word.as_bytes()).is_some());
        let may_hide_berserk = base < USUAL_MOVES * increment
            && has(KnownTag::Site, "lichess")
            && (has(KnownTag::Event, "tournament") || has(KnownTag::Event, "Arena"));
        let has_gained = || !clocks.flatten().is_sorted_by(|earlier, later| earlier >= later);
        (!may_hide_berserk || has_gained()).then_some(increment)
    }

    /// The seconds that the move from a place took. A clock that has gained more than the increment has entered a new period, which hides the time.
    pub fn spent(&self, PlaceInGame { ply, line }: PlaceInGame) -> Option<f64> {
        let annotations = self.annotations();
        let own = annotations.measures(line, ply + 1);
        own.spent.or_else(|| {
            let last = annotations.origin(PlaceInGame { ply: ply.checked_sub(1).filter(|&last| last > 0)?, line });
            let last = annotations.measures(last.line, last.ply).clock?;
            Some(last - own.clock? + self.increment_at(ply)?).filter(|&seconds| seconds > -0.0005).map(f64::abs)
        })
    }

    pub fn time_control(&self) -> Option<TimeControl> {
        TimeControl::read(&self.tag(KnownTag::TimeControl)?, || self.is_over_the_board())
    }

    /// An index into [`SPEEDS`].
    pub fn speed(&self) -> Option<usize> {
        // Elsewhere than on Lichess, `-` means that there was no clock.
        let is_by_post = || {
            self.tag(KnownTag::TimeControl).is_some_and(|tag| *tag == *b"-")
                && (self.is_on_lichess() || self.mentions(KnownTag::Event, &["correspondence"]))
        };
        self.time_control().map(TimeControl::speed).or_else(|| is_by_post().then_some(CORRESPONDENCE))
    }

    /// It has FIDE's ids or was broadcast, and its Site is no server.
    fn is_over_the_board(&self) -> bool {
        const SERVERS: [&str; 9] =
            ["chess.com", "chess24", "fics", "freechess", "chessclub.com", "playchess", "tcec", "internet", "online"];
        let has_id = |known| self.tag(known).is_some_and(|id| matches!(*id, [b'1'..=b'9', ..]));
        let mut names = self.game.header.tags.iter().map(|tag| tag.name.of(self.game.text));
        (has_id(KnownTag::WhiteFideId)
            || has_id(KnownTag::BlackFideId)
            || names.any(|name| name.starts_with(b"Broadcast")))
            && !self.is_on_lichess()
            && !self.mentions(KnownTag::Site, &SERVERS)
            && !self.tag(KnownTag::Site).is_some_and(|site| site.ends_with(b" INT"))
    }

    /// Played there, and not merely shown there.
    fn is_on_lichess(&self) -> bool {
        self.mentions(KnownTag::Site, &["lichess"]) && !self.mentions(KnownTag::Site, &["/broadcast/", "/study/"])
    }

    fn mentions(&self, known: KnownTag, words: &[&str]) -> bool {
        let tag = self.tag(known).unwrap_or_default();
        words.iter().any(|word| tag.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, is_over_the_board: bool) -> Option<(f64, f64, &'static str)> {
        let control = TimeControl::read(text.as_bytes(), || is_over_the_board)?;
        Some((control.base, control.increment, SPEEDS[control.speed()]))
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
            "90 min + 30 min",
        ] {
            assert_eq!(read(text, false), None, "{text}");
        }
    }

    #[test]
    fn a_short_base_over_the_board_is_minutes() {
        assert_eq!(read("90+30", true), Some((5400.0, 30.0, "classical")));
        assert_eq!(read("3+2", true), Some((180.0, 2.0, "blitz")));
        assert_eq!(read("180+2", true), Some((180.0, 2.0, "blitz")));
        assert_eq!(read("10+0.1", true), Some((10.0, 0.1, "ultrabullet")));
    }
}
