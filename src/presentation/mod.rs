//! A board and a game as people see them, whatever draws them.

pub(crate) mod diagram;
pub(crate) mod game_display;
