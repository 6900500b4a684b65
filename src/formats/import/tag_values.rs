//! Converting cells to the form that their tags have in PGN.

use std::borrow::Cow;

use chrono::DateTime;

use super::doubts::Trouble;
use super::row::is_null;
use crate::chess::rules::Color;
use crate::pgn::syntax::{DateReading, GameResult, KnownTag, integer, means_unknown, read_date};

/// A cell, read as the value of some tag.
pub(super) struct TagValue<'a> {
    pub text: Cow<'a, [u8]>,
    /// The time of day that came with a date.
    pub time: Option<Cow<'a, [u8]>>,
    /// Why the value cannot be understood, if it cannot. Such a value is kept as it is written.
    pub trouble: Option<Trouble>,
}

impl<'a> TagValue<'a> {
    pub fn read(tag: &str, cell: &'a [u8]) -> Self {
        let plain = Self { text: cell.into(), time: None, trouble: None };
        let is_rating = tag.ends_with("Elo");
        let is_whole_number = is_rating || ["RatingDiff", "FideId", "Round"].iter().any(|end| tag.ends_with(end));
        let is_date = tag.ends_with("Date");
        if !(is_whole_number || is_date || tag == "Result") {
            plain
        } else if is_null(cell) {
            Self { text: Cow::default(), ..plain }
        } else if is_date {
            read_utc_date(tag, cell).unwrap_or_else(|| read_date_cell(cell))
        } else if is_whole_number {
            // A column of whole numbers is saved with fractions once any value in it is missing.
            let number = cell.strip_suffix(b".0").or(cell.strip_suffix(b",0")).unwrap_or(cell);
            let text = is_rating.then(|| ungrouped(number)).flatten().map_or(Cow::Borrowed(number), Cow::Owned);
            let is_unreadable = is_rating && integer(&text).is_none() && !means_unknown(&text);
            Self { text, trouble: is_unreadable.then_some(Trouble::UnreadableRating), ..plain }
        } else if let Some(text) = result_as_typed(cell) {
            Self { text: text.as_bytes().into(), ..plain }
        } else if let Some(result) = result_of_winner(cell) {
            Self { text: result.name().as_bytes().into(), ..plain }
        } else {
            let is_unreadable = GameResult::from_tag(cell).is_none() && !means_unknown(cell);
            Self { trouble: is_unreadable.then_some(Trouble::UnreadableResult), ..plain }
        }
    }
}

/// A result in a spelling of spreadsheets and pairing programs that PGN does not have, as a Result tag would give it.
fn result_as_typed(cell: &[u8]) -> Option<&'static str> {
    if GameResult::from_tag(cell).is_some() {
        return None;
    }
    let typed =
        str::from_utf8(cell).ok()?.to_lowercase().replace([' ', '(', ')'], "").replace(',', ".").replace(".0", "");
    let forfeited = ["forfeit", "ff", "f", "kampflos"].iter().find_map(|word| typed.strip_suffix(word));
    let typed_forfeit = GameResult::from_forfeit(typed.as_bytes());
    match forfeited.and_then(|score| GameResult::from_tag(score.as_bytes())).or(typed_forfeit) {
        Some(GameResult::Win(winner)) => Some(winner.pick("+/-", "-/+")),
        Some(GameResult::BothLose) => Some("-/-"),
        _ if ["=", "=-=", "remis", "remise", "tablas", "patta"].contains(&typed.as_str()) => Some("1/2-1/2"),
        _ => GameResult::from_tag(typed.as_bytes()).map(GameResult::name),
    }
}

/// The result that a cell gives by naming the side that won.
pub(super) fn result_of_winner(cell: &[u8]) -> Option<GameResult> {
    let is = |word: &str| word.as_bytes().eq_ignore_ascii_case(cell);
    let winner = Color::ALL.into_iter().find(|color| is(color.key()));
    winner.map(GameResult::Win).or(is("draw").then_some(GameResult::Draw))
}

/// The name of the time tag that goes with a date tag, such as UTCTime for UTCDate.
pub(super) fn time_tag(date_tag: &str) -> Option<String> {
    Some(format!("{}Time", date_tag.strip_suffix("Date")?))
}

/// Converts a timestamp for the UTCDate tag to UTC. One with an offset, such as `2024-12-31 20:00:00-05:00`, may fall
/// on another day there.
fn read_utc_date(tag: &str, cell: &[u8]) -> Option<TagValue<'static>> {
    let text = str::from_utf8(cell).ok().filter(|_| tag == KnownTag::UtcDate.name())?;
    let instant = DateTime::parse_from_rfc3339(text).ok()?.naive_utc();
    let date = instant.format("%Y.%m.%d").to_string().into_bytes();
    let time = instant.time().to_string().into_bytes();
    Some(TagValue { text: date.into(), time: Some(time.into()), trouble: None })
}

/// Reads a date as tables write it, such as `2024-03-20`, perhaps with a time after it.
fn read_date_cell(cell: &[u8]) -> TagValue<'_> {
    let colon = memchr::memchr(b':', cell).unwrap_or(0);
    let (day, time) = match cell[..colon].iter().rposition(|byte| b"T ".contains(byte)) {
        Some(gap) => (&cell[..gap], &cell[gap + 1..]),
        None => (cell, &[][..]),
    };
    let as_written = |trouble| TagValue { text: cell.into(), time: None, trouble: Some(trouble) };
    let text = match read_date(day) {
        DateReading::Standard(_) => day.into(),
        DateReading::Loose(date) => date.to_string().into_bytes().into(),
        DateReading::Ambiguous(..) => return as_written(Trouble::AmbiguousDate),
        DateReading::Impossible | DateReading::Unreadable => return as_written(Trouble::UnreadableDate),
    };
    // A column of dates is often saved as timestamps at midnight, which say nothing about the time of day.
    let is_midnight = !time.iter().any(|byte| matches!(byte, b'1'..=b'9'));
    TagValue { text, time: (!is_midnight).then_some(time.into()), trouble: None }
}

/// Removes the thousands separator from a rating that a spreadsheet has written as `2,500`, `2.500` or `2 500`.
fn ungrouped(rating: &[u8]) -> Option<Vec<u8>> {
    let (thousands, rest) = rating.split_first()?;
    let (sign, units) = rest.split_last_chunk::<3>()?;
    [",", ".", " ", "'", "’", "\u{a0}", "\u{202f}"].iter().find(|known| known.as_bytes() == sign)?;
    let digits = [&[*thousands], &units[..]].concat();
    digits.iter().all(u8::is_ascii_digit).then_some(digits)
}
