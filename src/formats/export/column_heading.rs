//! The name and the type of a column that is written.

use crate::query::{Field, Property, Shape};

#[derive(Debug, Clone)]
pub(crate) struct ColumnHeading {
    pub name: String,
    pub shape: Shape,
    /// The field that gives the column's values. If there is none, the command itself gives them.
    pub field: Option<Field>,
}

impl ColumnHeading {
    pub fn of(name: &str, field: Field) -> Self {
        Self { name: name.to_owned(), shape: field.shape(), field: Some(field) }
    }

    pub(super) fn has(&self, property: Property) -> bool {
        self.field.as_ref().is_some_and(|field| field.has(property))
    }
}
