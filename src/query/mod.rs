//! The one vocabulary of fields, and the selection of games.

mod condition;
mod field;
mod grammar;
mod material;
mod openings;
mod players;
mod ranges;
mod selection;
mod speed;
mod subject;
mod termination;
mod value;

pub(crate) use condition::Condition;
pub(crate) use field::{Computed, Field, FieldType, nearest};
pub(crate) use grammar::parse_condition;
pub(crate) use material::Material;
pub(crate) use players::{NearNames, Players};
pub(crate) use ranges::Ranges;
pub(crate) use selection::{Sample, Selection};
pub(crate) use speed::SPEEDS;
pub(crate) use subject::Subject;
pub(crate) use termination::is_forfeit;
pub(crate) use value::{Value, integer, natural_key};
