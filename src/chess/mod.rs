//! Chess itself: its rules, and its positions and moves as text. Nothing here knows about PGN.

pub(crate) mod notation;
pub(crate) mod rules;
