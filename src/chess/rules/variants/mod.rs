//! How Lichess's variants depart from chess.
//!
//! A [`Position`](super::Position) carries its rules, and its general methods come here if those are a variant's. The
//! loops that replay millions of games test the rules once for each game, and then use the methods for chess alone.

mod ending;
mod moves;
mod play;
mod setup;

pub(crate) use ending::VariantEnd;
