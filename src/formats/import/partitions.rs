//! The columns that Hive, Spark and pyarrow keep in the names of folders, as in `games/year=2024/part-0.parquet`.

use std::path::Path;

use crate::pgn::syntax::is_tag_name;

/// What those programs call the folder for rows whose value is null.
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// The names and values that every row of this file has.
pub(crate) fn partition_cells(file: &Path) -> Vec<(String, Vec<u8>)> {
    let folders = file.parent().into_iter().flat_map(Path::iter);
    let pairs = folders.filter_map(|folder| folder.to_str()?.split_once('='));
    pairs
        .filter(|&(name, value)| is_tag_name(name) && value != NULL_PARTITION)
        .map(|(name, value)| (name.to_owned(), percent_encoding::percent_decode_str(value).collect()))
        .collect()
}
