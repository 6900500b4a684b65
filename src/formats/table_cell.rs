//! A cell that passes from a table that is read to a table that is written.

use serde::{Deserialize, Serialize};

use crate::query::{FieldType, Shape, Value};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TableCell {
    /// The name of the cell's column.
    pub name: String,
    pub shape: Shape,
    pub value: serde_json::Value,
}

impl TableCell {
    /// The value for a column of this shape, or `None` if such a column cannot hold it.
    pub fn value_as(&self, shape: Shape) -> Option<Value<'static>> {
        value_as(&self.value, shape)
    }
}

fn value_as(value: &serde_json::Value, shape: Shape) -> Option<Value<'static>> {
    let text = || value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Some(match shape {
        _ if value.is_null() => Value::Missing,
        Shape::Json => Value::bytes(value.to_string().into_bytes()),
        Shape::Many(kind) => {
            Value::List(value.as_array()?.iter().map(|item| value_as(item, Shape::One(kind))).collect::<Option<_>>()?)
        }
        Shape::One(FieldType::Integer) => Value::Integer(text().parse().ok()?),
        Shape::One(FieldType::Unsigned) => Value::Unsigned(text().parse().ok()?),
        Shape::One(FieldType::Decimal) => Value::Decimal(text().parse().ok()?),
        Shape::One(FieldType::Bool) => Value::Bool(text().parse().ok()?),
        Shape::One(FieldType::Text | FieldType::Date | FieldType::Round) => Value::bytes(text().into_bytes()),
    })
}
