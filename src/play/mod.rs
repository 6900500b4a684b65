//! What an arbiter does: seeing a game through, and ruling on a position.

mod arbiter;
mod request;
mod ruling;
mod ruling_text;
mod touch;

pub(crate) use arbiter::{Arbiter, Conclusion, Reply, Rules};
pub(crate) use request::{HELP, Request};
pub(crate) use ruling::Ruling;
