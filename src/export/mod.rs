//! Games and positions in other notations and formats.

mod book;
mod derived_game;
mod json;
mod move_list;
#[cfg(feature = "parquet")]
mod parquet;
mod pgn;
mod rows;
mod verbatim;

pub(crate) use book::Book;
pub(crate) use derived_game::DerivedGame;
pub(crate) use move_list::MoveList;
#[cfg(feature = "parquet")]
pub(crate) use parquet::{GROUP_BYTES, Group, Layout, ParquetFile};
pub(crate) use pgn::{PgnStyle, Strip, write_hidden_text, write_text_among_tags};
pub(crate) use rows::{RowFormat, RowWriter, csv_cell};
pub(crate) use verbatim::{Excerpts, Finish, Joiner, Provenance};
