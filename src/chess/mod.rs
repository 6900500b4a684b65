//! The rules of chess, and the notations for positions and moves. Nothing here knows about PGN.

pub(crate) mod notation;
pub(crate) mod rules;
