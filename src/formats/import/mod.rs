//! Tables of games, in Parquet, CSV and JSON, turned row by row into PGN.

mod columns;
mod csv_records;
mod csv_rows;
mod doubts;
mod game_text;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod json_cells;
mod json_rows;
mod json_text;
mod mapped_row;
mod move_cell;
mod move_lists;
mod move_notes;
mod origin;
#[cfg(feature = "parquet")]
mod parquet_cells;
#[cfg(feature = "parquet")]
mod parquet_rows;
#[cfg(feature = "parquet")]
mod parquet_schema;
mod partitions;
mod row;
mod row_tags;
mod sites;
mod start;
mod tag_values;
mod tag_writer;
mod text_block;
mod text_table;

pub(crate) use columns::{Columns, LeastRow, NamedColumn};
pub(crate) use doubts::{TableDoubt, TableDoubts};
pub(crate) use game_text::GameTexts;
#[cfg(feature = "parquet")]
pub(crate) use parquet_rows::{ParquetRows, file_being_decoded};
pub(crate) use partitions::partition_cells;
pub(crate) use row::Rows;
pub(crate) use text_table::TextTable;
