//! The grammar of one move: SAN, long algebraic and UCI, as people and programs spell them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;
use nom::combinator::{all_consuming, not, opt, value};
use nom::sequence::{delimited, preceded, terminated};

use super::{Language, NO_MATCH, Parsed, byte, spelling};
use crate::chess::rules::{Role, Square, Wing};

/// What a move says, before any position is consulted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Written {
    pub action: Action,
    pub mark: Mark,
}

/// What a written move does, apart from its check mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    PieceMove {
        /// `None` if no piece letter is written. The mover is then a pawn, unless both `file` and `rank` are given, in
        /// which case it is whatever stands on that square.
        role: Option<Role>,
        file: Option<u8>,
        rank: Option<u8>,
        captures: bool,
        to: Square,
        promotion: Option<Role>,
    },
    Castle(Wing),
    Pass,
    /// `N@f3`, which exists only in variants. `role` is `None` for a piece that chess does not have.
    Drop {
        role: Option<Role>,
        to: Square,
    },
}

/// The check or mate mark after a written move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    None,
    /// `+`, or `++`, which some write for double check and some for mate.
    Check,
    Mate,
}

/// Parses `text` as one move with nothing after it.
pub(crate) fn whole_move(text: &[u8], language: &Language) -> Option<Written> {
    let (_, (action, mark)) = all_consuming((|input| move_action(input, language), opt(move_mark))).parse(text).ok()?;
    Some(Written { action, mark: mark.unwrap_or(Mark::None) })
}

/// Parses a word that would be a move if its squares were in small letters, such as `E4` or `NF3`.
pub(crate) fn move_in_capitals(word: &[u8]) -> Option<Written> {
    let has_capital_file = word.windows(2).any(|pair| matches!(pair, [b'A'..=b'H', b'1'..=b'8']));
    whole_move(without_signs(&word.to_ascii_lowercase()), &Language::ENGLISH).filter(|_| has_capital_file)
}

/// Strips the `!`, `?` and punctuation that may follow a move.
pub(crate) fn without_signs(word: &[u8]) -> &[u8] {
    &word[..word.iter().rposition(|byte| !b"!?,.".contains(byte)).map_or(0, |last| last + 1)]
}

pub(crate) fn move_action<'a>(input: &'a [u8], language: &Language) -> Parsed<'a, Action> {
    if let [b'b', after_letter @ ..] = input
        && language.is_english()
        && let Ok((rest, action @ Action::PieceMove { file, rank, to, .. })) =
            piece_move_after_letter(Some(Role::Bishop), after_letter, language)
        && (file.is_some() || rank.is_none() && !matches!(to.file(), 0 | 2))
    {
        // No pawn on the b-file could make this move in any position, so the `b` means a bishop.
        return Ok((rest, action));
    }
    piece_move(input, language).or_else(|_| alt((castle, pass, |input| drop(input, language))).parse(input))
}

pub(crate) fn move_mark(input: &[u8]) -> Parsed<'_, Mark> {
    spelling(
        input,
        &[
            ("++", Mark::Check),
            ("+", Mark::Check),
            ("#", Mark::Mate),
            ("†", Mark::Check),
            ("‡", Mark::Mate),
            ("ch", Mark::Check),
        ],
    )
}

/// Parses a hyphen, or the Unicode dash or minus sign that a word processor puts in its place.
pub(crate) fn dash(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [b'-', rest @ ..] | [0xe2, 0x80, 0x90..=0x95, rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => Ok((rest, ())),
        _ => Err(NO_MATCH),
    }
}

fn piece_move<'a>(input: &'a [u8], language: &Language) -> Parsed<'a, Action> {
    let (input, role) = opt(|input| language.role(input)).parse(input)?;
    piece_move_after_letter(role, input, language)
}

/// Parses the part of a move that follows the piece's letter. `role` is `None` if there was no letter.
fn piece_move_after_letter<'a>(role: Option<Role>, input: &'a [u8], language: &Language) -> Parsed<'a, Action> {
    let file = |input| file(input, language);
    let square = || (file, rank).map(|(file, rank)| Square::at(file, rank));
    let target = || (opt(separator), square());
    let (input, (file, rank, (separator, to))) =
        alt(((opt(file), opt(rank), target()), target().map(|target| (None, None, target)))).parse(input)?;
    // No pawn's move looks like `2e4`, `-e4` or `ee4`.
    let is_odd_for_pawn = match file {
        None => rank.is_some() || separator == Some(Separator::Dash),
        Some(file) => rank.is_none() && file == to.file(),
    };
    if role.is_none() && is_odd_for_pawn {
        return Err(NO_MATCH);
    }
    let (input, colon) = opt(tag(":")).parse(input)?;
    let (input, promotion) = match role {
        // Unless the move ends on a back rank, `N` and `D` are Scid's signs for a novelty and a diagram.
        _ if matches!(input, [b'N' | b'D', ..]) && !matches!(to.rank(), 0 | 7) => (input, None),
        None | Some(Role::Pawn) => opt(|input| promotion(input, language)).parse(input)?,
        Some(_) => (input, None),
    };
    let captures = separator == Some(Separator::Capture) || colon.is_some();
    Ok((input, Action::PieceMove { role, file, rank, captures, to, promotion }))
}

pub(super) fn file<'a>(input: &'a [u8], language: &Language) -> Parsed<'a, u8> {
    match input {
        [letter @ b'a'..=b'h', rest @ ..] => Ok((rest, letter - b'a')),
        [0x80..=0xff, ..] if language.is_russian() => spelling(input, &[("а", 0), ("с", 2), ("е", 4)]),
        _ => Err(NO_MATCH),
    }
}

fn rank(input: &[u8]) -> Parsed<'_, u8> {
    byte(input, |digit| matches!(digit, b'1'..=b'8').then(|| digit - b'1'))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Capture,
    Dash,
}

fn separator(input: &[u8]) -> Parsed<'_, Separator> {
    // The last sign is the Cyrillic letter that looks like an x.
    let captures = ["x", "X", ":", "×", "х"].map(|sign| (sign, Separator::Capture));
    spelling(input, &captures).or_else(|_| value(Separator::Dash, dash).parse(input))
}

pub(super) fn capture_sign(input: &[u8]) -> Parsed<'_, ()> {
    separator.map_opt(|found| (found == Separator::Capture).then_some(())).parse(input)
}

pub(super) fn promotion<'a>(input: &'a [u8], language: &Language) -> Parsed<'a, Role> {
    // UCI's lower-case promotion letters are English, whatever the language.
    let small = |input| {
        byte(input, |letter| Role::from_letter(letter).filter(|_| letter.is_ascii_lowercase() && letter != b'p'))
    };
    let piece = || alt((|input| language.role(input), small));
    alt((preceded(opt(alt((tag("="), tag("/")))), piece()), delimited(tag("("), piece(), tag(")")))).parse(input)
}

fn castle(input: &[u8]) -> Parsed<'_, Action> {
    // The last two letters are Cyrillic.
    let letter = |input| spelling(input, &[("O", ()), ("o", ()), ("О", ()), ("о", ())]);
    let o_or_zero = || alt((letter, value((), tag("0"))));
    let dashed = preceded((o_or_zero(), dash, o_or_zero()), opt((dash, o_or_zero())).map(|third| third.is_some()));
    let bare = preceded(tag("OO"), opt(tag("O")).map(|third| third.is_some()));
    // More digits or a dot would make the zeros part of a number.
    let zeros = preceded(tag("00"), terminated(opt(tag("0")), not(one_of("0123456789.")))).map(|third| third.is_some());
    alt((dashed, bare, zeros))
        .map(|is_long| Action::Castle(if is_long { Wing::Queen } else { Wing::King }))
        .parse(input)
}

fn pass(input: &[u8]) -> Parsed<'_, Action> {
    spelling(input, &["--", "Z0", "0000", "@@@@", "<>"].map(|null| (null, Action::Pass)))
}

fn drop<'a>(input: &'a [u8], language: &Language) -> Parsed<'a, Action> {
    let (input, role) = match (language.role(input), input) {
        (Ok((rest, role)), _) => (rest, Some(role)),
        (_, [b'@', ..]) => (input, Some(Role::Pawn)),
        // UCI has the English letters, and some write them in lower case.
        (_, [letter, rest @ ..]) if letter.is_ascii_uppercase() || matches!(letter, b'p' | b'b') => {
            (rest, Role::from_letter(*letter).filter(|&role| role == Role::Pawn || language.is_english()))
        }
        _ => return Err(NO_MATCH),
    };
    let square = (|input| file(input, language), rank).map(|(file, rank)| Square::at(file, rank));
    preceded(tag("@"), square).map(|to| Action::Drop { role, to }).parse(input)
}
