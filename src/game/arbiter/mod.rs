//! What an arbiter does: seeing a game through, and ruling on a position.

mod board_text;
mod game_in_play;
mod request;
mod ruling;
mod ruling_text;
mod touch;

pub(crate) use board_text::{move_names, piece_moves, situation};
pub(crate) use game_in_play::{Arbiter, Conclusion, Reply, Rules};
pub(crate) use request::{HELP, Request};
pub(crate) use ruling::Ruling;
