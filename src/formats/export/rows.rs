//! Rows of chosen fields, for games or for positions.

use std::sync::{Arc, Mutex};

use super::column::Column;
use super::csv_lines::write_csv_lines;
use super::row_text::{ColumnPrinter, guard_csv_cell};
use super::{ColumnHeading, Template};
use crate::chess::notation::{Language, write_operation};
use crate::pgn::syntax::{KnownTag, integer};
use crate::query::{Computed, Field, GameFacts, Line, Property, Scope, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowFormat {
    Jsonl,
    Csv,
    /// Lines of EPD. The first column is the FEN, and the others are the opcodes.
    Epd,
    /// Lines that are made from a [`Template`].
    Template,
    Parquet,
    ArrowStream,
    ArrowFile,
}

impl RowFormat {
    pub fn is_text(self) -> bool {
        matches!(self, Self::Jsonl | Self::Csv | Self::Epd | Self::Template)
    }
}

/// What a worker has made for the output: text, or else columns.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub text: Vec<u8>,
    /// With a format of text, the columns are only scratch space, and hold one game at a time.
    pub columns: Vec<Column>,
    /// The rows that a template has left out. Each is given as its index among the rows that were added with it, and
    /// the index of the first column in which it has no value.
    pub left_out: Vec<(usize, usize)>,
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
    pub headings: Vec<ColumnHeading>,
    /// The text before each column: its JSON key with the colon and any comma, or the template's text. A template
    /// also has the text after its last column.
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
    pub fn new(format: RowFormat, headings: Vec<ColumnHeading>, optional_from: usize) -> Self {
        let key = |(index, heading): (usize, &ColumnHeading)| {
            format!("{}{}:", if index == 0 { "" } else { "," }, serde_json::Value::from(heading.name.as_str()))
        };
        let keys = headings.iter().enumerate().map(key).collect();
        Self { format, headings, keys, optional_from, spares: SpareColumns::default() }
    }

    /// A writer of a line for each game or each position, as `rows` says.
    pub fn of_template(template: &Template, rows: Scope) -> Result<Self, String> {
        let heading = |name: &String| Ok(ColumnHeading::of(name, Field::column(name, rows)?));
        let headings = template.field_names.iter().map(heading).collect::<Result<_, String>>()?;
        Ok(Self { keys: template.texts.clone(), ..Self::new(RowFormat::Template, headings, 0) })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> + Clone {
        self.headings.iter().filter_map(|heading| heading.field.as_ref())
    }

    /// Whether a column holds the moves of a whole game.
    pub fn has_move_lists(&self) -> bool {
        self.fields().any(|field| field.has(Property::HoldsMoves) && field.scope() == Scope::Game)
    }

    /// Whether the rows hold moves or positions, and nothing in them says by which rules those are to be read.
    pub fn hides_the_variant(&self) -> bool {
        let tells = |field: &Field| {
            matches!(
                field,
                Field::Computed(Computed::Variant | Computed::Tags) | Field::Tag { known: Some(KnownTag::Variant), .. }
            )
        };
        let is_of_the_board = |field: &Field| {
            let is_position =
                matches!(field, Field::Computed(Computed::Start | Computed::LastFen | Computed::Variations));
            is_position || field.scope() > Scope::Game || field.has(Property::HoldsMoves)
        };
        self.fields().any(is_of_the_board) && !self.fields().any(tells)
    }

    /// What comes before the first row.
    pub fn heading(&self) -> Vec<u8> {
        let mut out = Vec::new();
        if self.format == RowFormat::Csv {
            write_csv_line(&mut out, &self.headings, |out, heading| {
                let start = out.len();
                out.extend_from_slice(heading.name.as_bytes());
                guard_csv_cell(out, start);
            });
        }
        out
    }

    pub fn add_game(&self, records: &mut Records, facts: &GameFacts<'_>, language: &'static Language) {
        self.add(records, self.fields(), |column, field| column.push_game(field, facts, language));
    }

    /// `moments` are indices into the line.
    pub fn add_positions(
        &self,
        records: &mut Records,
        line: &Line<'_>,
        moments: &[usize],
        language: &'static Language,
    ) {
        if !moments.is_empty() {
            self.add(records, self.fields(), |column, field| column.push_positions(field, line, moments, language));
        }
    }

    /// Adds a row of values, one for each column. Their text must be UTF-8.
    pub fn add_values(&self, records: &mut Records, values: &[Value<'_>]) {
        self.add(records, values.iter(), |column, value| column.push(value, Vec::extend_from_slice));
    }

    /// Calls `fill` with each column and its source.
    fn add<T>(&self, records: &mut Records, sources: impl Iterator<Item = T>, fill: impl Fn(&mut Column, T)) {
        let Records { text, columns, left_out } = records;
        if columns.is_empty() {
            let new = || self.headings.iter().map(|heading| Column::new(heading.shape)).collect();
            *columns = self.spares.take().unwrap_or_else(new);
        }
        columns.iter_mut().zip(sources).for_each(|(column, source)| fill(column, source));
        if self.format.is_text() {
            let printers = Vec::from_iter(columns.iter().map(ColumnPrinter::new));
            let rows = columns.first().map_or(0, Column::rows);
            match self.format {
                RowFormat::Epd => (0..rows).for_each(|row| self.write_epd(text, &printers, row)),
                RowFormat::Template => (0..rows).for_each(|row| self.write_template(text, &printers, row, left_out)),
                _ => self.write_table(text, &printers, rows),
            }
            columns.iter_mut().for_each(Column::clear);
        }
    }

    fn write_template(
        &self,
        out: &mut Vec<u8>,
        printers: &[ColumnPrinter<'_>],
        row: usize,
        left_out: &mut Vec<(usize, usize)>,
    ) {
        if let Some(column) = printers.iter().position(|printer| !printer.has_cell(row)) {
            return left_out.push((row, column));
        }
        for ((printer, heading), before) in printers.iter().zip(&self.headings).zip(&self.keys) {
            out.extend_from_slice(before.as_bytes());
            printer.write_bare(out, row, heading.has(Property::HoldsMoves));
        }
        out.extend_from_slice(self.keys[printers.len()].as_bytes());
        out.push(b'\n');
    }

    fn write_epd(&self, out: &mut Vec<u8>, printers: &[ColumnPrinter<'_>], row: usize) {
        let start = out.len();
        printers[0].write_bare(out, row, false);
        let counters = memchr::memrchr_iter(b' ', &out[start..]).nth(1);
        out.truncate(counters.map_or(out.len(), |at| start + at));
        let is_blacks_turn = out[start..].split(|&byte| byte == b' ').nth(1) == Some(b"b");
        let mut value = Vec::new();
        for (printer, heading) in
            printers.iter().zip(&self.headings).skip(1).filter(|(printer, _)| printer.has_cell(row))
        {
            value.clear();
            printer.write_bare(&mut value, row, heading.has(Property::HoldsMoves));
            // The standard gives these two from the side to move, and our scores are White's.
            if is_blacks_turn && heading.has(Property::Score) && matches!(heading.name.as_str(), "ce" | "dm") {
                match value[..] {
                    [b'0'] => {}
                    [b'-', ..] => _ = value.remove(0),
                    _ => value.insert(0, b'-'),
                }
            }
            // A mate that is counted from after the winner's move takes one more move from before it.
            let is_from_after = heading.name == "dm" && heading.field == Some(Field::Computed(Computed::MateAfter));
            if let Some(moves @ 0..) = is_from_after.then(|| integer(&value)).flatten() {
                value = (moves + 1).to_string().into_bytes();
            }
            out.push(b' ');
            write_operation(out, heading.name.as_bytes(), &value);
            out.push(b';');
        }
        out.push(b'\n');
    }

    fn write_table(&self, out: &mut Vec<u8>, printers: &[ColumnPrinter<'_>], rows: usize) {
        let cells = || {
            printers.iter().zip(&self.headings).map(|(printer, heading)| (printer, heading.has(Property::HoldsMoves)))
        };
        // With many rows it is faster to work a column at a time. A lone column is left to the code below, which puts
        // quotes around an empty cell.
        if self.format == RowFormat::Csv && rows >= 8 && printers.len() > 1 {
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
