//! Lists of numbers such as `5,10-20,100-`.

use std::ops::RangeInclusive;
use std::str::FromStr;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Ranges(Vec<RangeInclusive<u64>>);

impl Ranges {
    pub fn contains(&self, number: u64) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }

    pub fn last(&self) -> u64 {
        self.0.iter().map(|range| *range.end()).max().unwrap_or(0)
    }
}

impl FromStr for Ranges {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let last = if last.trim().is_empty() { Ok(u64::MAX) } else { last.trim().parse() };
            match (first.trim().parse(), last) {
                (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
                _ => Err(format!("`{part}` is not a number or a rising range, such as 5, 10-20 or 30-")),
            }
        };
        text.split(',').map(range).collect::<Result<_, _>>().map(Self)
    }
}
