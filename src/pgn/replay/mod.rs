//! Reading games from text and replaying them. A game here is a view, borrowed from that text.

mod fast_lane;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod main_loop;
mod manner;
mod movetext;
mod parser;
mod stream;
mod view;

pub(crate) use movetext::{Item, Walk};
#[cfg(feature = "cli")]
pub(crate) use movetext::{Movetext, Visit};
#[cfg(feature = "cli")]
pub(crate) use parser::OpenGame;
pub(crate) use parser::{Depth, Options, Parser};
#[cfg(feature = "cli")]
pub(crate) use stream::OversizedGame;
pub(crate) use stream::{Available, GameStream, Tail};
pub(crate) use view::GameView;
pub use view::Status;
#[cfg(feature = "cli")]
pub(crate) use view::Verdict;
