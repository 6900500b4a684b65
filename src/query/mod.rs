//! The one vocabulary of fields, and the selection of games.

mod annotations;
mod condition;
mod field;
mod game_facts;
mod game_values;
mod grammar;
mod hints;
mod material;
mod nearest;
mod players;
mod position_values;
mod ranges;
mod selection;
mod termination;
mod time_control;
mod value;

pub(crate) use condition::{Answer, Condition, Sought};
pub(crate) use field::{Computed, Field, FieldType, Scope, Shape};
pub(crate) use game_facts::{GameFacts, Whereabouts};
pub(crate) use grammar::parse_condition;
pub(crate) use hints::{ADVICE, Hints};
pub(crate) use material::Material;
pub(crate) use nearest::nearest;
pub(crate) use players::Players;
pub(crate) use position_values::Lines;
pub(crate) use ranges::Ranges;
pub(crate) use selection::{Sample, Selection};
pub(crate) use time_control::SPEEDS;
pub(crate) use value::{Value, natural_key, thousandths};
