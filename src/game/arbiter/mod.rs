//! What an arbiter does: supervising a game in play, and ruling on a position.

mod board_text;
mod game_in_play;
mod request;
#[cfg(feature = "cli")]
mod ruling;
#[cfg(feature = "cli")]
mod ruling_text;
mod scoresheet;
mod touch;

pub(crate) use board_text::{move_names, piece_moves, situation};
pub(crate) use game_in_play::{Arbiter, PlayRules, Reply};
pub(crate) use request::{HELP, Request};
#[cfg(feature = "cli")]
pub(crate) use ruling::Ruling;
pub(crate) use scoresheet::Scoresheet;
