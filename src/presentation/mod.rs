//! Boards and games prepared for people to look at, shared by every output that shows them.

pub(crate) mod diagram;
pub(crate) mod game_display;
