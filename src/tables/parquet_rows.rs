//! Reading the wanted columns of a Parquet file, a few pages at a time.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parquet::basic::{ConvertedType, Type as Physical};
use parquet::column::reader::ColumnReader;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;

use super::columns::{Columns, Meaning};
use super::parquet_cells::Leaves;
use super::row::{Block, CellKind, Row, Rows};

/// A column at the bottom of the schema.
struct Leaf {
    index: usize,
    descriptor: ColumnDescPtr,
    name: String,
    kind: CellKind,
    /// It has the keys of a map, and the next leaf its values.
    is_keys: bool,
}

impl Leaf {
    fn new((index, descriptor): (usize, &ColumnDescPtr), root_type: ConvertedType) -> Option<Self> {
        let (path, is_repeated) = (descriptor.path().parts(), descriptor.max_rep_level() > 0);
        let is_map = matches!(root_type, ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE) && path.len() == 3;
        let is_opaque = descriptor.physical_type() == Physical::FIXED_LEN_BYTE_ARRAY
            && descriptor.converted_type() != ConvertedType::DECIMAL;
        let (name, kind) = match path {
            _ if is_opaque => return None,
            [name, ..] if is_map => (name.clone(), CellKind::Nested),
            [name] if !is_repeated => (name.clone(), CellKind::Plain),
            _ if !is_repeated => (path.join("."), CellKind::Nested),
            [name] | [name, _] | [name, _, _] if descriptor.max_rep_level() == 1 => (name.clone(), CellKind::List),
            _ => return None,
        };
        Some(Self { index, descriptor: descriptor.clone(), name, kind, is_keys: is_map && path[2] == "key" })
    }

    fn is_wanted(&self, columns: &Columns, is_from_a_site: bool) -> bool {
        match columns.meaning(&self.name, self.kind) {
            _ if is_from_a_site || ["plies", "tags"].contains(&&self.name[..]) => true,
            Meaning::Tag(name) | Meaning::OwnTag(name) => columns.is_wanted(&name),
            meaning => meaning != Meaning::Nothing,
        }
    }
}

pub(crate) struct ParquetRows<'a> {
    name: Arc<str>,
    file: SerializedFileReader<File>,
    leaves: Arc<[Leaf]>,
    /// Those that are yet to be started.
    groups: Range<usize>,
    /// For the current group.
    readers: Vec<ColumnReader>,
    rows_left: usize,
    bytes_a_row: f64,
    rows_before: u64,
    meter: &'a AtomicU64,
}

/// A row group is never held whole, since it may take gigabytes.
const ROWS_IN_BLOCK: usize = 256;

impl<'a> ParquetRows<'a> {
    /// `own_groups` takes the number of row groups, and gives the first to read and the first not to.
    pub fn open(
        name: &str,
        file: File,
        columns: &Columns,
        own_groups: impl Fn(u64) -> [u64; 2],
        meter: &'a AtomicU64,
    ) -> io::Result<Self> {
        let name = Arc::from(name);
        let file = decoding(&name, || SerializedFileReader::new(file))?;
        let schema = file.metadata().file_metadata().schema_descr();
        let root_type = |index| schema.get_column_root(index).get_basic_info().converted_type();
        let all = schema.columns().iter().enumerate().filter_map(|column| Leaf::new(column, root_type(column.0)));
        let mut leaves = Vec::from_iter(all);
        if !leaves.iter().any(|leaf| matches!(columns.meaning(&leaf.name, leaf.kind), Meaning::Moves(_))) {
            let names = schema.root_schema().get_fields().iter().map(|field| field.name().to_owned());
            return Err(columns.lack_moves(&Vec::from_iter(names)));
        }
        let is_from_a_site =
            leaves.iter().any(|leaf| leaf.name.starts_with("players.white.") || leaf.name == "white.username");
        leaves.retain(|leaf| leaf.is_wanted(columns, is_from_a_site));
        let [first, end] = own_groups(file.num_row_groups() as u64).map(|group| group as usize);
        let before = file.metadata().row_groups()[..first].iter();
        let rows_before =
            before.fold(0, |sum: u64, group| sum.saturating_add(group.num_rows().unsigned_abs())).min(1 << 62);
        let (leaves, groups, readers) = (leaves.into(), first..end, Vec::new());
        Ok(Self { name, file, leaves, groups, readers, rows_left: 0, bytes_a_row: 0.0, rows_before, meter })
    }

    fn read_block(&mut self) -> Result<Option<ParquetBlock>, ParquetError> {
        while self.rows_left == 0 {
            let Some(index) = self.groups.next() else { return Ok(None) };
            let group = self.file.get_row_group(index)?;
            self.readers =
                self.leaves.iter().map(|leaf| group.get_column_reader(leaf.index)).collect::<Result<_, _>>()?;
            self.rows_left = group.metadata().num_rows().try_into()?;
            self.bytes_a_row = group.metadata().compressed_size() as f64 / self.rows_left.max(1) as f64;
        }
        let rows = self.rows_left.min(ROWS_IN_BLOCK);
        let read = |(reader, leaf): (_, &Leaf)| Leaves::read(reader, &leaf.descriptor, rows);
        let columns = self.readers.iter_mut().zip(&*self.leaves).map(read).collect::<Result<_, _>>()?;
        let block = ParquetBlock { leaves: self.leaves.clone(), columns, rows, rows_before: self.rows_before };
        (self.rows_left, self.rows_before) = (self.rows_left - rows, self.rows_before + rows as u64);
        self.meter.fetch_add((self.bytes_a_row * rows as f64) as u64, Ordering::Relaxed);
        Ok(Some(block))
    }
}

impl Rows for ParquetRows<'_> {
    fn next_block(&mut self) -> io::Result<Option<Box<dyn Block>>> {
        Ok(decoding(&self.name.clone(), || self.read_block())?.map(|block| Box::new(block) as _))
    }
}

thread_local! {
    /// The file that this thread is decoding, if any.
    static DECODING: RefCell<Option<Arc<str>>> = const { RefCell::new(None) };
}

/// The parquet crate panics at some damage, which is then the fault of the file that this names.
pub(crate) fn file_being_decoded() -> Option<Arc<str>> {
    DECODING.with_borrow(Clone::clone)
}

fn decoding<T>(name: &Arc<str>, read: impl FnOnce() -> Result<T, ParquetError>) -> io::Result<T> {
    DECODING.set(Some(name.clone()));
    let outcome = read();
    DECODING.set(None);
    let cause = match outcome {
        Ok(read) => return Ok(read),
        Err(error) => error.to_string(),
    };
    let cause = cause.trim_start_matches("Parquet error: ");
    Err(io::Error::other(match cause.strip_prefix("Disabled feature at compile time: ") {
        Some(codec) => format!("it is compressed with {codec}; snappy, zstd, gzip and lz4 are read"),
        None => format!("this Parquet file is damaged or cut short ({cause})"),
    }))
}

struct ParquetBlock {
    leaves: Arc<[Leaf]>,
    columns: Vec<Leaves>,
    rows: usize,
    rows_before: u64,
}

impl Block for ParquetBlock {
    fn each_row(&self, row: &mut Row, take: &mut dyn FnMut(&Row)) {
        for index in 0..self.rows {
            row.restart(self.rows_before + index as u64 + 1);
            let mut columns = self.leaves.iter().zip(&self.columns);
            while let Some((leaf, column)) = columns.next() {
                let (name, items) = (leaf.name.as_bytes(), column.row(index));
                if leaf.is_keys
                    && let Some((_, values)) = columns.next()
                {
                    let (keys, held) = (items.unwrap_or_default(), values.row(index).unwrap_or_default());
                    // A null among the values would shift the rest to the wrong keys.
                    for (key, value) in keys.clone().zip(held.clone()).filter(|_| keys.len() == held.len()) {
                        let mut path = [name, b"."].concat();
                        column.write(&mut path, key);
                        row.push_with(&path, CellKind::Nested, |out| values.write(out, value));
                    }
                    continue;
                }
                let kind = if items.is_none() && leaf.kind == CellKind::List { CellKind::Nested } else { leaf.kind };
                row.push_with(name, kind, |out| {
                    for item in items.unwrap_or_default() {
                        column.write(out, item);
                        out.extend((kind == CellKind::List).then_some(b' '));
                    }
                });
            }
            take(row);
        }
    }
}
