//! Reading games from text and replaying them. Each game is returned as a view that borrows from the text.

mod fast_lane;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod lane_mode;
mod main_loop;
mod movetext;
mod parser;
mod stream;
mod variant_lane;
mod view;

pub(crate) use movetext::{Item, Movetext, Visit, Walk};
pub(crate) use parser::{Depth, Layout, OpenGame, Options, Parser};
pub(crate) use stream::{Available, GameStream, OversizedGame, Tail};
pub use view::Status;
pub(crate) use view::{GameView, ReplaySummary};
