//! Reading the wanted columns of a Parquet file, a few pages at a time.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, DataType, Field};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::columns::Columns;
use super::doubts::{TableDoubts, Trouble};
use super::origin::Origin;
use super::parquet_cells::{push_cells, typed_cell};
use super::parquet_schema::Schema;
use super::row::{Block, CellKind, Row, Rows};

/// A row group is never held whole, since it may take gigabytes.
const ROWS_IN_BLOCK: usize = 256;

type Batch = io::Result<RecordBatch>;

/// Moves the decoding of a file's batches to another thread.
type RunAhead = fn(Box<dyn Iterator<Item = Batch> + Send>) -> io::Result<Box<dyn Iterator<Item = Batch>>>;

pub(crate) struct ParquetRows<'a> {
    batches: Box<dyn Iterator<Item = Batch>>,
    unread_columns: Arc<[String]>,
    zoned_columns: Vec<String>,
    keeps_cells: bool,
    rows_before: u64,
    stored_bytes_a_row: f64,
    meter: &'a AtomicU64,
}

impl<'a> ParquetRows<'a> {
    /// Given the number of row groups, `own_groups` returns the start and the exclusive end of the range to read.
    pub fn open(
        name: &str,
        file: File,
        columns: &Columns,
        own_groups: impl Fn(u64) -> [u64; 2],
        run_ahead: RunAhead,
        meter: &'a AtomicU64,
    ) -> io::Result<Self> {
        let name = Arc::from(name);
        let stored_bytes = file.metadata()?.len();
        let schema = decoding(&name, || Schema::read(&file))?;
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, schema.metadata);
        let fields = builder.schema().fields().clone();
        let mut paths = Vec::from_iter(columns.partitions.iter().map(|(name, _)| name.clone()));
        fields.iter().for_each(|field| add_paths(&mut paths, field.name().clone(), field));
        // The keys of a map are known only from its rows.
        if !fields.iter().any(|field| matches!(field.data_type(), DataType::Map(..))) {
            columns.require_in(&Vec::from_iter(paths.iter().map(String::as_str)))?;
        }
        let is_from_a_site =
            matches!(Origin::of_names(|| paths.iter().map(String::as_bytes)), Origin::Lichess | Origin::ChessCom);
        let is_of_results = !paths.iter().any(|path| columns.makes_a_record(path.as_bytes()));
        // A winner may be given by name.
        let needs_all = is_from_a_site || is_of_results || paths.iter().any(|path| path.eq_ignore_ascii_case("winner"));
        let is_wanted = |field: &Field| match field.data_type() {
            DataType::List(item) if !item.data_type().is_nested() => {
                columns.is_wanted(&columns.column(field.name(), CellKind::List))
            }
            kind => {
                kind.is_nested()
                    || field.name() == "PuzzleId"
                    || columns.is_wanted(&columns.column(field.name(), CellKind::Plain))
            }
        };
        let (wanted, unread): (Vec<_>, Vec<_>) =
            (0..fields.len()).partition(|&index| needs_all || is_wanted(&fields[index]));

        let groups = builder.metadata().row_groups();
        let [first, end] = own_groups(groups.len() as u64).map(|group| group as usize);
        let rows_in_first = |count: usize| {
            let rows = groups[..count].iter().map(|group| group.num_rows().unsigned_abs());
            rows.fold(0, u64::saturating_add).min(1 << 62)
        };
        let rows_before = rows_in_first(first);
        let stored_bytes_a_row = stored_bytes as f64 / rows_in_first(groups.len()).max(1) as f64;
        let projection = ProjectionMask::roots(builder.parquet_schema(), wanted);
        let builder = builder.with_projection(projection).with_row_groups((first..end).collect());
        let mut reader = Some(decoding(&name, || Ok(builder.with_batch_size(ROWS_IN_BLOCK).build()?))?);
        let batches = std::iter::from_fn(move || {
            let mut own = reader.take()?;
            let batch = decoding(&name, || own.next().transpose()).transpose()?;
            reader = batch.is_ok().then_some(own);
            Some(batch)
        });
        Ok(Self {
            batches: run_ahead(Box::new(batches))?,
            unread_columns: unread.into_iter().map(|index| fields[index].name().clone()).collect(),
            zoned_columns: schema.zoned_columns,
            keeps_cells: columns.keeps_cells,
            rows_before,
            stored_bytes_a_row,
            meter,
        })
    }
}

/// The names of the cells that a column gives: its own, or those of its members.
fn add_paths(paths: &mut Vec<String>, path: String, field: &Field) {
    match field.data_type() {
        DataType::Struct(members) => {
            members.iter().for_each(|member| add_paths(paths, format!("{path}.{}", member.name()), member))
        }
        _ => paths.push(path),
    }
}

impl Rows for ParquetRows<'_> {
    fn doubts(&self) -> TableDoubts {
        let mut doubts = TableDoubts::default();
        // A column for UTCDate is meant to be read in UTC.
        for column in self.zoned_columns.iter().filter(|name| !name.to_ascii_lowercase().contains("utc")) {
            doubts.add_for_table(Trouble::TimeZone, column);
        }
        doubts
    }

    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        let Some(batch) = self.batches.next().transpose()? else { return Ok(None) };
        let rows = batch.num_rows() as u64;
        let block = ParquetBlock {
            batch,
            rows_before: self.rows_before,
            unread_columns: self.unread_columns.clone(),
            keeps_cells: self.keeps_cells,
        };
        self.rows_before += rows;
        self.meter.fetch_add((self.stored_bytes_a_row * rows as f64) as u64, Ordering::Relaxed);
        Ok(Some(Box::new(block)))
    }
}

thread_local! {
    /// The file that this thread is decoding, if any.
    static DECODING: RefCell<Option<Arc<str>>> = const { RefCell::new(None) };
}

/// The name of the Parquet file that this thread is decoding. The parquet crate panics on some damaged files, and such
/// a panic should be blamed on the file.
pub(crate) fn file_being_decoded() -> Option<Arc<str>> {
    DECODING.with_borrow(Clone::clone)
}

fn decoding<T>(name: &Arc<str>, read: impl FnOnce() -> Result<T, ArrowError>) -> io::Result<T> {
    DECODING.set(Some(name.clone()));
    let outcome = read();
    DECODING.set(None);
    let cause = match outcome {
        Ok(read) => return Ok(read),
        Err(error) => error.to_string(),
    };
    let cause = cause.trim_start_matches("Parquet argument error: ").trim_start_matches("Parquet error: ");
    Err(io::Error::other(match cause.strip_prefix("Disabled feature at compile time: ") {
        Some(codec) => format!("it is compressed with {codec}; snappy, zstd, gzip and lz4 are read"),
        None => format!("this Parquet file is damaged or cut short ({cause})"),
    }))
}

struct ParquetBlock {
    batch: RecordBatch,
    keeps_cells: bool,
    rows_before: u64,
    unread_columns: Arc<[String]>,
}

impl Block for ParquetBlock {
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&mut Row)) {
        let columns = Vec::from_iter(self.batch.schema_ref().fields().iter().zip(self.batch.columns()));
        for index in 0..self.batch.num_rows() {
            row.restart(self.rows_before + index as u64 + 1);
            for (field, column) in &columns {
                push_cells(row, field.name().as_bytes(), column.as_ref(), index);
            }
            if self.keeps_cells {
                let cells = columns.iter().map(|(field, column)| typed_cell(field.name(), column.as_ref(), index));
                row.typed_cells = Some(cells.collect());
            }
            take(row);
        }
    }

    fn unread_columns(&self) -> &[String] {
        &self.unread_columns
    }
}
