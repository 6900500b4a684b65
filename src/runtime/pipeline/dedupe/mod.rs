//! Dropping duplicates in two passes: one that surveys every game, and one that compares the suspects.
//! `by_key` is the simpler way of `dedupe --by`.

mod by_key;
mod catalogue;
mod comparison;
mod decided;
mod stored;
mod survey;

pub(crate) use by_key::{MakeKeys, SeenKeys};
pub(crate) use catalogue::Catalogue;
pub(crate) use decided::Decided;
