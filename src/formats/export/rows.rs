//! Rows of chosen fields, for games or for positions.

use std::sync::{Arc, Mutex};

use super::column::Column;
use super::csv_lines::write_csv_lines;
use super::row_text::{ColumnPrinter, guard_csv_cell};
use crate::chess::notation::Language;
use crate::query::{Field, GameFacts, Line, Property, Scope};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowFormat {
    Jsonl,
    Csv,
    Parquet,
    ArrowStream,
    ArrowFile,
}

impl RowFormat {
    pub fn is_text(self) -> bool {
        matches!(self, Self::Jsonl | Self::Csv)
    }
}

/// What a worker has made for the output: text, or else columns.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub text: Vec<u8>,
    /// With JSON or CSV, the columns are only scratch space, and hold one game at a time.
    pub columns: Vec<Column>,
}

impl Records {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.columns.first().is_none_or(|column| column.rows() == 0)
    }

    /// Keeps only the records whose flag is set. Each record must be one row, or one line of text.
    pub fn keep(&mut self, is_kept: &[bool]) {
        let lines = self.text.split_inclusive(|&byte| byte == b'\n').zip(is_kept);
        self.text = Vec::from_iter(lines.filter_map(|(line, is_kept)| is_kept.then_some(line))).concat();
        self.columns.iter_mut().for_each(|column| column.keep_rows(is_kept));
    }
}

#[derive(Debug, Clone)]
pub(crate) struct RowWriter {
    pub format: RowFormat,
    pub fields: Vec<Field>,
    /// The JSON key of each field, with its colon and any comma before it.
    keys: Vec<String>,
    /// In JSON, the fields from this index on are left out of rows that have no value for them.
    optional_from: usize,
    pub spares: SpareColumns,
}

/// Columns that have been written out, kept so that their memory can be reused.
#[derive(Debug, Clone, Default)]
pub(crate) struct SpareColumns(Arc<Mutex<Vec<Vec<Column>>>>);

impl SpareColumns {
    #[cfg(feature = "parquet")]
    pub fn give_back(&self, mut batches: Vec<Vec<Column>>) {
        batches.iter_mut().flatten().for_each(Column::clear);
        self.0.lock().into_iter().for_each(|mut spares| spares.append(&mut batches));
    }

    fn take(&self) -> Option<Vec<Column>> {
        self.0.lock().ok()?.pop()
    }
}

impl RowWriter {
    pub fn new(format: RowFormat, fields: Vec<Field>, optional_from: usize) -> Self {
        let key = |(index, field): (usize, &Field)| {
            format!("{}{}:", if index == 0 { "" } else { "," }, serde_json::Value::from(field.name()))
        };
        Self {
            format,
            keys: fields.iter().enumerate().map(key).collect(),
            fields,
            optional_from,
            spares: SpareColumns::default(),
        }
    }

    /// Whether a column holds the moves of a whole game.
    pub fn has_move_lists(&self) -> bool {
        self.fields.iter().any(|field| field.has(Property::HoldsMoves) && field.scope() == Scope::Game)
    }

    /// What comes before the first row.
    pub fn heading(&self) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format == RowFormat::Csv {
            write_csv_line(&mut out, &self.fields, |out, field| {
                let start = out.len();
                out.extend_from_slice(field.name().as_bytes());
                guard_csv_cell(out, start);
            });
        }
        out
    }

    pub fn add_game(&self, records: &mut Records, facts: &GameFacts<'_>, language: &'static Language) {
        self.add(records, |column, field| column.push_game(field, facts, language));
    }

    /// `moments` are indices into the line.
    pub fn add_positions(&self, records: &mut Records, line: &Line<'_>, moments: &[usize]) {
        if !moments.is_empty() {
            self.add(records, |column, field| column.push_positions(field, line, moments));
        }
    }

    fn add(&self, Records { text, columns }: &mut Records, fill: impl Fn(&mut Column, &Field)) {
        if columns.is_empty() {
            *columns = self
                .spares
                .take()
                .unwrap_or_else(|| self.fields.iter().map(|field| Column::new(field.shape())).collect());
        }
        columns.iter_mut().zip(&self.fields).for_each(|(column, field)| fill(column, field));
        if self.format.is_text() {
            self.write_text(text, columns);
            columns.iter_mut().for_each(Column::clear);
        }
    }

    fn write_text(&self, out: &mut Vec<u8>, columns: &[Column]) {
        let printers = Vec::from_iter(columns.iter().map(ColumnPrinter::new));
        let rows = columns.first().map_or(0, Column::rows);
        let cells =
            || printers.iter().zip(&self.fields).map(|(printer, field)| (printer, field.has(Property::HoldsMoves)));
        // With many rows it is faster to work a column at a time. A lone column is left to the code below, which puts
        // quotes around an empty cell.
        if self.format == RowFormat::Csv && rows >= 8 && columns.len() > 1 {
            let cells = Vec::from_iter(cells().map(|(printer, holds_moves)| printer.csv_cells(holds_moves)));
            return write_csv_lines(out, &cells, rows);
        }
        for row in 0..rows {
            if self.format == RowFormat::Csv {
                write_csv_line(out, cells(), |out, (printer, holds_moves)| printer.write_csv(out, row, holds_moves));
                continue;
            }
            out.push(b'{');
            for (index, (printer, key)) in printers.iter().zip(&self.keys).enumerate() {
                if index < self.optional_from || printer.has_cell(row) {
                    out.extend_from_slice(key.as_bytes());
                    printer.write_json(out, row);
                }
            }
            out.extend_from_slice(b"}\n");
        }
    }
}

#[inline(always)]
fn write_csv_line<T>(out: &mut Vec<u8>, cells: impl IntoIterator<Item = T>, write: impl Fn(&mut Vec<u8>, T)) {
    let start = out.len();
    for cell in cells {
        write(out, cell);
        out.push(b',');
    }
    out.pop();
    // A row of one empty cell would be a blank line, which readers of CSV skip.
    if out.len() == start {
        out.extend_from_slice(b"\"\"");
    }
    out.push(b'\n');
}
