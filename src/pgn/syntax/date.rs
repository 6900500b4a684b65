//! Dates in tags: `1992.11.04`, with `?` for what is unknown, and the ways people write them instead.

use std::fmt;

/// A date of which any part may be unknown. Unknown parts sort before known ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Date {
    pub year: Option<u16>,
    pub month: Option<u16>,
    pub day: Option<u16>,
}

/// The outcome of parsing a date.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DateReading {
    Standard(Date),
    /// The date is not in the standard form, but can be read only one way.
    Loose(Date),
    /// Only the year is certain, and so only that is kept.
    Ambiguous(Date, DateDoubt),
    /// There is no such day.
    Impossible,
    Unreadable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DateDoubt {
    /// The day and the month could be either way round.
    Order,
    /// The month could be a season's second year, as in 2010/11.
    Season,
}

impl DateReading {
    pub fn date(self) -> Option<Date> {
        match self {
            Self::Standard(date) | Self::Loose(date) | Self::Ambiguous(date, _) => Some(date),
            Self::Impossible | Self::Unreadable => None,
        }
    }
}

impl Date {
    #[inline]
    fn exists(self) -> bool {
        self.last_day().is_some_and(|last| self.day.is_none_or(|day| (1..=last).contains(&day)))
    }

    /// The last day that the date's month can have, or `None` if there is no such month.
    #[inline]
    fn last_day(self) -> Option<u16> {
        let is_leap = |year: u16| year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        match self.month {
            Some(2) if self.year.is_none_or(is_leap) => Some(29),
            Some(2) => Some(28),
            Some(4 | 6 | 9 | 11) => Some(30),
            None | Some(1..=12) => Some(31),
            Some(_) => None,
        }
    }

    /// The ranges of days that the date may stand for, each as its first and last day in the form `[year, month, day]`.
    /// A date without a year has none.
    pub fn runs_of_days(self) -> impl Iterator<Item = [[u16; 3]; 2]> {
        self.month.map_or(1..=12, |month| month..=month).filter_map(move |month| {
            let in_month = Self { month: Some(month), ..self };
            let last = self.day.or(in_month.last_day()).filter(|_| in_month.exists())?;
            Some([[self.year?, month, self.day.unwrap_or(1)], [self.year?, month, last]])
        })
    }

    pub fn parts(self) -> [Option<u16>; 3] {
        [self.year, self.month, self.day]
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |value: Option<u16>, width: usize| {
            value.map_or_else(|| "?".repeat(width), |value| format!("{value:0width$}"))
        };
        write!(f, "{}.{}.{}", part(self.year, 4), part(self.month, 2), part(self.day, 2))
    }
}

/// The text is neither a short number nor question marks.
struct NoPart;

/// Parses one part of a date: up to four digits, or question marks, which give `None`.
#[inline(always)]
fn part(text: &[u8]) -> Result<Option<u16>, NoPart> {
    if text.len() <= 4 && text.iter().all(u8::is_ascii_digit) && !text.is_empty() {
        return Ok(Some(text.iter().fold(0, |sum, digit| sum * 10 + u16::from(digit - b'0'))));
    }
    if text.iter().all(|&byte| byte == b'?') { Ok(None) } else { Err(NoPart) }
}

#[inline]
pub(crate) fn read_date(text: &[u8]) -> DateReading {
    if let [_, _, _, _, b'.', _, _, b'.', _, _] = text
        && let (Ok(year), Ok(month), Ok(day)) = (part(&text[..4]), part(&text[5..7]), part(&text[8..]))
    {
        let date = Date { year, month, day };
        return if date.exists() && year != Some(0) { DateReading::Standard(date) } else { loose(date) };
    }
    read_loose_date(text.trim_ascii()).unwrap_or(DateReading::Unreadable)
}

/// Some programs write 0 for a part that is unknown.
#[cold]
fn loose(date: Date) -> DateReading {
    let [year, month, day] = [date.year, date.month, date.day].map(|part| part.filter(|&part| part != 0));
    let date = Date { year, month, day };
    if date.exists() { DateReading::Loose(date) } else { DateReading::Impossible }
}

/// Whether a tag's value is a way of saying that it is not known.
pub(crate) fn means_unknown(value: &[u8]) -> bool {
    let words: [&[u8]; 6] = [b"unknown", b"unrated", b"none", b"n/a", b"na", b"nr"];
    value.iter().all(|byte| b"?.- ".contains(byte))
        || words.iter().any(|word| word.eq_ignore_ascii_case(value.trim_ascii()))
}

/// Whether two numbers may be the years of a season, as in 2010/11, rather than a year and a month.
fn is_season(year: &[u8], next: &[u8]) -> bool {
    let follows = matches!((part(year), part(next)), (Ok(Some(year)), Ok(Some(next))) if (year + 1) % 100 == next);
    follows && year.len() == 4 && next.len() == 2
}

#[cold]
fn read_loose_date(text: &[u8]) -> Result<DateReading, NoPart> {
    const MONTHS: [&[u8]; 12] =
        [b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov", b"dec"];
    const WEEKDAYS: [&[u8]; 7] = [b"mon", b"tue", b"wed", b"thu", b"fri", b"sat", b"sun"];
    let place_in = |names: &[&[u8]], word: &[u8]| {
        names.iter().position(|name| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(name)))
    };
    let month_named = |word| place_in(&MONTHS, word).map(|index| Some(index as u16 + 1)).ok_or(NoPart);
    let words = text
        .split(|byte| b"./-, ".contains(byte))
        .filter(|word| !word.is_empty() && place_in(&WEEKDAYS, word).is_none());
    let (year, month, day) = match words.take(4).collect::<Vec<_>>()[..] {
        _ if means_unknown(text) => (None, None, None),
        [] => (None, None, None),
        [year] if year.len() == 4 || matches!(part(year), Ok(None)) => (part(year)?, None, None),
        [year, next] if is_season(year, next) && text[4] != b'.' => {
            return Ok(DateReading::Ambiguous(Date { year: part(year)?, ..Date::default() }, DateDoubt::Season));
        }
        [year, month] | [month, year] if year.len() == 4 && part(year).is_ok() => {
            (part(year)?, month_named(month).or(part(month))?, None)
        }
        [year, month, day] if year.len() == 4 && part(year).is_ok() => {
            (part(year)?, month_named(month).or(part(month))?, part(day)?)
        }
        [month, day, year] | [day, month, year] if year.len() == 4 && month_named(month).is_ok() => {
            (part(year)?, month_named(month)?, part(day)?)
        }
        [first, second, year] if year.len() == 4 => match (part(first)?, part(second)?) {
            (day @ Some(13..), month) | (month, day @ Some(13..)) => (part(year)?, month, day),
            (month, day) if month == day => (part(year)?, month, day),
            _ => return Ok(DateReading::Ambiguous(Date { year: part(year)?, ..Date::default() }, DateDoubt::Order)),
        },
        _ => return Err(NoPart),
    };
    Ok(loose(Date { year, month, day }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_only_one_way() {
        let read = |text: &str| match read_date(text.as_bytes()) {
            DateReading::Standard(date) => format!("standard {date}"),
            DateReading::Loose(date) => format!("loose {date}"),
            DateReading::Ambiguous(date, _) => format!("ambiguous {date}"),
            other => format!("{other:?}"),
        };
        for (text, expected) in [
            ("2024.02.29", "standard 2024.02.29"),
            ("1997.??.??", "standard 1997.??.??"),
            ("2023.02.29", "Impossible"),
            ("1840", "loose 1840.??.??"),
            ("?", "loose ????.??.??"),
            ("2020-3-7", "loose 2020.03.07"),
            ("25/12/2020", "loose 2020.12.25"),
            ("12/25/2020", "loose 2020.12.25"),
            ("Wed Jan 13 2021", "loose 2021.01.13"),
            ("4 July 1976", "loose 1976.07.04"),
            ("01/02/2024", "ambiguous 2024.??.??"),
            ("2010/11", "ambiguous 2010.??.??"),
            ("2010/10", "loose 2010.10.??"),
            ("last year", "Unreadable"),
            ("1890.05.00", "loose 1890.05.??"),
            ("0000.00.00", "loose ????.??.??"),
            ("?.??.??", "loose ????.??.??"),
            ("Unknown", "loose ????.??.??"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }
}
