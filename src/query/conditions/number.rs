//! Arithmetic on fields and on the sizes of sets.

use super::comparison::Comparison;
use super::squares::Squares;
use crate::query::facts::{GameFacts, Line};
use crate::query::fields::{Field, Scope};

#[derive(Debug, Clone)]
pub(crate) enum Number {
    Constant(f64),
    Field(Field),
    Size(Squares),
    Abs(Box<Number>),
    Computed(Box<Number>, Arithmetic, Box<Number>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Two numbers that are compared.
#[derive(Debug, Clone)]
pub(crate) struct Relation {
    pub left: Number,
    pub comparison: Comparison,
    pub right: Number,
    /// The fields that either number uses.
    pub fields: Vec<Field>,
    pub scope: Scope,
}

impl Number {
    /// The value, or `None` if any part is missing or there is a division by zero. `leaf` gives the values of fields
    /// and the sizes of sets.
    fn value(&self, leaf: &impl Fn(&Self) -> Option<f64>) -> Option<f64> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Field(_) | Self::Size(_) => leaf(self),
            Self::Abs(inner) => inner.value(leaf).map(f64::abs),
            Self::Computed(left, arithmetic, right) => {
                let left = left.value(leaf)?;
                let right = right.value(leaf)?;
                let result = match arithmetic {
                    Arithmetic::Add => left + right,
                    Arithmetic::Subtract => left - right,
                    Arithmetic::Multiply => left * right,
                    Arithmetic::Divide => left / right,
                };
                result.is_finite().then_some(result)
            }
        }
    }

    /// Adds the fields that this number uses to a list, and returns the number's scope.
    fn collect_fields(&self, fields: &mut Vec<Field>) -> Scope {
        match self {
            Self::Constant(_) => Scope::Game,
            Self::Field(field) => fields.push_mut(field.clone()).scope(),
            Self::Size(squares) => squares.scope(),
            Self::Abs(inner) => inner.collect_fields(fields),
            Self::Computed(left, _, right) => left.collect_fields(fields).max(right.collect_fields(fields)),
        }
    }
}

impl Relation {
    pub fn new(left: Number, comparison: Comparison, right: Number) -> Self {
        let mut fields = Vec::new();
        let scope = left.collect_fields(&mut fields).max(right.collect_fields(&mut fields));
        Self { left, comparison, right, fields, scope }
    }

    pub(super) fn holds(&self, leaf: impl Fn(&Number) -> Option<f64>) -> bool {
        let order = || self.left.value(&leaf)?.partial_cmp(&self.right.value(&leaf)?);
        order().is_some_and(|order| self.comparison.accepts(order))
    }

    pub fn holds_of_game(&self, facts: &GameFacts<'_>) -> bool {
        self.holds(|leaf| if let Number::Field(field) = leaf { facts.value(field).as_number() } else { None })
    }

    pub fn holds_at(&self, line: &Line<'_>, index: usize) -> bool {
        self.holds(|leaf| match leaf {
            Number::Field(field) => line.value(field, index).as_number(),
            Number::Size(squares) => Some(squares.at(line, index).len().into()),
            _ => None,
        })
    }
}
