//! The names by which a user asks for facts about games and positions, in `--where`, `--by` and `--fields`.

mod choices;
mod field;
mod field_table;
mod game_values;
mod position_values;
mod summary;
mod value;

pub(crate) use field::Field;
pub(crate) use field_table::{Computed, FieldType, Property, Scope, Shape};
pub(crate) use summary::{GameSummary, Soundness, SummaryField};
pub(crate) use value::{Value, natural_key, thousandths};
