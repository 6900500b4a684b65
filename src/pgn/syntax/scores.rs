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
use super::commands::{CommentCommand, commands, decimal, keyed};
use crate::chess::notation::{NO_MATCH, Parsed, counter};
use crate::finding::Span;

/// The largest score that is read as centipawns. Anything larger stands for a mate.
const MAX_CENTIPAWNS: u32 = 99_900;

/// Many engines give a mate as 30,000, 32,000 or 32,767 centipawns less its distance, each in its own way.
const MATES_IN_CENTIPAWNS: RangeInclusive<u32> = 29_000..=32_768;

/// Arena writes either this or 0 for a mate whose distance it does not know.
const ARENAS_UNKNOWN_DISTANCE: u32 = 500;

/// A score as it is written. It may take the whole game to tell whose point of view the score is from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct WrittenScore {
    /// `None` for a book move, or a mate of unknown distance.
    pub value: Option<ScoreValue>,
    pub form: ScoreForm,
    pub depth: Option<u32>,
    /// Whether the score is in an `[%eval]` command, which takes precedence over any other score of the same move.
    pub is_command: bool,
    /// The seconds that the search took, where they follow the score.
    pub seconds: Option<f64>,
    pub span: Span,
}

/// The value of a score. Each number has the sign with which it was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScoreValue {
    Centipawns(i32),
    /// Moves to mate, counted from the position after the move.
    Mate(i32),
    /// Moves to mate, counted from the position before the move.
    MateInMoves(i32),
    MateInPlies(i32),
}

/// The way in which a score is written, which suggests whose point of view it is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScoreForm {
    /// `[%eval -1.25]`, `[%eval #4]` and `wv=0.31`, which are always from White's point of view.
    FromWhitesSide,
    /// `[%eval 31,22]`. ChessBase writes this from White's point of view. ChessGUI writes it from the mover's, and puts
    /// a move in brackets before it.
    Command { follows_line: bool },
    /// `+0.98/18 0.17s`, which is from the mover's point of view. The bare form `0.98/18 52`, without a sign or a unit,
    /// is from White's.
    WithDepth(DepthForm),
    /// OpenBench's `+0.57`, which is from the mover's point of view.
    Alone,
    /// `30/12`, which c-chess-cli writes if it is told to omit times. People write fractions the same way, so this is
    /// never read as a score. It only shows that the game's mate scores may count moves rather than plies.
    Fraction,
}

/// What the sign and the time of a score with a depth say about the program that wrote it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DepthForm {
    /// `0.98/18 52`.
    Bare,
    /// `-0.98/18 52`, which the programs that write the bare form share with some others.
    BareButForMinus,
    Signed,
}

impl ScoreValue {
    pub fn number(self) -> i32 {
        let (Self::Centipawns(number) | Self::Mate(number) | Self::MateInMoves(number) | Self::MateInPlies(number)) =
            self;
        number
    }
}

pub(super) fn score(comment: &[u8]) -> Option<WrittenScore> {
    commands(comment)
        .find_map(|command| eval_command(comment, command))
        .or_else(|| whites_view(comment))
        .or_else(|| leading_score(comment))
        .or_else(|| c_chess_cli_score(comment))
}

/// Reads c-chess-cli's `30/12 105ms`: centipawns from the mover's point of view, a depth and a time.
fn c_chess_cli_score(comment: &[u8]) -> Option<WrittenScore> {
    let start = comment.trim_ascii_start();
    let (rest, (value, depth)) = (integer::<_, ()>, preceded(tag("/"), counter)).parse(start).ok()?;
    let span = Span::new(comment.len() - start.len(), comment.len() - rest.len());
    let time = opt(delimited(multispace1, counter, tag("ms")));
    let (_, milliseconds) = all_consuming(terminated(time, multispace0)).parse(rest).ok()?;
    Some(match milliseconds {
        Some(milliseconds) => WrittenScore {
            value: centipawns(value),
            is_command: false,
            form: ScoreForm::WithDepth(DepthForm::Signed),
            depth: Some(depth),
            seconds: Some(f64::from(milliseconds) / 1000.0),
            span,
        },
        None => {
            WrittenScore { value: None, form: ScoreForm::Fraction, depth: None, is_command: false, seconds: None, span }
        }
    })
}

/// The parts of a comment that are read as evaluations.
pub(crate) fn evaluation_spans(comment: &[u8]) -> impl Iterator<Item = Span> {
    let commanded = commands(comment).filter_map(|command| eval_command(comment, command));
    let scores = commanded.chain(whites_view(comment)).chain(leading_score(comment));
    let scores = scores.chain(c_chess_cli_score(comment).filter(|score| score.form != ScoreForm::Fraction));
    scores.map(|score| score.span).chain(profile_span(comment))
}

/// Reads an `[%eval]` command as Lichess, En Croissant, ChessBase and ChessGUI write it.
fn eval_command(comment: &[u8], command: CommentCommand<'_>) -> Option<WrittenScore> {
    if command.name != b"eval" {
        return None;
    }
    let depth = || preceded((one_of(",/"), multispace0), counter);
    let mate = (sign, one_of("#M"), sign, counter)
        .map(|(before, _, after, moves)| Some(ScoreValue::Mate(before.or(after).unwrap_or(1) * moves as i32)));
    let in_form = ScoreForm::Command { follows_line: line(comment).is_ok() };
    let is_book = |centipawns, depth| centipawns == 0 && depth <= 1;
    let forms = alt((
        // `+0,45` is pawns with a decimal comma, or a misprint.
        (preceded(not(tag("+")), integer), depth())
            .map(|(score, depth)| (centipawns(score).filter(|_| !is_book(score, depth)), in_form, Some(depth))),
        // A mate with a depth has the same point of view as the game's scores in centipawns.
        (mate, opt(depth())).map(|(value, depth)| (value, depth.map_or(ScoreForm::FromWhitesSide, |_| in_form), depth)),
        (signed_pawns, cond(command.operands.contains(&b'.'), opt(depth())).map(Option::flatten))
            .map(|(value, depth)| (value, ScoreForm::FromWhitesSide, depth)),
    ));
    let (_, (value, form, depth)) = all_consuming(forms).parse(command.operands).ok()?;
    Some(WrittenScore {
        value,
        form,
        depth: depth.filter(|_| value.is_some()),
        is_command: true,
        seconds: None,
        span: command.span,
    })
}

/// Reads TCEC's `wv=0.31`, `wv=-M20` or `wv=#20`.
fn whites_view(comment: &[u8]) -> Option<WrittenScore> {
    let mate = (sign, one_of("#M"), sign, counter).map(|(before, letter, after, distance)| {
        let distance = before.or(after).unwrap_or(1) * distance as i32;
        (distance != 0).then_some(if letter == 'M' {
            ScoreValue::MateInPlies(distance)
        } else {
            ScoreValue::MateInMoves(distance)
        })
    });
    let (value, span) = keyed(comment, b"wv=", alt((mate, signed_pawns)))?;
    let depth = keyed(comment, b"d=", counter).map(|(depth, _)| depth);
    Some(WrittenScore { value, form: ScoreForm::FromWhitesSide, depth, is_command: false, seconds: None, span })
}

/// The number in a score that starts a comment.
#[derive(Clone, Copy)]
enum Figure {
    Pawns(f64),
    /// A distance to mate, with the `M` or `#` that precedes it.
    Distance(char, u32),
}

/// The text after the number, such as a depth and a time, which shows that the number is a score.
struct ScoreSuffix {
    form: ScoreForm,
    depth: Option<u32>,
    seconds: Option<f64>,
    /// The unit of a distance to mate, or `None` if that is not known.
    mate_unit: Option<MateUnit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MateUnit {
    Plies,
    Moves,
}

/// Reads a score as engine match runners write it: at the start of the comment, or after an opening line of moves in
/// brackets.
fn leading_score(comment: &[u8]) -> Option<WrittenScore> {
    let (start, line) = terminated(opt(line), multispace0).parse(comment).ok()?;
    let distance = (one_of("M#"), sign, counter).map(|(letter, sign, count)| (sign, Figure::Distance(letter, count)));
    let mut figure = (sign, alt((distance, hundredths.map(|pawns| (None, Figure::Pawns(pawns))))));
    let (rest, (before, (after, figure))) = figure.parse(start).ok()?;
    let sign = before.or(after);

    let may_stand_alone = line.is_none() && (sign.is_some() || matches!(figure, Figure::Pawns(0.0)));
    let alone = verify(nothing_more, |_| may_stand_alone);
    let (rest, ScoreSuffix { form, depth, seconds, mate_unit }) =
        alt((banksia_figures, |rest| depth_and_time(rest, sign, line.is_some()), openbench_figures, alone))
            .parse(rest)
            .ok()?;
    let signed = |count: u32| sign.unwrap_or(1) * count as i32;
    let value = match figure {
        Figure::Pawns(count) => pawns(f64::from(sign.unwrap_or(1)) * count),
        Figure::Distance(_, 0) => None,
        Figure::Distance(..) if mate_unit.is_none() => None,
        Figure::Distance('M', count) if mate_unit == Some(MateUnit::Plies) && line.is_none() => {
            Some(ScoreValue::MateInPlies(signed(count)))
        }
        Figure::Distance(_, ARENAS_UNKNOWN_DISTANCE) => None,
        Figure::Distance(_, count) => Some(ScoreValue::MateInMoves(signed(count))),
    };
    Some(WrittenScore {
        value,
        form,
        depth,
        is_command: false,
        seconds,
        span: Span::new(comment.len() - start.len(), comment.len() - rest.len()),
    })
}

/// Parses the depth and the time in cutechess's and fastchess's `+0.98/18 0.17s`, Arena's `(c2c4) +0,10/8 3`, and early
/// TCEC's `2.10/35 202`.
fn depth_and_time(input: &[u8], sign: Option<i32>, follows_line: bool) -> Parsed<'_, ScoreSuffix> {
    let in_milliseconds = terminated(decimal, tag("ms")).map(|count| (count / 1000.0, TimeUnit::Milliseconds));
    let in_seconds = terminated(decimal, tag("s")).map(|count| (count, TimeUnit::Seconds));
    let with_unit = alt((in_milliseconds, in_seconds));
    let bare = alt((time, decimal)).map(|seconds| (seconds, TimeUnit::Unnamed));
    let timing = delimited(multispace1, alt((with_unit, bare)), alt((multispace1, tag(","), eof)));
    let (rest, (depth, timing)) = (preceded((tag("/"), multispace0), counter), peek(opt(timing))).parse(input)?;
    // `3.50/5 before this round` is a player's score.
    if sign.is_none() && timing.is_none() && !matches!(rest.trim_ascii_start(), [] | [b',' | b'(', ..]) {
        return Err(NO_MATCH);
    }
    let unit = timing.map(|(_, unit)| unit);
    let form = ScoreForm::WithDepth(match (sign, unit) {
        (None, None | Some(TimeUnit::Unnamed)) => DepthForm::Bare,
        (Some(-1), Some(TimeUnit::Unnamed)) if !follows_line => DepthForm::BareButForMinus,
        _ => DepthForm::Signed,
    });
    // Only cutechess and fastchess count mates in plies. They give times in `s`, whereas c-chess-cli gives them in
    // `ms`.
    let mate_unit = if matches!(unit, None | Some(TimeUnit::Seconds)) { MateUnit::Plies } else { MateUnit::Moves };
    let seconds = timing.map(|(seconds, _)| seconds);
    Ok((rest, ScoreSuffix { form, depth: Some(depth), seconds, mate_unit: Some(mate_unit) }))
}

#[derive(Clone, Copy)]
enum TimeUnit {
    Seconds,
    Milliseconds,
    Unnamed,
}

/// Parses the depth, milliseconds and nodes in Banksia's `+0.30/18 1050 912345`.
fn banksia_figures(input: &[u8]) -> Parsed<'_, ScoreSuffix> {
    let nodes = (multispace1, digit1, alt((multispace1, tag(";"), tag(","), eof)));
    let milliseconds = peek(delimited(multispace1, counter, nodes));
    let suffix = |(depth, milliseconds)| ScoreSuffix {
        form: ScoreForm::WithDepth(DepthForm::Signed),
        depth: Some(depth),
        seconds: Some(f64::from(milliseconds) / 1000.0),
        mate_unit: None,
    };
    (preceded(tag("/"), counter), milliseconds).map(suffix).parse(input)
}

/// Parses the two depths and the milliseconds in OpenBench's `+0.57 17/28 583 363004`. The last number counts nodes.
fn openbench_figures(input: &[u8]) -> Parsed<'_, ScoreSuffix> {
    let suffix = |(_, depth, _, _, (_, milliseconds))| ScoreSuffix {
        form: ScoreForm::WithDepth(DepthForm::Signed),
        depth: Some(depth),
        seconds: Some(f64::from(milliseconds) / 1000.0),
        mate_unit: Some(MateUnit::Plies),
    };
    (multispace1, counter, tag("/"), counter, peek((multispace1, counter))).map(suffix).parse(input)
}

/// Matches what may follow OpenBench's lone `+0.57`: nothing, or the reason why the game ended.
fn nothing_more(input: &[u8]) -> Parsed<'_, ScoreSuffix> {
    let end = peek((multispace0, alt((eof, tag(", White "), tag(", Black "), tag(", Draw ")))));
    end.map(|_| ScoreSuffix { form: ScoreForm::Alone, depth: None, seconds: None, mate_unit: Some(MateUnit::Plies) })
        .parse(input)
}

/// The move or moves that the engine expected, in brackets.
fn line(input: &[u8]) -> Parsed<'_, &[u8]> {
    delimited((multispace0, tag("(")), take_till(|byte| byte == b')'), tag(")")).parse(input)
}

/// Parses a score in pawns with exactly two decimals, which engines write and people rarely do. A line may wrap after
/// the point.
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

fn signed_pawns(input: &[u8]) -> Parsed<'_, Option<ScoreValue>> {
    (sign, decimal).map(|(sign, count)| pawns(f64::from(sign.unwrap_or(1)) * count)).parse(input)
}

fn pawns(count: f64) -> Option<ScoreValue> {
    centipawns((count * 100.0).round() as i32)
}

pub(super) fn centipawns(count: i32) -> Option<ScoreValue> {
    let magnitude = count.unsigned_abs();
    (magnitude <= MAX_CENTIPAWNS && !MATES_IN_CENTIPAWNS.contains(&magnitude)).then_some(ScoreValue::Centipawns(count))
}

/// ChessBase's evaluation profile, such as `[%evp 0,2,19,31,-14]`. It gives a first ply, a last ply, and then the score
/// after each ply, in centipawns from White's point of view.
pub(super) struct Profile {
    pub first_ply: usize,
    pub values: Vec<Option<ScoreValue>>,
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
        values: scores.iter().map(|&score| centipawns(score)).collect(),
        span: command.span,
    })
}

/// The part of a comment that gives a score for each move of the main line.
pub(crate) fn profile_span(comment: &[u8]) -> Option<Span> {
    profile(comment).map(|profile| profile.span)
}
