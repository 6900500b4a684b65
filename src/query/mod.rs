//! Asking questions of games. Each module imports only from those before it in this order: `facts`, `fields`,
//! `conditions`, `selection`.

pub(crate) mod conditions;
mod facts;
mod fields;
mod selection;

pub(crate) use conditions::{Answer, Condition, Material, NamedSet, Sought, Theme, parse_condition};
pub(crate) use facts::{
    Advantage, Derivation, EvalGraph, GameFacts, Line, LineOfPlay, Lines, Mishap, Phase, PlaceInFile, PlaceInGame,
    Players, Reach, Swing, Verdict, folded, move_accuracy, tenths, without_accents,
};
pub(crate) use fields::{
    Computed, Field, FieldType, GameSummary, Property, Scope, Shape, Soundness, Value, natural_key, thousandths,
};
pub(crate) use selection::{ADVICE, Effect, Hints, Narrowing, PlyChoice, Ranges, Search, Searches, Selection};
