//! The full-screen terminal interfaces. A screen takes inputs and draws into a buffer, so it can be tested without a
//! terminal.

mod board;
mod canvas;
mod collection;
mod frame;
mod game_text;
mod input;
mod play_drawing;
mod play_screen;
mod search;
mod sprites;
#[cfg(test)]
mod tests;
mod viewer;
mod viewer_drawing;

pub(crate) use canvas::ColorMode;
pub(crate) use collection::{Collection, GameCount, OpenedGame};
pub(crate) use input::{Flow, Input};
pub(crate) use play_screen::PlayScreen;
pub(crate) use viewer::Viewer;
