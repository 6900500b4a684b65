//! A game's ratings, date, result and speed in one word, which is all that an index knows of its tags.

use super::field::Field;
use super::field_table::Computed;
use super::value::Value;
use crate::chess::rules::Color;
use crate::pgn::replay::{GameView, Status};
use crate::pgn::syntax::{Date, GameResult, KnownTag, SPEEDS, integer};
use crate::query::facts::GameFacts;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GameSummary(pub u64);

/// A part of the word, as its lowest bit and its width.
#[derive(Clone, Copy)]
struct Bits(u32, u32);

// In a part whose value may be missing, 0 stands for missing and every other number is one more than the value.
const WHITE_ELO: Bits = Bits(0, 14);
const BLACK_ELO: Bits = Bits(14, 14);
const YEAR: Bits = Bits(28, 14);
const MONTH: Bits = Bits(42, 4);
const DAY: Bits = Bits(46, 5);
const SPEED: Bits = Bits(51, 3);
const SOUNDNESS: Bits = Bits(54, 3);
const IS_COMPLETE: Bits = Bits(57, 1);
const RESULT: Bits = Bits(58, 3);
/// One bit for each colour that `--player` had. These are filled in for each question, and are not stored.
const SIDES: Bits = Bits(61, 2);
const RESULT_AND_SIDES: Bits = Bits(RESULT.0, RESULT.1 + SIDES.1);

/// What replaying a game showed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Soundness {
    Valid,
    /// Every move is legal, but the final position disproves the result.
    WrongResult,
    /// The game has an error, and its moves are known up to there.
    Illegal,
    /// The game has no usable starting position.
    NoPosition,
    Unsupported,
}

impl Soundness {
    const ALL: [Self; 5] = [Self::Valid, Self::WrongResult, Self::Illegal, Self::NoPosition, Self::Unsupported];

    fn of(game: &GameView<'_>) -> Self {
        match game.status() {
            Some(Status::Valid) => Self::Valid,
            Some(Status::Unsupported) => Self::Unsupported,
            _ if game.has_disproved_result() => Self::WrongResult,
            _ if game.last().is_some() => Self::Illegal,
            _ => Self::NoPosition,
        }
    }

    pub fn has_positions(self) -> bool {
        !matches!(self, Self::NoPosition | Self::Unsupported)
    }
}

impl GameSummary {
    /// The summary of a game that has been replayed.
    pub fn of(facts: &GameFacts<'_>) -> Self {
        let game = &facts.game;
        let elo = |tag| game.header.get(tag).and_then(|tag| integer(tag.value.of(game.text).trim_ascii()));
        let date = facts.date().unwrap_or_default();
        let result = GameResult::ALL.iter().position(|&result| result == game.outcome());
        let summary = Self(0)
            .with_optional(WHITE_ELO, elo(KnownTag::WhiteElo))
            .with_optional(BLACK_ELO, elo(KnownTag::BlackElo))
            .with_optional(YEAR, date.year.map(i64::from))
            .with_optional(MONTH, date.month.map(|month| i64::from(month) - 1))
            .with_optional(DAY, date.day.map(|day| i64::from(day) - 1))
            .with_optional(SPEED, facts.speed().map(|speed| speed as i64))
            .with(SOUNDNESS, Soundness::of(game) as u64)
            .with(RESULT, result.unwrap_or_default() as u64);
        let agrees = |(own, field): &(SummaryField, Field)| own.value(summary) == facts.value(field);
        summary.with(IS_COMPLETE, STORED_FIELDS.iter().all(agrees).into())
    }

    #[inline(always)]
    fn get(self, Bits(lowest, width): Bits) -> usize {
        (self.0 >> lowest & ((1 << width) - 1)) as usize
    }

    #[inline(always)]
    fn optional(self, bits: Bits) -> Option<usize> {
        self.get(bits).checked_sub(1)
    }

    #[inline(always)]
    fn with(self, Bits(lowest, _): Bits, value: u64) -> Self {
        Self(self.0 | value << lowest)
    }

    /// A value that does not fit is stored as missing.
    fn with_optional(self, bits: Bits, value: Option<i64>) -> Self {
        let fits = |value: &i64| (0..(1 << bits.1) - 1).contains(value);
        self.with(bits, value.filter(fits).map_or(0, |value| value as u64 + 1))
    }

    /// Whether each [`SummaryField`] has the value that the game's text gives it. It has not if a rating is absurd, for
    /// example, or if a tag such as `[Year "1953"]` stands in for a date.
    #[inline]
    pub fn is_complete(self) -> bool {
        self.get(IS_COMPLETE) == 1
    }

    #[inline]
    pub fn soundness(self) -> Soundness {
        Soundness::ALL.get(self.get(SOUNDNESS)).copied().unwrap_or(Soundness::NoPosition)
    }

    /// Every [`Self::result_code`] is less than this.
    pub const RESULT_CODES: usize = 1 << RESULT.1;

    /// The result's place in [`GameResult::ALL`].
    #[inline]
    pub fn result_code(self) -> usize {
        self.get(RESULT)
    }

    #[inline]
    pub fn result(self) -> GameResult {
        GameResult::ALL.get(self.result_code()).copied().unwrap_or(GameResult::Unknown)
    }

    /// The same as [`GameFacts::rating`].
    #[inline]
    pub fn rating(self, color: Color) -> Option<u16> {
        Some(self.rating_or_zero(color)).filter(|&elo| elo > 0)
    }

    /// This takes no branch, since a processor cannot foresee which games are rated.
    #[inline(always)]
    pub fn rating_or_zero(self, color: Color) -> u16 {
        let elo = (self.get(color.pick(WHITE_ELO, BLACK_ELO)) as u16).wrapping_sub(1);
        std::hint::select_unpredictable(elo < 10_000, elo, 0)
    }

    #[inline(always)]
    pub fn year_or_zero(self) -> u16 {
        (self.get(YEAR) as u16).saturating_sub(1)
    }

    #[inline]
    pub fn date(self) -> Date {
        let counted_from_one = |bits| Some(self.get(bits) as u16).filter(|&part| part > 0);
        let year = self.optional(YEAR).map(|year| year as u16);
        Date { year, month: counted_from_one(MONTH), day: counted_from_one(DAY) }
    }

    /// Notes that `--player` had this colour.
    pub fn with_player_as(self, color: Color) -> Self {
        self.with(SIDES, 1 << color as u8)
    }

    #[inline]
    pub fn has_player_as(self, color: Color) -> bool {
        self.get(SIDES) >> color as u8 & 1 == 1
    }

    /// The same as [`GameFacts::side`].
    #[inline]
    pub fn side(self) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.has_player_as(color))
    }
}

/// A field whose value a summary gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SummaryField {
    WhiteElo,
    BlackElo,
    Elo,
    Year,
    Speed,
    Result,
    WhitePoints,
    Color,
    Outcome,
}

/// The fields that do not depend on `--player`.
static STORED_FIELDS: std::sync::LazyLock<Vec<(SummaryField, Field)>> = std::sync::LazyLock::new(|| {
    let fields = ["WhiteElo", "BlackElo", "elo", "year", "speed", "result", "white_points"].map(Field::named);
    fields.into_iter().filter_map(|field| Some((SummaryField::of(&field)?, field))).collect()
});

impl SummaryField {
    /// Every [`Self::code`] is less than this.
    pub const CODES: usize = 1 << 15;

    #[inline]
    pub fn of(field: &Field) -> Option<Self> {
        Some(match field {
            Field::Tag { known: Some(KnownTag::WhiteElo), .. } => Self::WhiteElo,
            Field::Tag { known: Some(KnownTag::BlackElo), .. } => Self::BlackElo,
            Field::Computed(Computed::Elo) => Self::Elo,
            Field::Computed(Computed::Year) => Self::Year,
            Field::Computed(Computed::Speed) => Self::Speed,
            Field::Computed(Computed::Result) => Self::Result,
            Field::Computed(Computed::WhitePoints) => Self::WhitePoints,
            Field::Computed(Computed::Color) => Self::Color,
            Field::Computed(Computed::Outcome) => Self::Outcome,
            _ => return None,
        })
    }

    /// A small number that settles the field's value, so that a test of the value need be made only once for each.
    #[inline(always)]
    pub fn code(self, summary: GameSummary) -> usize {
        match self {
            Self::WhiteElo => summary.get(WHITE_ELO),
            Self::BlackElo => summary.get(BLACK_ELO),
            Self::Elo => rating_sum(summary).map_or(0, usize::from),
            Self::Year => summary.get(YEAR),
            Self::Speed => summary.get(SPEED),
            Self::Result | Self::WhitePoints | Self::Color | Self::Outcome => summary.get(RESULT_AND_SIDES),
        }
    }

    #[inline]
    pub fn value(self, summary: GameSummary) -> Value<'static> {
        let number = |bits| summary.optional(bits).map(Value::count).into();
        match self {
            Self::WhiteElo => number(WHITE_ELO),
            Self::BlackElo => number(BLACK_ELO),
            Self::Elo => rating_sum(summary).map(|sum| Value::number(f64::from(sum) / 2.0)).into(),
            Self::Year => number(YEAR),
            Self::Speed => summary.optional(SPEED).and_then(|speed| SPEEDS.get(speed).copied()).into(),
            Self::Result => summary.result().name().into(),
            Self::WhitePoints => Value::points(summary.result(), Color::White),
            Self::Color => summary.side().map(Color::key).into(),
            Self::Outcome => Value::outcome(summary.result(), summary.side()),
        }
    }
}

#[inline(always)]
fn rating_sum(summary: GameSummary) -> Option<u16> {
    Some(summary.rating(Color::White)? + summary.rating(Color::Black)?)
}
