//! The evaluations in comments: one small grammar for each form that programs write.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{digit1, i32 as integer, multispace0, multispace1, one_of};
use nom::combinator::{all_consuming, eof, opt, peek, value};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, terminated};

use super::clocks::time;
use super::commands::{Command, commands, decimal, keyed};
use crate::finding::Span;
use crate::notation::{NO_MATCH, Parsed, counter};

/// Anything larger stands for a mate.
const MOST_PAWNS: f64 = 999.0;

/// Programs that count in centipawns give a mate as 30,000 or 32,767 less its distance, each in its own way.
const LEAST_MATE_IN_CENTIPAWNS: u32 = 29_000;

/// What Arena writes for a mate whose distance it does not know.
const ARENAS_UNKNOWN_DISTANCES: [u32; 2] = [0, 500];

/// A score as it is written, from a side that only the whole game may show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Score {
    /// `None` for a book move, or a mate of unknown distance.
    pub size: Option<Size>,
    pub form: Form,
    pub span: Span,
}

/// Each is signed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    Centipawns(i32),
    /// Counted from the position after the move.
    Mate(i32),
    /// Counted from the position before the move.
    MateInMoves(i32),
    MateInPlies(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// `[%eval -1.25]`, `[%eval #4]` and `wv=0.31`, which are always White's view.
    FromWhitesSide,
    /// `[%eval 31,22]`: White's view from ChessBase, and the mover's from ChessGUI, which puts a move before it.
    Command { follows_line: bool },
    /// `+0.98/18 0.17s`: the mover's view, but White's in the form `0.98/18 52`, without a sign or a unit.
    WithDepth { is_bare: bool },
    /// OpenBench's `+0.57`, which is the mover's view.
    Alone,
}

impl Size {
    pub fn number(self) -> i32 {
        let (Self::Centipawns(number) | Self::Mate(number) | Self::MateInMoves(number) | Self::MateInPlies(number)) =
            self;
        number
    }
}

pub(super) fn score(comment: &[u8]) -> Option<Score> {
    commands(comment)
        .find_map(|command| eval_command(comment, command))
        .or_else(|| whites_view(comment))
        .or_else(|| leading_score(comment))
}

/// The parts of a comment that are read as evaluations.
#[cfg(feature = "cli")]
pub(crate) fn evaluation_spans(comment: &[u8]) -> impl Iterator<Item = Span> {
    let commanded = commands(comment).filter_map(|command| eval_command(comment, command));
    let scores = commanded.chain(whites_view(comment)).chain(leading_score(comment));
    scores.map(|score| score.span).chain(profile_span(comment))
}

/// Lichess, En Croissant, ChessBase and ChessGUI.
fn eval_command(comment: &[u8], command: Command<'_>) -> Option<Score> {
    if command.name != b"eval" {
        return None;
    }
    let depth = || preceded((one_of(",/"), multispace0), counter);
    let mate = (sign, one_of("#M"), sign, counter)
        .map(|(before, _, after, moves)| Some(Size::Mate(before.or(after).unwrap_or(1) * moves as i32)));
    let in_form = Form::Command { follows_line: line(comment).is_ok() };
    let is_book = |centipawns, depth| centipawns == 0 && depth <= 1;
    let forms = alt((
        (integer, depth()).map(|(score, depth)| (centipawns(score).filter(|_| !is_book(score, depth)), in_form)),
        // With a depth, a mate takes the side of the centipawns around it.
        (mate, opt(depth())).map(|(size, depth)| (size, depth.map_or(Form::FromWhitesSide, |_| in_form))),
        terminated(signed_pawns, opt(depth())).map(|size| (size, Form::FromWhitesSide)),
    ));
    let (_, (size, form)) = all_consuming(forms).parse(command.operands).ok()?;
    Some(Score { size, form, span: command.span })
}

/// TCEC's `wv=0.31`, `wv=-M20` or `wv=#20`.
fn whites_view(comment: &[u8]) -> Option<Score> {
    let mate = (sign, one_of("#M"), sign, counter).map(|(before, letter, after, distance)| {
        let distance = before.or(after).unwrap_or(1) * distance as i32;
        (distance != 0).then_some(if letter == 'M' { Size::MateInPlies(distance) } else { Size::MateInMoves(distance) })
    });
    let (size, span) = keyed(comment, b"wv=", alt((mate, signed_pawns)))?;
    Some(Score { size, form: Form::FromWhitesSide, span })
}

/// What stands where a score starts a comment.
#[derive(Clone, Copy)]
enum Figure {
    Pawns(f64),
    /// After `M` or `#`.
    Distance(char, u32),
}

/// How the time after a score is given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    WithUnit,
    Bare,
}

/// The scores of match runners, which start the comment, or follow a line of moves that does:
/// `+0.98/18 0.17s` of cutechess and fastchess, `(c2c4) +0,10/8 3` of Arena, `2.10/35 202` of early TCEC,
/// and `+0.57 17/28 583 363004` or `+0.57` of OpenBench.
fn leading_score(comment: &[u8]) -> Option<Score> {
    let (start, line) = terminated(opt(line), multispace0).parse(comment).ok()?;
    let distance = (one_of("M#"), sign, counter).map(|(letter, sign, count)| (sign, Figure::Distance(letter, count)));
    let mut figure = (sign, alt((distance, hundredths.map(|pawns| (None, Figure::Pawns(pawns))))));
    let (rest, (before, (after, figure))) = figure.parse(start).ok()?;
    let sign = before.or(after);

    let end = || value((), (multispace0::<_, ()>, alt((eof, tag(","), tag("(")))));
    let (rest, form, is_arena) = if let Ok((rest, _)) = (tag("/"), multispace0::<_, ()>, digit1).parse(rest) {
        let timing = preceded(multispace1, timing).parse(rest).ok().map(|(_, timing)| timing);
        // `3.50/5 before this round` is a player's score.
        (sign.is_some() || timing.is_some() || end().parse(rest).is_ok()).then_some(())?;
        let is_bare = timing == Some(Timing::Bare);
        (rest, Form::WithDepth { is_bare: is_bare && sign.is_none() }, is_bare || line.is_some())
    } else if let Ok((rest, _)) =
        terminated((multispace1, counter, tag("/"), counter), peek((multispace1, counter))).parse(rest)
    {
        (rest, Form::WithDepth { is_bare: false }, false)
    } else {
        let is_score = sign.is_some() || matches!(figure, Figure::Pawns(0.0));
        let is_alone =
            (multispace0::<_, ()>, alt((eof, tag(", White "), tag(", Black "), tag(", Draw ")))).parse(rest).is_ok();
        (is_score && is_alone && line.is_none()).then_some((rest, Form::Alone, false))?
    };
    let signed = |count: u32| sign.unwrap_or(1) * count as i32;
    let size = match figure {
        Figure::Pawns(count) => pawns(f64::from(sign.unwrap_or(1)) * count),
        Figure::Distance(_, 0) => None,
        Figure::Distance('M', count) if !is_arena => Some(Size::MateInPlies(signed(count))),
        Figure::Distance(_, count) => {
            (!ARENAS_UNKNOWN_DISTANCES.contains(&count)).then(|| Size::MateInMoves(signed(count)))
        }
    };
    Some(Score { size, form, span: Span::new(comment.len() - start.len(), comment.len() - rest.len()) })
}

/// The move or moves that the engine expected, in brackets.
fn line(input: &[u8]) -> Parsed<'_, &[u8]> {
    delimited((multispace0, tag("(")), take_till(|byte| byte == b')'), tag(")")).parse(input)
}

fn timing(input: &[u8]) -> Parsed<'_, Timing> {
    let with_unit = value(Timing::WithUnit, (decimal, alt((tag("s"), tag("ms")))));
    let bare = value(Timing::Bare, alt((time, decimal)));
    terminated(alt((with_unit, bare)), alt((multispace1, tag(","), eof))).parse(input)
}

/// Pawns with exactly two decimals, as engines give them and people rarely do. A line may wrap after the point.
fn hundredths(input: &[u8]) -> Parsed<'_, f64> {
    match (counter, one_of(".,"), multispace0, digit1).parse(input)? {
        (rest, (whole, _, _, [tenths, hundredths])) => {
            Ok((rest, f64::from(whole) + f64::from(10 * (tenths - b'0') + (hundredths - b'0')) / 100.0))
        }
        _ => Err(NO_MATCH),
    }
}

fn sign(input: &[u8]) -> Parsed<'_, Option<i32>> {
    opt(alt((value(1, tag("+")), value(-1, tag("-"))))).parse(input)
}

fn signed_pawns(input: &[u8]) -> Parsed<'_, Option<Size>> {
    (sign, decimal).map(|(sign, count)| pawns(f64::from(sign.unwrap_or(1)) * count)).parse(input)
}

fn pawns(count: f64) -> Option<Size> {
    (count.abs() <= MOST_PAWNS).then(|| Size::Centipawns((count * 100.0).round() as i32))
}

fn centipawns(count: i32) -> Option<Size> {
    (count.unsigned_abs() < LEAST_MATE_IN_CENTIPAWNS).then_some(Size::Centipawns(count))
}

/// ChessBase's `[%evp 0,2,19,31,-14]`: a first ply, a last, and White's centipawns after each.
pub(super) struct Profile {
    pub first_ply: usize,
    pub sizes: Vec<Option<Size>>,
    #[cfg(feature = "cli")]
    span: Span,
}

pub(super) fn profile(comment: &[u8]) -> Option<Profile> {
    let command = commands(comment).find(|command| command.name == b"evp")?;
    let comma = (multispace0::<_, ()>, tag(","), multispace0);
    // ChessBase may wrap the line after a minus.
    let number = (sign, multispace0, counter).map(|(sign, _, count)| sign.unwrap_or(1) * count as i32);
    let (_, numbers) = all_consuming(separated_list1(comma, number)).parse(command.operands).ok()?;
    let [first, last, scores @ ..] = &numbers[..] else { return None };
    let first_ply = usize::try_from(*first).ok()?;
    (usize::try_from(last - first + 1) == Ok(scores.len())).then(|| Profile {
        first_ply,
        sizes: scores.iter().map(|&score| centipawns(score)).collect(),
        #[cfg(feature = "cli")]
        span: command.span,
    })
}

/// The part of a comment that gives a score for each move of the main line.
#[cfg(feature = "cli")]
pub(crate) fn profile_span(comment: &[u8]) -> Option<Span> {
    profile(comment).map(|profile| profile.span)
}
