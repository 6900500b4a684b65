//! A game's result, in the Result tag and after the moves. Every spelling of one is here.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::{all_consuming, opt, value};

use crate::chess::notation::{NO_MATCH, Parsed, dash, spelling};
use crate::chess::rules::{Color, VariantEnd};

/// The result of a game. It prints as PGN writes it.
///
/// ```
/// use chesstool::{Color, Game, GameResult};
///
/// let mut game: Game = "1. f3 e5 2. g4 Qh4# 0-1".parse()?;
/// assert_eq!(game.game_result(), GameResult::Win(Color::Black));
/// game.set_result(GameResult::Unknown);
/// assert_eq!(game.game_result().to_string(), "*");
/// # Ok::<(), chesstool::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `*`: the game is unfinished, or its result is not known.
    Unknown,
    /// `0-0`: neither player came. The standard has no such result, but arbiters do.
    BothLose,
    /// `1/2-0` or `0-1/2`: an arbiter gives one side half a point, and the other none.
    HalfPointFor(Color),
}

impl GameResult {
    pub(crate) const ALL: [Self; 7] = [
        Self::Win(Color::White),
        Self::Draw,
        Self::Win(Color::Black),
        Self::Unknown,
        Self::BothLose,
        Self::HalfPointFor(Color::White),
        Self::HalfPointFor(Color::Black),
    ];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Win(color) => color.pick("1-0", "0-1"),
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
            Self::BothLose => "0-0",
            Self::HalfPointFor(color) => color.pick("1/2-0", "0-1/2"),
        }
    }

    /// The marker that ends the movetext. A double loss is written `*`, since other programs would read `0-0` as
    /// castling.
    pub(crate) const fn marker(self) -> &'static str {
        if matches!(self, Self::BothLose) { "*" } else { self.name() }
    }

    /// The same result with the colours swapped.
    pub(crate) fn flipped(self) -> Self {
        match self {
            Self::Win(color) => Self::Win(!color),
            Self::HalfPointFor(color) => Self::HalfPointFor(!color),
            Self::Draw | Self::Unknown | Self::BothLose => self,
        }
    }

    /// The half points that `color` scores, if there is a result.
    pub fn half_points(self, color: Color) -> Option<u8> {
        match self {
            Self::Win(winner) if winner == color => Some(2),
            Self::HalfPointFor(favoured) if favoured == color => Some(1),
            Self::Win(_) | Self::BothLose | Self::HalfPointFor(_) => Some(0),
            Self::Draw => Some(1),
            Self::Unknown => None,
        }
    }

    /// The meaning of a Result tag's value.
    #[inline]
    pub(crate) fn from_tag(text: &[u8]) -> Option<Self> {
        match text {
            b"1-0" => Some(Self::Win(Color::White)),
            b"0-1" => Some(Self::Win(Color::Black)),
            b"1/2-1/2" | b"1/2" | b"\xc2\xbd" => Some(Self::Draw),
            _ => all_consuming(game_result)
                .parse(text.trim_ascii())
                .ok()
                .map(|(_, found)| found)
                .or_else(|| Self::from_forfeit(text)),
        }
    }

    /// Parses the results that pairing programs give to games that were not played.
    pub(crate) fn from_forfeit(text: &[u8]) -> Option<Self> {
        match text.trim_ascii() {
            b"+/-" | b"+:-" | b"+--" | b"+-" | b"1-0F" | b"1F-0F" => Some(Self::Win(Color::White)),
            b"-/+" | b"-:+" | b"--+" | b"-+" | b"0-1F" | b"0F-1F" => Some(Self::Win(Color::Black)),
            b"-/-" | b"-:-" | b"---" | b"0F-0F" => Some(Self::BothLose),
            _ => None,
        }
    }
}

impl From<VariantEnd> for GameResult {
    fn from(end: VariantEnd) -> Self {
        match end {
            VariantEnd::Won(winner) => Self::Win(winner),
            VariantEnd::Drawn => Self::Draw,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The results that the standard has, as it spells them.
const STANDARD: [GameResult; 4] =
    [GameResult::Win(Color::White), GameResult::Win(Color::Black), GameResult::Draw, GameResult::Unknown];

/// The text before the result, if `text` ends with a standard result.
pub(crate) fn before_final_result(text: &[u8]) -> Option<&[u8]> {
    STANDARD.iter().find_map(|result| text.strip_suffix(result.name().as_bytes()))
}

/// Whether a word is a prefix of a standard result.
pub(super) fn starts_result(word: &[u8]) -> bool {
    STANDARD.iter().any(|result| result.name().as_bytes().starts_with(word))
}

/// Whether a word is within one edit of `1-0` or `0-1`.
pub(crate) fn is_like_result(word: &str) -> bool {
    Color::ALL.into_iter().any(|winner| strsim::levenshtein(GameResult::Win(winner).name(), word) <= 1)
}

/// Parses a lone `1/2` as a draw, unless it may be a longer result that was cut off.
pub(super) fn lone_half(input: &[u8]) -> Parsed<'_, GameResult> {
    let (rest, draw) = value(GameResult::Draw, alt((tag("1/2"), tag("½")))).parse(input)?;
    if matches!(rest, [b'\n' | b'\r' | b')', ..] | [b' ', b'\n' | b'\r' | b'{', ..]) {
        Ok((rest, draw))
    } else {
        Err(NO_MATCH)
    }
}

/// Parses a result in any spelling, including `0-0`.
pub(super) fn game_result<'a>(input: &'a [u8]) -> Parsed<'a, GameResult> {
    match input {
        [b'*', rest @ ..] => return Ok((rest, GameResult::Unknown)),
        [b'1', b'-', b'0', b'\n' | b'\r', ..] => return Ok((&input[3..], GameResult::Win(Color::White))),
        [b'0', b'-', b'1', b'\n' | b'\r', ..] => return Ok((&input[3..], GameResult::Win(Color::Black))),
        [b'1', b'/', b'2', b'-', b'1', b'/', b'2', b'\n' | b'\r', ..] => return Ok((&input[7..], GameResult::Draw)),
        _ => {}
    }
    let half_points = |input: &'a [u8]| match input {
        // `½` as Windows and Latin-1 write it.
        [0xbd, rest @ ..] => Ok((rest, 1)),
        _ => spelling(input, &[("1/2", 1), ("½", 1), ("0.5", 1), ("1", 2), ("0", 0)]),
    };
    let link = (opt(tag(" ")), alt((dash, value((), tag(":")))), opt(tag(" ")));
    let (rest, (white, _, black)) = (half_points, link, half_points).parse(input)?;
    let found = match (white, black) {
        _ if rest.first().is_some_and(u8::is_ascii_alphanumeric) || dash(rest).is_ok() => return Err(NO_MATCH),
        (2, 0) => GameResult::Win(Color::White),
        (0, 2) => GameResult::Win(Color::Black),
        (1, 1) => GameResult::Draw,
        (0, 0) => GameResult::BothLose,
        (1, 0) => GameResult::HalfPointFor(Color::White),
        (0, 1) => GameResult::HalfPointFor(Color::Black),
        _ => return Err(NO_MATCH),
    };
    Ok((rest, found))
}
