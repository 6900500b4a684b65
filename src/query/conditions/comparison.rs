//! Testing one field's value against what a condition gives.

use std::cmp::Ordering;

use foldhash::HashSet;

use super::pattern::Pattern;
use crate::pgn::syntax::{Date, read_date};
use crate::query::fields::{Field, Value, natural_key};

#[derive(Debug, Clone)]
pub(crate) enum Test {
    /// The field has a value, and it is not `false`.
    Holds,
    Matches {
        pattern: Pattern,
        wanted: bool,
    },
    Compare(Comparison, Operand),
    /// The value is at least the first operand, and at most the second.
    Between(Operand, Operand),
    /// The value equals one of many, which are looked up and not tried in turn.
    Among {
        texts: HashSet<Vec<u8>>,
        numbers: HashSet<u64>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone)]
pub(crate) enum Operand {
    Number(f64),
    /// A date, which is compared only as far as it is given, so `Date = 2020.03` matches all of March.
    Date(Date),
    /// A round's [`natural_key`], and its number of runs of digits or of other characters. Only that many runs of a
    /// value are compared.
    Parts(Vec<u8>, usize),
    Text(String),
}

impl Comparison {
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    #[inline]
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

/// A number as a key for a hash set. Positive and negative zero get the same key.
pub(super) fn number_key(number: f64) -> u64 {
    (number + 0.0).to_bits()
}

impl Test {
    pub fn passes_for(&self, field: &Field, value: &Value<'_>) -> bool {
        // If a game has no names, its players are unknown, so even `player != X` fails. Any other empty list passes
        // `!=`: a game without findings has none that is X.
        !(field.is_player() && matches!(value, Value::List(names) if names.is_empty())) && self.passes(value)
    }

    fn passes(&self, value: &Value<'_>) -> bool {
        match (self, value) {
            (_, Value::Missing) => false,
            // `player != X` means that neither is X.
            (Self::Compare(Comparison::NotEqual, _) | Self::Matches { wanted: false, .. }, Value::List(items)) => {
                items.iter().all(|item| self.passes(item))
            }
            (_, Value::List(items)) => items.iter().any(|item| self.passes(item)),
            (Self::Among { texts, numbers }, _) => {
                texts.contains(&*value.to_bytes())
                    || value.as_number().is_some_and(|number| numbers.contains(&number_key(number)))
            }
            (Self::Between(first, last), _) => {
                first.order_of(value).is_some_and(Ordering::is_ge) && last.order_of(value).is_some_and(Ordering::is_le)
            }
            // A table's column of truth values has become a tag.
            (Self::Holds, Value::Text(text)) => !text.eq_ignore_ascii_case(b"false"),
            (Self::Holds, _) => *value != Value::Bool(false),
            (Self::Matches { pattern, wanted }, _) => pattern.is_match(&value.to_bytes()) == *wanted,
            (Self::Compare(comparison, Operand::Date(given)), _) => {
                read_date(&value.to_bytes()).date().is_some_and(|date| holds_for_each_day(date, *comparison, *given))
            }
            (Self::Compare(comparison, operand), _) => match operand.order_of(value) {
                Some(order) => comparison.accepts(order),
                // Text that is not a number is unequal to every number.
                None => *comparison == Comparison::NotEqual && matches!(operand, Operand::Number(_)),
            },
        }
    }
}

impl Operand {
    /// How `value` compares with this operand.
    fn order_of(&self, value: &Value<'_>) -> Option<Ordering> {
        match self {
            Self::Number(number) => value.as_number()?.partial_cmp(number),

            Self::Text(text) => Some(value.to_bytes().as_ref().cmp(text.as_bytes())),
            Self::Parts(parts, count) => {
                let text = value.to_bytes();
                let mut key = Vec::new();
                let runs = text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
                natural_key(&mut key, &text[..runs.take(*count).map(<[u8]>::len).sum()]);
                text.first()?.is_ascii_digit().then(|| key.cmp(parts))
            }
            // A date with unknown parts has no single order.
            Self::Date(_) => None,
        }
    }
}

/// A date with unknown parts stands for all its days, so `1970.??.??` is on or after `1970.01.01`.
fn holds_for_each_day(date: Date, comparison: Comparison, given: Date) -> bool {
    let order = |day: [u16; 3]| {
        let orders = day.into_iter().zip(given.parts()).map_while(|(own, given)| Some(own.cmp(&given?)));
        orders.fold(Ordering::Equal, Ordering::then)
    };
    let holds_for_run = |[first, last]: [[u16; 3]; 2]| {
        let orders = order(first)..=order(last);
        let all = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        all.into_iter().all(|order| !orders.contains(&order) || comparison.accepts(order))
    };
    date.year.is_some() && date.runs_of_days().all(holds_for_run)
}
