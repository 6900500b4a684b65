//! Games counted by the values of some fields.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use super::Table;
use super::json::Streamed;
use super::score::{Score, Viewpoint};
use crate::finding::listed;
use crate::query::{Field, FieldType, GameFacts, Value, natural_key};
use crate::rules::Color;

/// A value for each field.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GroupKey(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Bool(bool),
    /// The finest that any field counts in.
    Halves(i64),
    Text(String),
    Missing,
}

impl GroupKey {
    /// The groups that a game falls in: one, or by `player` one for each side, which comes with it.
    pub fn all_of(fields: &[Field], facts: &GameFacts<'_>) -> impl Iterator<Item = (Self, Option<Color>)> {
        let by_player = fields.iter().any(Field::is_player);
        let sides = if by_player { &[Some(Color::White), Some(Color::Black)][..] } else { &[None] };
        sides.iter().map(move |&side| {
            let part = |field: &Field| match facts.value_for_side(field, side.unwrap_or(Color::White)) {
                Value::Bool(truth) => Part::Bool(truth),
                Value::Integer(number) => Part::Halves(2 * number),
                Value::Decimal(number) => Part::Halves((2.0 * number) as i64),
                Value::Text(text) => Part::Text(facts.text(&text).into_owned()),
                _ => Part::Missing,
            };
            (Self(fields.iter().map(part).collect()), side)
        })
    }

    /// The value itself for one field, and an array for several.
    pub(super) fn json(&self) -> serde_json::Value {
        let mut parts: Vec<serde_json::Value> = self
            .0
            .iter()
            .map(|part| match part {
                Part::Bool(truth) => (*truth).into(),
                Part::Halves(halves) => in_halves(*halves),
                Part::Text(text) => text.as_str().into(),
                Part::Missing => serde_json::Value::Null,
            })
            .collect();
        if parts.len() == 1 { parts.remove(0) } else { parts.into() }
    }

    /// Each value as text, with `missing` for none.
    pub fn labels(&self, missing: &str) -> impl Iterator<Item = String> {
        self.0.iter().map(move |part| match part {
            Part::Bool(truth) => truth.to_string(),
            Part::Halves(halves) => in_halves(*halves).to_string(),
            Part::Text(text) => text.clone(),
            Part::Missing => missing.to_owned(),
        })
    }

    /// For sorting as people sort, with numbers and rounds in order.
    pub(super) fn natural(&self) -> impl Ord + use<> {
        let rank = |part: &Part| {
            let Part::Text(text) = part else { return Err(part.clone()) };
            let mut key = Vec::new();
            natural_key(&mut key, text.as_bytes());
            Ok(key)
        };
        self.0.iter().map(rank).collect::<Vec<_>>()
    }
}

/// A whole number where it can be.
pub(super) fn in_halves(halves: i64) -> serde_json::Value {
    if halves % 2 == 0 { (halves / 2).into() } else { (halves as f64 / 2.0).into() }
}

#[derive(Debug, Default)]
pub(crate) struct Groups(HashMap<GroupKey, Score>);

impl Groups {
    pub fn add(&mut self, fields: &[Field], facts: &GameFacts<'_>) {
        for (key, side) in GroupKey::all_of(fields, facts) {
            *self.0.entry(key).or_default() += Score::of(facts.game.outcome(), side.or_else(|| facts.side()));
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, score)| *self.0.entry(key).or_default() += score);
    }

    /// By value where the first field has an order, else the largest first.
    fn sorted(&self, fields: &[Field]) -> Vec<(&GroupKey, Score)> {
        let is_ordered = fields.first().is_some_and(|field| field.kind() != FieldType::Text);
        let mut groups: Vec<_> = self.0.iter().map(|(key, score)| (key, *score)).collect();
        groups.sort_by_cached_key(|&(key, score)| {
            (Reverse(if is_ordered { 0 } else { score.games }), key.natural(), key)
        });
        groups
    }

    pub(super) fn json(&self, fields: &[Field], viewpoint: Viewpoint) -> impl Serialize + use<'_> {
        let groups = self.sorted(fields);
        Streamed(move || {
            groups.clone().into_iter().map(move |(key, score)| score.json(viewpoint, [("key", key.json())]))
        })
    }

    pub(super) fn table<'a>(&'a self, fields: &[Field], viewpoint: Viewpoint, missing: &'a str) -> Table<'a> {
        let (groups, names) = (self.sorted(fields), || fields.iter().map(Field::name));
        let rows =
            move || groups.clone().into_iter().map(move |(key, score)| score.row(viewpoint, key.labels(missing)));
        Table::new(names().chain(Score::headings(viewpoint)), rows).titled(format!("By {}", listed(names(), "and")))
    }
}
