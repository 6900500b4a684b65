//! Answers as the rows of a table, after the columns of their own records.

use std::io;

use foldhash::HashMap;

use super::printer::{Asked, Printer, Tally};
use crate::finding::excerpt;
use crate::formats::export::{ColumnHeading, Records, RowFormat, RowWriter};
use crate::query::{Shape, Value};
use crate::runtime::io::{Output, RecordWriter};
use crate::tasks::analysis::{Answer, ENGINE_COLUMNS};

const ROWS_IN_A_BATCH: usize = 256;

pub(super) struct TablePrinter<'a> {
    format: RowFormat,
    /// The output, until the first records have shown which columns it has.
    out: Option<&'a mut Output>,
    table: Option<(RowWriter, RecordWriter<'a>)>,
    /// The index of each column that comes from the records.
    places: HashMap<String, usize>,
    batch: Records,
    rows_in_batch: usize,
}

impl<'a> TablePrinter<'a> {
    pub fn new(out: &'a mut Output, format: RowFormat) -> Self {
        Self {
            format,
            out: Some(out),
            table: None,
            places: HashMap::default(),
            batch: Records::default(),
            rows_in_batch: 0,
        }
    }
}

impl Printer for TablePrinter<'_> {
    fn begin(&mut self, first: &[Asked]) -> io::Result<()> {
        let mut headings = Vec::new();
        for cell in first.iter().flat_map(|asked| &asked.question.cells) {
            if !self.places.contains_key(&cell.name) {
                self.places.insert(cell.name.clone(), headings.len());
                headings.push(ColumnHeading { name: cell.name.clone(), shape: cell.shape, field: None });
            }
        }
        headings.extend(ENGINE_COLUMNS.map(|(name, kind)| ColumnHeading {
            name: name.to_owned(),
            shape: Shape::One(kind),
            field: None,
        }));
        let rows = RowWriter::new(self.format, headings, usize::MAX);
        let writer = self.out.take().map(|out| RecordWriter::new(out, Some(&rows))).transpose()?;
        self.table = writer.map(|writer| (rows, writer));
        Ok(())
    }

    fn print(&mut self, asked: &Asked, answer: &Answer<'_>) -> io::Result<()> {
        let Some((rows, writer)) = &mut self.table else { return Ok(()) };
        let mut values = vec![Value::Missing; self.places.len()];
        for cell in asked.question.cells.iter().filter(|cell| !cell.value.is_null()) {
            let place = self.places.get(&cell.name);
            let Some((&place, value)) =
                place.and_then(|place| Some((place, cell.value_as(rows.headings[*place].shape)?)))
            else {
                return Err(io::Error::other(format!(
                    "{}:{}: the first rows have no column {} that could hold this row's value; \
                     choose the columns with --fields",
                    asked.file,
                    asked.line,
                    excerpt(cell.name.as_bytes())
                )));
            };
            values[place] = value;
        }
        values.extend(answer.engine_values());
        rows.add_values(&mut self.batch, &values);
        self.rows_in_batch += 1;
        if self.rows_in_batch == ROWS_IN_A_BATCH {
            self.rows_in_batch = 0;
            writer.write(std::mem::take(&mut self.batch))?;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Tally) -> io::Result<()> {
        let Some((_, mut writer)) = self.table.take() else { return Ok(()) };
        writer.write(std::mem::take(&mut self.batch))?;
        writer.finish()
    }
}
