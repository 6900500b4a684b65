//! The names by which a user asks for those facts, in `--where`, `--by` and `--fields`.

mod field;
mod field_table;
mod game_values;
mod position_values;
mod value;

pub(crate) use field::Field;
pub(crate) use field_table::{Computed, FieldType, Scope, Shape};
pub(crate) use value::{Value, integer, natural_key, thousandths};
