//! Reading games from text and replaying them. A game here is a view, borrowed from that text.

mod fast_lane;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod lane_mode;
mod main_loop;
mod movetext;
mod parser;
mod stream;
mod view;

pub(crate) use movetext::{Item, Walk};
pub(crate) use movetext::{Movetext, Visit};
pub(crate) use parser::OpenGame;
pub(crate) use parser::{Depth, Options, Parser};
pub(crate) use stream::OversizedGame;
pub(crate) use stream::{Available, GameStream, Tail};
pub(crate) use view::GameView;
pub(crate) use view::ReplaySummary;
pub use view::Status;
