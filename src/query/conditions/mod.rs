//! The language of `--where`: its grammar, and where in a game a condition holds.

mod comparison;
mod condition;
mod grammar;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod matching;
mod material;
mod number;
mod pattern;
mod plies;
mod set_grammar;
mod squares;
mod summary_test;
mod syntax;
mod test_grammar;
mod themes;

pub(crate) use condition::{Answer, Condition, ReadSoFar, Sought};
pub(crate) use grammar::parse_condition;
pub(crate) use material::Material;
pub(crate) use plies::Plies;
pub(crate) use squares::NamedSet;
pub(crate) use summary_test::SummaryTest;
pub(crate) use themes::Theme;
