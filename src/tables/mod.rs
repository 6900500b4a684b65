//! Tables of games, in Parquet, CSV and JSON, turned row by row into PGN.

mod columns;
mod csv_records;
mod csv_rows;
mod game_text;
mod json_cells;
mod json_rows;
mod move_lists;
#[cfg(feature = "parquet")]
mod parquet_cells;
#[cfg(feature = "parquet")]
mod parquet_rows;
mod pieces;
mod row;
mod sites;
mod tag_writer;
mod text_table;

pub(crate) use columns::Columns;
pub(crate) use game_text::GameTexts;
#[cfg(feature = "parquet")]
pub(crate) use parquet_rows::{ParquetRows, file_being_decoded};
pub(crate) use row::Rows;
pub(crate) use text_table::TextTable;
