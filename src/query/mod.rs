//! Asking questions of games. Each of these folders imports only from those before it.

mod facts;

mod fields;

pub(crate) mod conditions;

mod selection;

pub(crate) use conditions::{Answer, Condition, Material, NamedSet, Sought, Theme, parse_condition};
pub(crate) use facts::{
    Advantage, Derivation, Fortunes, GameFacts, Line, LineOfPlay, Lines, NearNames, PlaceInGame, Players, Reach, Swing,
    Verdict, Whereabouts, folded, move_accuracy, tenths,
};
pub(crate) use fields::{Computed, Field, FieldType, Scope, Shape, Value, integer, natural_key, thousandths};
pub(crate) use selection::{ADVICE, Effect, Hints, Ranges, Search, Selection};
