//! Games counted by the values of some fields.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use super::Table;
use super::json::Streamed;
use super::score::{Score, Viewpoint};
use crate::chess::rules::Color;
use crate::finding::listed;
use crate::query::{Computed, Field, FieldType, GameFacts, Value, natural_key, thousandths};

/// The key of a group, which has one value for each field that the games are grouped by.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GroupKey(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Bool(bool),
    Thousandths(i128),
    /// The text is kept as bytes, since two texts that are not UTF-8 may differ and yet look alike once decoded.
    Text(Vec<u8>),
    Missing,
}

impl Part {
    fn of(value: &Value<'_>, facts: &GameFacts<'_>) -> Self {
        match value {
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Integer(number) => Self::Thousandths(1000 * i128::from(*number)),
            Value::Decimal(number) => Self::Thousandths(thousandths(*number)),
            Value::Text(text) => Self::Text(facts.to_be_compared(text).to_vec()),
            _ => Self::Missing,
        }
    }
}

impl GroupKey {
    /// The groups that a game falls in. A field that is a list gives one group for each item. When games are grouped by
    /// `player`, both players get a group, and each key comes with that player's colour.
    pub fn all_of(fields: &[Field], facts: &GameFacts<'_>) -> impl Iterator<Item = (Self, Option<Color>)> {
        let by_player = fields.iter().any(Field::is_player);
        let sides = if by_player { &[Some(Color::White), Some(Color::Black)][..] } else { &[None] };
        sides.iter().flat_map(move |&side| {
            let mut keys = vec![Self::default()];
            for field in fields {
                let value = match field {
                    Field::Computed(Computed::Result) => facts.scored_result().name().into(),
                    _ => facts.value_for_side(field, side.unwrap_or(Color::White)),
                };
                match value {
                    Value::List(items) if !items.is_empty() => {
                        let with = |key: &Self, item| Self([&key.0[..], &[Part::of(item, facts)]].concat());
                        keys = keys.iter().flat_map(|key| items.iter().map(move |item| with(key, item))).collect();
                    }
                    value => keys.iter_mut().for_each(|key| key.0.push(Part::of(&value, facts))),
                }
            }
            keys.into_iter().map(move |key| (key, side))
        })
    }

    /// Replaces the value of the field at `place`.
    pub(super) fn set_text(&mut self, place: usize, text: Vec<u8>) {
        self.0[place] = Part::Text(text);
    }

    /// The key as JSON: a single value if there is one field, and an array if there are several.
    pub(super) fn json(&self) -> serde_json::Value {
        let mut parts: Vec<serde_json::Value> = self
            .0
            .iter()
            .map(|part| match part {
                Part::Bool(truth) => (*truth).into(),
                Part::Thousandths(count) => in_thousandths(*count),
                Part::Text(text) => String::from_utf8_lossy(text).into(),
                Part::Missing => serde_json::Value::Null,
            })
            .collect();
        if parts.len() == 1 { parts.remove(0) } else { parts.into() }
    }

    /// Each value as text. `missing` stands in for a value that is absent.
    pub fn labels(&self, missing: &str) -> impl Iterator<Item = String> {
        self.0.iter().map(move |part| match part {
            Part::Bool(truth) => truth.to_string(),
            Part::Thousandths(count) => in_thousandths(*count).to_string(),
            Part::Text(text) => String::from_utf8_lossy(text).into_owned(),
            Part::Missing => missing.to_owned(),
        })
    }

    /// A key for natural sorting, which puts the numbers, rounds and dates of these fields in their own order.
    pub(super) fn natural(&self, fields: &[Field]) -> impl Ord + use<> {
        let rank = |(part, field): (&Part, &Field)| {
            let Part::Text(text) = part else { return Err(part.clone()) };
            let mut key = Vec::new();
            if field.kind() == FieldType::Date {
                field.write_sort_key(&mut key, &Value::Text(text.into()), false);
            }
            natural_key(&mut key, text);
            Ok(key)
        };
        self.0.iter().zip(fields).map(rank).collect::<Vec<_>>()
    }
}

fn in_thousandths(count: i128) -> serde_json::Value {
    if count % 1000 == 0 { ((count / 1000) as i64).into() } else { (count as f64 / 1000.0).into() }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GroupOrder {
    /// The group with the most games comes first.
    Games,
    /// The group with the best score comes first.
    Score,
    Key,
}

/// Which groups a report has, and how it lists them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Grouping<'a> {
    pub by: &'a [Field],
    /// If no order is given, groups are sorted by their number of games when the first field is text, and otherwise by
    /// key.
    pub order: Option<GroupOrder>,
    pub least_games: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Groups(HashMap<GroupKey, Score>);

impl Groups {
    pub fn add(&mut self, fields: &[Field], facts: &GameFacts<'_>) {
        for (key, side) in GroupKey::all_of(fields, facts) {
            *self.0.entry(key).or_default() += Score::of(facts.scored_result(), side.or_else(|| facts.side()));
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, score)| *self.0.entry(key).or_default() += score);
    }

    pub(super) fn largest(&self) -> Option<u64> {
        self.0.values().map(|score| score.games).max()
    }

    fn sorted(&self, grouping: Grouping<'_>, viewpoint: Viewpoint) -> Vec<(&GroupKey, Score)> {
        let is_ordered = grouping.by.first().is_some_and(|field| field.kind() != FieldType::Text);
        let order = grouping.order.unwrap_or(if is_ordered { GroupOrder::Key } else { GroupOrder::Games });
        let large_enough = self.0.iter().filter(|(_, score)| score.games >= grouping.least_games);
        let mut groups: Vec<_> = large_enough.map(|(key, score)| (key, *score)).collect();
        groups.sort_by_cached_key(|&(key, score)| {
            let [wins, draws, losses] = score.split(viewpoint).map(u128::from);
            let share =
                ((2 * wins + draws) << 60).checked_div(wins + draws + losses).filter(|_| order == GroupOrder::Score);
            (Reverse((share, if order == GroupOrder::Key { 0 } else { score.games })), key.natural(grouping.by), key)
        });
        groups
    }

    pub(super) fn json(&self, grouping: Grouping<'_>, viewpoint: Viewpoint) -> impl Serialize + use<'_> {
        let groups = self.sorted(grouping, viewpoint);
        Streamed(move || {
            groups.clone().into_iter().map(move |(key, score)| score.json(viewpoint, [("key", key.json())]))
        })
    }

    pub(super) fn table<'a>(&'a self, grouping: Grouping<'_>, viewpoint: Viewpoint, missing: &'a str) -> Table<'a> {
        let groups = self.sorted(grouping, viewpoint);
        let names = || grouping.by.iter().map(Field::name);
        let rows =
            move || groups.clone().into_iter().map(move |(key, score)| score.row(viewpoint, key.labels(missing)));
        Table::new(names().chain(Score::headings(viewpoint)), rows).titled(format!("By {}", listed(names(), "and")))
    }
}
