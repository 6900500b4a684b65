//! Rows of values as JSON Lines, CSV, or the packed form from which Parquet is made.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::columns::{Column, Own};
use crate::finding::{is_unprintable, printable};
use crate::query::{Subject, Value};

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
    pub columns: Vec<Column>,
    /// In JSON, the columns from this index on are left out of rows that have no value for them.
    pub optional_from: usize,
}

/// A value whose text is taken from a game, which notes any that is not UTF-8.
pub(super) struct Json<'a>(pub &'a Value<'a>, pub &'a Subject<'a>);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let subject = self.1;
        match self.0 {
            Value::Missing => serializer.serialize_none(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Integer(number) => serializer.serialize_i64(*number),
            Value::Decimal(number) => serializer.serialize_f64(*number),
            Value::Text(text) => serializer.serialize_str(&subject.text(text)),
            Value::List(items) => serializer.collect_seq(items.iter().map(|item| Json(item, subject))),
            Value::Record(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (subject.text(key), Json(value, subject))))
            }
        }
    }
}

impl Json<'_> {
    pub(super) fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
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

    pub fn write(&self, out: &mut Vec<u8>, values: &[Value<'_>], subject: &Subject<'_>) {
        let cells = self.columns.iter().zip(values);
        match self.format {
            RowFormat::Jsonl => {
                let present = cells
                    .enumerate()
                    .filter(|(index, (_, value))| *index < self.optional_from || **value != Value::Missing);
                let entries = present.map(|(_, (column, value))| (column.name(), Json(value, subject)));
                let _ = serde_json::Serializer::new(&mut *out).collect_map(entries);
                out.push(b'\n');
            }
            RowFormat::Csv => write_csv(&mut *out, cells.map(|(column, value)| cell(column, value, subject))),
            #[cfg(feature = "parquet")]
            RowFormat::Parquet => {
                cells.for_each(|(column, value)| super::parquet::pack(&mut *out, column.shape(), value, subject))
            }
        }
    }
}

/// Moves are separated by spaces; any other list is JSON.
fn cell(column: &Column, value: &Value<'_>, subject: &Subject<'_>) -> String {
    let is_nested = matches!(value, Value::List(_) | Value::Record(_))
        && !matches!(column, Column::Own(Own::SanList | Own::UciList));
    let text = if is_nested { Json(value, subject).to_text().into_bytes().into() } else { value.to_bytes() };
    csv_cell(subject.text(&text)).into_owned()
}
