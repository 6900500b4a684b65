//! What an output's name says about its format.

use std::path::{Path, PathBuf};

use super::console::Console;
use crate::finding::printable;
use crate::runtime::io::Packing;

/// Extensions from which people and programs expect a certain format. The extensions in a group mean the same format.
const FORMATS: &[&[&str]] = &[
    &["json", "jsonl", "ndjson"],
    &["html", "htm"],
    &["fen", "epd"],
    &["diff", "patch"],
    &["bin", "polyglot"],
    &["arrow", "arrows", "feather"],
    &["pgn"],
    &["csv"],
    &["parquet"],
    &["svg"],
    &["png"],
];
/// Extensions of well-known formats that no command writes.
const NEVER_WRITTEN: &str = "7z cbh cbv db doc docx gif jpeg jpg ods pdf \
                             rar si4 sqlite tar tbz2 tgz tsv txz webp xls xlsx xml yaml";

/// The extension in lower case, ignoring a compression suffix such as `.zst`.
pub(super) fn extension(path: &Path) -> Option<String> {
    let unpacked = if Packing::of_name(path) == Packing::Plain { path } else { Path::new(path.file_stem()?) };
    Some(unpacked.extension()?.to_str()?.to_ascii_lowercase())
}

pub(super) fn is_named_for_positions(path: &Path) -> bool {
    matches!(extension(path).as_deref(), Some("epd" | "fen"))
}

/// Warns if the file's name promises another format than the one that is `written`.
pub(super) fn check_extension(path: Option<&Path>, written: &str, console: &Console) {
    let Some((path, extension)) = path.zip(path.and_then(extension)) else { return };
    let is_misleading = match FORMATS.iter().find(|group| group.contains(&extension.as_str())) {
        Some(group) => !group.contains(&written),
        None => NEVER_WRITTEN.split(' ').any(|format| format == extension),
    };
    if is_misleading {
        console.warning(&format!("{} is named as {extension}, but what is written there is {written}", path.display()));
    }
}

/// The format's name on the command line.
pub(super) fn format_name(format: &impl clap::ValueEnum) -> String {
    format.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// The title of an HTML page: the name of the output file, or else that of the only input file, or else "Games".
pub(super) fn page_name(inputs: &[PathBuf], output: Option<&Path>) -> String {
    let input = inputs.first().filter(|first| inputs.len() == 1 && first.is_file()).map(PathBuf::as_path);
    let stem = output.or(input).and_then(Path::file_prefix);
    stem.map_or("Games".to_owned(), |stem| printable(&stem.to_string_lossy()).replace('_', " "))
}
