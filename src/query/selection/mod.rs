//! Which games a command works on, and which of their positions.

mod criteria;
mod hints;
mod matches;
mod narrowing;
mod ply_choice;
mod ranges;
mod search;

pub(crate) use criteria::Selection;
pub(crate) use hints::{ADVICE, Hints};
pub(crate) use narrowing::Narrowing;
pub(crate) use ply_choice::PlyChoice;
pub(crate) use ranges::Ranges;
pub(crate) use search::{Effect, Search, Searches};
