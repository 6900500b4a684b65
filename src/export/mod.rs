//! Games and positions in other notations and formats.

mod annotations;
mod columns;
mod move_list;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod pgn;
mod rows;
mod verbatim;
mod wrap;

pub(crate) use columns::{Column, Own, RowKind, Whereabouts, each_position};
pub(crate) use move_list::{MoveList, Notation};
pub(crate) use pgn::{PgnStyle, Strip, write_hidden_text, write_text_among_tags};
pub(crate) use rows::{RowFormat, RowWriter, csv_cell};
pub(crate) use verbatim::{Excerpts, Finish, Joiner, Stamp};
