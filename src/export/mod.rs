//! Games and positions in other notations and formats.

mod verbatim;

pub(crate) use verbatim::{Excerpts, Finish, Joiner, Provenance};
