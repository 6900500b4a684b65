//! The one vocabulary of fields, and the selection of games.

mod annotations;
mod comparison;
mod condition;
mod field;
mod game_facts;
mod game_values;
mod grammar;
mod hints;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod line;
mod matches;
mod matching;
mod material;
mod nearest;
mod number;
mod players;
mod plies;
mod position_values;
mod ranges;
mod search;
mod selection;
mod set_grammar;
mod squares;
mod syntax;
mod termination;
mod test_grammar;
mod themes;
mod time_control;
mod value;

pub(crate) use condition::{Answer, Condition, Sought};
pub(crate) use field::{Computed, Field, FieldType, Scope, Shape};
pub(crate) use game_facts::{Derivation, GameFacts, Whereabouts};
pub(crate) use grammar::parse_condition;
pub(crate) use hints::{ADVICE, Hints};
pub(crate) use line::{Lines, PlaceInGame, Reach};
pub(crate) use material::Material;
pub(crate) use nearest::nearest;
pub(crate) use players::{NearNames, Players};
pub(crate) use ranges::Ranges;
pub(crate) use search::{Effect, Search};
pub(crate) use selection::{Sample, Selection};
pub(crate) use squares::NamedSet;
pub(crate) use themes::Theme;
pub(crate) use time_control::SPEEDS;
pub(crate) use value::{Value, natural_key, thousandths};
