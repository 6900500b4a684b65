//! A game between two people: what they may say, and what an arbiter would answer.

mod request;
mod table;

pub(crate) use request::{HELP, Request};
pub(crate) use table::{Conclusion, Reply, Rules, Table};
