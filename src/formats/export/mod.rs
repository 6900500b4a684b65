//! Games and positions in other notations and formats.

#[cfg(feature = "parquet")]
mod arrow;
mod book;
mod cells;
mod column;
mod column_heading;
mod csv_lines;
mod derived_game;
mod move_list;
mod nested;
#[cfg(feature = "parquet")]
mod parquet;
mod pgn;
mod position_lines;
mod row_text;
mod rows;
mod template;
mod verbatim;

#[cfg(feature = "parquet")]
pub(crate) use arrow::{arrow_schema, record_batch};
pub(crate) use book::Book;
#[cfg(feature = "parquet")]
pub(crate) use column::Column;
pub(crate) use column_heading::ColumnHeading;
pub(crate) use derived_game::DerivedGame;
pub(crate) use move_list::MoveListStyle;
#[cfg(feature = "parquet")]
pub(crate) use parquet::{GROUP_BYTES, Group, ParquetFile, ParquetSchema};
pub(crate) use pgn::{AddedComments, PgnStyle, Strip, write_hidden_text, write_text_among_tags};
pub(crate) use position_lines::write_position_lines;
pub(crate) use row_text::csv_cell;
#[cfg(feature = "parquet")]
pub(crate) use rows::SpareColumns;
pub(crate) use rows::{Records, RowFormat, RowWriter};
pub(crate) use template::Template;
pub(crate) use verbatim::{CopiedGames, Joiner, Provenance, TextEnd};
