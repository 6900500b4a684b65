//! A field's value as JSON.

use serde::{Serialize, Serializer};

use crate::query::{GameFacts, Value};

/// A value whose text is taken from a game, which notes any that is not UTF-8.
pub(super) struct Json<'a>(pub &'a Value<'a>, pub &'a GameFacts<'a>);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let facts = self.1;
        match self.0 {
            Value::Missing => serializer.serialize_none(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Integer(number) => serializer.serialize_i64(*number),
            Value::Unsigned(number) => serializer.serialize_u64(*number),
            Value::Decimal(number) => serializer.serialize_f64(*number),
            Value::Text(text) => serializer.serialize_str(&facts.text(text)),
            Value::List(items) => serializer.collect_seq(items.iter().map(|item| Json(item, facts))),
            Value::Record(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (facts.text(key), Json(value, facts))))
            }
        }
    }
}

impl Json<'_> {
    pub(super) fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
