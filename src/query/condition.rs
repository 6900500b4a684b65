//! A `--where` expression, ready to test games.

use std::cmp::Ordering;

use regex::bytes::Regex;

use super::{Computed, Field, Subject, Value, natural_key};
use crate::game::Depth;
use crate::pgn::{Date, read_date};

#[derive(Debug, Clone)]
pub(crate) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Test(Field, Test),
}

#[derive(Debug, Clone)]
pub(crate) enum Test {
    /// The field has a value, and it is not `false`.
    Holds,
    Matches {
        pattern: Regex,
        wanted: bool,
    },
    Compare(Comparison, Operand),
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
    /// Compared only as far as it is given, so `Date = 2020.03` is all of March.
    Date(Date),
    /// Compared by numbered parts, as a [`natural_key`].
    Parts(Vec<u8>),
    Text(String),
    Field(Field),
}

impl Comparison {
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    fn accepts(self, order: Ordering) -> bool {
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

impl Condition {
    /// `None` if there is nothing to meet.
    pub fn all(mut conditions: Vec<Self>) -> Option<Self> {
        if conditions.len() > 1 { Some(Self::All(conditions)) } else { conditions.pop() }
    }

    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::fields).collect(),
            Self::Not(inner) => inner.fields(),
            Self::Test(field, Test::Compare(_, Operand::Field(other))) => vec![field, other],
            Self::Test(field, _) => vec![field],
        }
    }

    /// `None` if only the tags have been read, and they do not settle it.
    pub fn test(&self, subject: &Subject<'_>, only_tags: bool) -> Option<bool> {
        let combine = |parts: &[Self], decisive: bool| {
            let mut verdict = Some(!decisive);
            for part in parts {
                match part.test(subject, only_tags) {
                    Some(found) if found == decisive => return Some(decisive),
                    Some(_) => {}
                    None => verdict = None,
                }
            }
            verdict
        };
        match self {
            Self::All(parts) => combine(parts, false),
            Self::Any(parts) => combine(parts, true),
            Self::Not(inner) => inner.test(subject, only_tags).map(|found| !found),
            Self::Test(_, Test::Compare(_, Operand::Field(other))) if only_tags && needs_moves(other, subject) => None,
            Self::Test(field, _) if only_tags && needs_moves(field, subject) => None,
            Self::Test(field, test) => Some(test.passes(&subject.value(field), subject)),
        }
    }
}

fn needs_moves(field: &Field, subject: &Subject<'_>) -> bool {
    let reads_marker = || subject.game.header.outcome(subject.game.text).is_none();
    field.depth() > Depth::Skim
        || matches!(field, Field::Computed(Computed::Result | Computed::Outcome)) && reads_marker()
}

impl Test {
    fn passes(&self, value: &Value<'_>, subject: &Subject<'_>) -> bool {
        match (self, value) {
            (_, Value::Missing) => false,
            // `player != X` means that neither is X.
            (Self::Compare(Comparison::NotEqual, _) | Self::Matches { wanted: false, .. }, Value::List(items)) => {
                !items.is_empty() && items.iter().all(|item| self.passes(item, subject))
            }
            (_, Value::List(items)) => items.iter().any(|item| self.passes(item, subject)),
            (Self::Holds, _) => *value != Value::Bool(false),
            (Self::Matches { pattern, wanted }, _) => pattern.is_match(&value.to_bytes()) == *wanted,
            (Self::Compare(comparison, operand), _) => match operand.order_of(value, subject) {
                Some(order) => comparison.accepts(order),
                // Text that is no number still differs from one.
                None => *comparison == Comparison::NotEqual && matches!(operand, Operand::Number(_)),
            },
        }
    }
}

impl Operand {
    /// How `value` stands to this.
    fn order_of(&self, value: &Value<'_>, subject: &Subject<'_>) -> Option<Ordering> {
        match self {
            Self::Number(number) => value.as_number()?.partial_cmp(number),
            Self::Field(other) => value.as_number()?.partial_cmp(&subject.value(other).as_number()?),
            Self::Text(text) => Some(value.to_bytes().as_ref().cmp(text.as_bytes())),
            Self::Parts(parts) => {
                let (text, mut key) = (value.to_bytes(), Vec::new());
                natural_key(&mut key, &text);
                text.first()?.is_ascii_digit().then(|| key.cmp(parts))
            }
            Self::Date(given) => {
                let parts = read_date(&value.to_bytes()).date()?.parts().into_iter().zip(given.parts());
                let orders = parts.map_while(|(own, given)| given.map(|given| own.map(|own| own.cmp(&given))));
                orders.into_iter().find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(Ordering::Equal))
            }
        }
    }
}
