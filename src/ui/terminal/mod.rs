//! The full-screen terminal interfaces. A screen takes inputs and draws into a buffer, so it can be tested without a
//! terminal.

mod board;
mod canvas;
mod collection;
mod edits;
mod frame;
mod game_text;
mod input;
mod line_editor;
mod panels;
mod play_drawing;
mod play_screen;
mod pointing;
mod search;
mod sprites;
mod tag_form;
#[cfg(test)]
mod tests;
mod viewer;
mod viewer_drawing;
mod viewer_editing;
mod viewer_inputs;

pub(crate) use canvas::ColorMode;
pub(crate) use collection::{Collection, GameCount, OpenedGame};
pub(crate) use edits::{Edits, UnsavedGame};
pub(crate) use input::{CLEAR_LINE, Flow, Input};
pub(crate) use panels::{EnginePanel, ReferencePanel};
pub(crate) use play_screen::PlayScreen;
pub(crate) use viewer::{SaveRequest, Viewer};
