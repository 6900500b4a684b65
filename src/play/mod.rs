//! A game between two people: what they may say, and what an arbiter would answer.

mod arbiter;
mod request;

pub(crate) use arbiter::{Arbiter, Conclusion, Reply, Rules};
pub(crate) use request::{HELP, Request};
