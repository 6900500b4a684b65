//! Rows of values as JSON Lines, CSV, or the packed form from which Parquet is made.

use std::borrow::Cow;

use serde::Serializer;

use super::json::Json;
use crate::finding::{is_unprintable, printable};
use crate::query::{Computed, Field, GameFacts, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowFormat {
    Jsonl,
    Csv,
    #[cfg(feature = "parquet")]
    Parquet,
}

#[derive(Debug, Clone)]
pub(crate) struct RowWriter {
    pub format: RowFormat,
    pub columns: Vec<Field>,
    /// In JSON, the columns from this index on are left out of rows that have no value for them.
    pub optional_from: usize,
}

/// Text that a spreadsheet shows as it is: never as a formula, though `-7` stays a number.
pub(crate) fn csv_cell(text: Cow<'_, str>) -> Cow<'_, str> {
    let text = if text.contains(is_unprintable) { printable(&text).into() } else { text };
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let start = text.trim_start();
    if start.starts_with(['=', '@']) || start.strip_prefix(['+', '-']).is_some_and(|rest| !is_number(rest)) {
        format!("'{text}").into()
    } else {
        text
    }
}

fn write_csv<T: AsRef<[u8]>>(out: &mut Vec<u8>, cells: impl Iterator<Item = T>) {
    // Writing to memory cannot fail.
    let _ = csv::WriterBuilder::new().buffer_capacity(256).from_writer(out).write_record(cells);
}

impl RowWriter {
    /// What comes before the first row.
    pub fn heading(&self) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format == RowFormat::Csv {
            write_csv(&mut out, self.columns.iter().map(|column| csv_cell(column.name().into()).into_owned()));
        }
        out
    }

    pub fn write(&self, out: &mut Vec<u8>, values: &[Value<'_>], facts: &GameFacts<'_>) {
        let cells = self.columns.iter().zip(values);
        match self.format {
            RowFormat::Jsonl => {
                let present = cells
                    .enumerate()
                    .filter(|(index, (_, value))| *index < self.optional_from || **value != Value::Missing);
                let entries = present.map(|(_, (column, value))| (column.name(), Json(value, facts)));
                let _ = serde_json::Serializer::new(&mut *out).collect_map(entries);
                out.push(b'\n');
            }
            RowFormat::Csv => write_csv(&mut *out, cells.map(|(column, value)| cell(column, value, facts))),
            #[cfg(feature = "parquet")]
            RowFormat::Parquet => {
                cells.for_each(|(column, value)| super::parquet::pack(&mut *out, column.shape(), value, facts))
            }
        }
    }
}

/// Moves are separated by spaces; any other list is JSON.
fn cell(column: &Field, value: &Value<'_>, facts: &GameFacts<'_>) -> String {
    let is_nested = matches!(value, Value::List(_) | Value::Record(_))
        && !matches!(column, Field::Computed(Computed::SanList | Computed::UciList | Computed::LegalMoves));
    let text = if is_nested { Json(value, facts).to_text().into_bytes().into() } else { value.to_bytes() };
    csv_cell(facts.text(&text)).into_owned()
}
