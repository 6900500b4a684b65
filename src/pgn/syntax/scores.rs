//! The evaluations in comments: one small grammar for each form that programs write.

use std::ops::RangeInclusive;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{digit1, i32 as integer, multispace0, multispace1, one_of};
use nom::combinator::{all_consuming, cond, eof, not, opt, peek, value, verify};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, terminated};

use super::clocks::time;
use super::commands::{Command, commands, decimal, keyed};
use crate::chess::notation::{NO_MATCH, Parsed, counter};
use crate::finding::Span;

/// Anything larger stands for a mate.
const MAX_CENTIPAWNS: u32 = 99_900;

/// Many engines give a mate as 30,000, 32,000 or 32,767 centipawns less its distance, each in its own way.
const MATES_IN_CENTIPAWNS: RangeInclusive<u32> = 29_000..=32_768;

/// What Arena writes for a mate whose distance it does not know, if not 0.
const ARENAS_UNKNOWN_DISTANCE: u32 = 500;

/// A score as it is written, from a side that only the whole game may show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Score {
    /// `None` for a book move, or a mate of unknown distance.
    pub size: Option<Size>,
    pub form: Form,
    pub depth: Option<u32>,
    /// Whether it stands in `[%eval]`, which outranks any other score of its move.
    pub is_command: bool,
    /// The seconds that the search took, where they follow the score.
    pub seconds: Option<f64>,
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
    /// `30/12`, which c-chess-cli writes if it is told to omit times. People write the same for a fraction,
    /// so it is never read. It only shows that the game's mates may count moves.
    Fraction,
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
        .or_else(|| c_chess_cli_score(comment))
}

/// c-chess-cli's `30/12 105ms`: centipawns from the mover's view, a depth and a time.
fn c_chess_cli_score(comment: &[u8]) -> Option<Score> {
    let start = comment.trim_ascii_start();
    let (rest, (size, depth)) = (integer::<_, ()>, preceded(tag("/"), counter)).parse(start).ok()?;
    let span = Span::new(comment.len() - start.len(), comment.len() - rest.len());
    let time = opt(delimited(multispace1, counter, tag("ms")));
    let (_, milliseconds) = all_consuming(terminated(time, multispace0)).parse(rest).ok()?;
    Some(match milliseconds {
        Some(milliseconds) => Score {
            size: centipawns(size),
            is_command: false,
            form: Form::WithDepth { is_bare: false },
            depth: Some(depth),
            seconds: Some(f64::from(milliseconds) / 1000.0),
            span,
        },
        None => Score { size: None, form: Form::Fraction, depth: None, is_command: false, seconds: None, span },
    })
}

/// The parts of a comment that are read as evaluations.
pub(crate) fn evaluation_spans(comment: &[u8]) -> impl Iterator<Item = Span> {
    let commanded = commands(comment).filter_map(|command| eval_command(comment, command));
    let scores = commanded.chain(whites_view(comment)).chain(leading_score(comment));
    let scores = scores.chain(c_chess_cli_score(comment).filter(|score| score.form != Form::Fraction));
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
        // `+0,45` is pawns with a decimal comma, or a misprint.
        (preceded(not(tag("+")), integer), depth())
            .map(|(score, depth)| (centipawns(score).filter(|_| !is_book(score, depth)), in_form, Some(depth))),
        // With a depth, a mate takes the side of the centipawns around it.
        (mate, opt(depth())).map(|(size, depth)| (size, depth.map_or(Form::FromWhitesSide, |_| in_form), depth)),
        (signed_pawns, cond(command.operands.contains(&b'.'), opt(depth())).map(Option::flatten))
            .map(|(size, depth)| (size, Form::FromWhitesSide, depth)),
    ));
    let (_, (size, form, depth)) = all_consuming(forms).parse(command.operands).ok()?;
    Some(Score {
        size,
        form,
        depth: depth.filter(|_| size.is_some()),
        is_command: true,
        seconds: None,
        span: command.span,
    })
}

/// TCEC's `wv=0.31`, `wv=-M20` or `wv=#20`.
fn whites_view(comment: &[u8]) -> Option<Score> {
    let mate = (sign, one_of("#M"), sign, counter).map(|(before, letter, after, distance)| {
        let distance = before.or(after).unwrap_or(1) * distance as i32;
        (distance != 0).then_some(if letter == 'M' { Size::MateInPlies(distance) } else { Size::MateInMoves(distance) })
    });
    let (size, span) = keyed(comment, b"wv=", alt((mate, signed_pawns)))?;
    let depth = keyed(comment, b"d=", counter).map(|(depth, _)| depth);
    Some(Score { size, form: Form::FromWhitesSide, depth, is_command: false, seconds: None, span })
}

/// What stands where a score starts a comment.
#[derive(Clone, Copy)]
enum Figure {
    Pawns(f64),
    /// After `M` or `#`.
    Distance(char, u32),
}

/// What follows a figure, and shows that it is a score.
struct Sequel {
    form: Form,
    depth: Option<u32>,
    seconds: Option<f64>,
    /// `None` where it is not known what a distance to mate counts.
    mate_unit: Option<MateUnit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MateUnit {
    Plies,
    Moves,
}

/// The scores of match runners, which start the comment, or follow a line of moves that does.
fn leading_score(comment: &[u8]) -> Option<Score> {
    let (start, line) = terminated(opt(line), multispace0).parse(comment).ok()?;
    let distance = (one_of("M#"), sign, counter).map(|(letter, sign, count)| (sign, Figure::Distance(letter, count)));
    let mut figure = (sign, alt((distance, hundredths.map(|pawns| (None, Figure::Pawns(pawns))))));
    let (rest, (before, (after, figure))) = figure.parse(start).ok()?;
    let sign = before.or(after);

    let may_stand_alone = line.is_none() && (sign.is_some() || matches!(figure, Figure::Pawns(0.0)));
    let alone = verify(nothing_more, |_| may_stand_alone);
    let (rest, Sequel { form, depth, seconds, mate_unit }) =
        alt((banksia_figures, |rest| depth_and_time(rest, sign.is_some()), openbench_figures, alone))
            .parse(rest)
            .ok()?;
    let signed = |count: u32| sign.unwrap_or(1) * count as i32;
    let size = match figure {
        Figure::Pawns(count) => pawns(f64::from(sign.unwrap_or(1)) * count),
        Figure::Distance(_, 0) => None,
        Figure::Distance(..) if mate_unit.is_none() => None,
        Figure::Distance('M', count) if mate_unit == Some(MateUnit::Plies) && line.is_none() => {
            Some(Size::MateInPlies(signed(count)))
        }
        Figure::Distance(_, ARENAS_UNKNOWN_DISTANCE) => None,
        Figure::Distance(_, count) => Some(Size::MateInMoves(signed(count))),
    };
    Some(Score {
        size,
        form,
        depth,
        is_command: false,
        seconds,
        span: Span::new(comment.len() - start.len(), comment.len() - rest.len()),
    })
}

/// `+0.98/18 0.17s` of cutechess and fastchess, `(c2c4) +0,10/8 3` of Arena, and `2.10/35 202` of early TCEC.
fn depth_and_time(input: &[u8], is_signed: bool) -> Parsed<'_, Sequel> {
    let in_milliseconds = terminated(decimal, tag("ms")).map(|count| (count / 1000.0, TimeUnit::Milliseconds));
    let in_seconds = terminated(decimal, tag("s")).map(|count| (count, TimeUnit::Seconds));
    let with_unit = alt((in_milliseconds, in_seconds));
    let bare = alt((time, decimal)).map(|seconds| (seconds, TimeUnit::Unnamed));
    let timing = delimited(multispace1, alt((with_unit, bare)), alt((multispace1, tag(","), eof)));
    let (rest, (depth, timing)) = (preceded((tag("/"), multispace0), counter), peek(opt(timing))).parse(input)?;
    // `3.50/5 before this round` is a player's score.
    if !is_signed && timing.is_none() && !matches!(rest.trim_ascii_start(), [] | [b',' | b'(', ..]) {
        return Err(NO_MATCH);
    }
    let unit = timing.map(|(_, unit)| unit);
    let form = Form::WithDepth { is_bare: !is_signed && matches!(unit, None | Some(TimeUnit::Unnamed)) };
    // Only cutechess and fastchess count plies. They name the unit `s`, and c-chess-cli names `ms`.
    let mate_unit = if matches!(unit, None | Some(TimeUnit::Seconds)) { MateUnit::Plies } else { MateUnit::Moves };
    let seconds = timing.map(|(seconds, _)| seconds);
    Ok((rest, Sequel { form, depth: Some(depth), seconds, mate_unit: Some(mate_unit) }))
}

#[derive(Clone, Copy)]
enum TimeUnit {
    Seconds,
    Milliseconds,
    Unnamed,
}

/// Banksia's `+0.30/18 1050 912345`: a depth, milliseconds and nodes.
fn banksia_figures(input: &[u8]) -> Parsed<'_, Sequel> {
    let nodes = (multispace1, digit1, alt((multispace1, tag(";"), tag(","), eof)));
    let milliseconds = peek(delimited(multispace1, counter, nodes));
    let sequel = |(depth, milliseconds)| Sequel {
        form: Form::WithDepth { is_bare: false },
        depth: Some(depth),
        seconds: Some(f64::from(milliseconds) / 1000.0),
        mate_unit: None,
    };
    (preceded(tag("/"), counter), milliseconds).map(sequel).parse(input)
}

/// OpenBench's `+0.57 17/28 583 363004`: two depths, milliseconds and nodes.
fn openbench_figures(input: &[u8]) -> Parsed<'_, Sequel> {
    let sequel = |(_, depth, _, _, (_, milliseconds))| Sequel {
        form: Form::WithDepth { is_bare: false },
        depth: Some(depth),
        seconds: Some(f64::from(milliseconds) / 1000.0),
        mate_unit: Some(MateUnit::Plies),
    };
    (multispace1, counter, tag("/"), counter, peek((multispace1, counter))).map(sequel).parse(input)
}

/// OpenBench's `+0.57` alone, or with the reason why the game ended.
fn nothing_more(input: &[u8]) -> Parsed<'_, Sequel> {
    let end = peek((multispace0, alt((eof, tag(", White "), tag(", Black "), tag(", Draw ")))));
    end.map(|_| Sequel { form: Form::Alone, depth: None, seconds: None, mate_unit: Some(MateUnit::Plies) }).parse(input)
}

/// The move or moves that the engine expected, in brackets.
fn line(input: &[u8]) -> Parsed<'_, &[u8]> {
    delimited((multispace0, tag("(")), take_till(|byte| byte == b')'), tag(")")).parse(input)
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
    centipawns((count * 100.0).round() as i32)
}

pub(super) fn centipawns(count: i32) -> Option<Size> {
    let size = count.unsigned_abs();
    (size <= MAX_CENTIPAWNS && !MATES_IN_CENTIPAWNS.contains(&size)).then_some(Size::Centipawns(count))
}

/// ChessBase's `[%evp 0,2,19,31,-14]`: a first ply, a last, and White's centipawns after each.
pub(super) struct Profile {
    pub first_ply: usize,
    pub sizes: Vec<Option<Size>>,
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
        span: command.span,
    })
}

/// The part of a comment that gives a score for each move of the main line.
pub(crate) fn profile_span(comment: &[u8]) -> Option<Span> {
    profile(comment).map(|profile| profile.span)
}
