//! Dropping duplicates in two passes: one that surveys every game, and one that compares the suspects.

mod catalogue;
mod comparison;
mod decided;
mod stored;
mod survey;

pub(crate) use catalogue::Catalogue;
pub(crate) use decided::Decided;
