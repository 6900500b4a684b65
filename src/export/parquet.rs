//! Parquet, in three steps so that the costly ones run in parallel: workers fill columns, whole row
//! groups are encoded from those, and the file takes the encoded groups in order.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{SchemaDescriptor, Type};

use super::column::{Column, Items};
use crate::query::{Computed, Field, FieldType, Scope, Shape};

type Result<T> = std::result::Result<T, ParquetError>;

/// How many bytes of columns make a row group.
pub(crate) const GROUP_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(crate) struct Layout {
    schema: Arc<SchemaDescriptor>,
    properties: Arc<WriterProperties>,
}

/// Each column of a row group, ready for the file.
pub(crate) struct Group(Vec<(Bytes, ColumnCloseResult)>);

impl Layout {
    pub fn new(fields: &[Field]) -> Result<Self> {
        let types = fields.iter().map(|field| parquet_type(field.name(), field.shape())).collect::<Result<_>>()?;
        let schema = SchemaDescriptor::new(Arc::new(Type::group_type_builder("schema").with_fields(types).build()?));
        let mut properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
        for (field, column) in fields.iter().zip(schema.columns()) {
            // Every group has about the same least and greatest move, so no reader could skip one by them.
            if !field.is_numeric() && (field.scope() > Scope::Game || !matches!(field.shape(), Shape::One(_))) {
                properties = properties.set_column_statistics_enabled(column.path().clone(), EnabledStatistics::None);
            }
            if matches!(field, Field::Computed(Computed::Fen | Computed::LastFen | Computed::Key)) || field.is_random()
            {
                properties = properties.set_column_dictionary_enabled(column.path().clone(), false);
            }
        }
        Ok(Self { schema: Arc::new(schema), properties: Arc::new(properties.build()) })
    }

    /// Each batch has a column for each field.
    pub fn encode(&self, batches: Vec<Vec<Column>>) -> Result<Group> {
        let mut batches = Vec::from_iter(batches.into_iter().map(Vec::into_iter));
        let encode_column = |column: &Arc<_>| {
            let mut sink = TrackedWrite::new(Vec::new());
            let pages = Box::new(SerializedPageWriter::new(&mut sink));
            let mut writer = get_column_writer(Arc::clone(column), self.properties.clone(), pages);
            batches.iter_mut().filter_map(Iterator::next).try_for_each(|column| write(&mut writer, column))?;
            let closed = writer.close()?;
            Ok((sink.into_inner()?.into(), closed))
        };
        self.schema.columns().iter().map(encode_column).collect::<Result<_>>().map(Group)
    }
}

fn parquet_type(name: &str, shape: Shape) -> Result<Arc<Type>> {
    let (physical, logical) = match shape {
        Shape::Many(kind) => {
            let items = Type::group_type_builder("list")
                .with_repetition(Repetition::REPEATED)
                .with_fields(vec![parquet_type("element", Shape::One(kind))?]);
            let list = Type::group_type_builder(name)
                .with_repetition(Repetition::OPTIONAL)
                .with_logical_type(Some(LogicalType::List));
            return list.with_fields(vec![Arc::new(items.build()?)]).build().map(Arc::new);
        }
        Shape::One(FieldType::Integer) => (Physical::INT64, None),
        Shape::One(FieldType::Unsigned) => (Physical::INT64, Some(LogicalType::integer(64, false))),
        Shape::One(FieldType::Decimal) => (Physical::DOUBLE, None),
        Shape::One(FieldType::Bool) => (Physical::BOOLEAN, None),
        Shape::One(_) | Shape::Json => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    Type::primitive_type_builder(name, physical)
        .with_repetition(Repetition::OPTIONAL)
        .with_logical_type(logical)
        .build()
        .map(Arc::new)
}

/// The levels of definition and, for lists, of repetition. In a list the first are: no list, an empty one, a
/// null item, an item.
fn levels(column: &Column) -> (Vec<i16>, Option<Vec<i16>>) {
    if column.lists.is_none() {
        return (column.is_present.iter().map(|&is_present| is_present.into()).collect(), None);
    }
    let (mut definitions, mut repetitions) = (Vec::new(), Vec::new());
    for row in 0..column.rows() {
        let items = &column.is_present[column.items_of(row)];
        definitions.extend(items.is_empty().then(|| i16::from(column.has_cell(row))));
        definitions.extend(items.iter().map(|&is_present| 2 + i16::from(is_present)));
        repetitions.push(0);
        repetitions.resize(definitions.len(), 1);
    }
    (definitions, Some(repetitions))
}

fn write(writer: &mut ColumnWriter<'_>, column: Column) -> Result<()> {
    fn present<T>(items: impl IntoIterator<Item = T>, is_present: &[bool]) -> Vec<T> {
        let mut dense = Vec::with_capacity(is_present.len());
        dense.extend(items.into_iter().zip(is_present).filter_map(|(item, is_present)| is_present.then_some(item)));
        dense
    }
    let ((definitions, repetitions), is_present) = (levels(&column), &column.is_present);
    let (definitions, repetitions) = (Some(&definitions[..]), repetitions.as_deref());
    match (writer, column.items) {
        (ColumnWriter::BoolColumnWriter(writer), Items::Bools(items)) => {
            writer.write_batch(&present(items, is_present), definitions, repetitions)
        }
        (ColumnWriter::Int64ColumnWriter(writer), Items::Integers(items)) => {
            writer.write_batch(&present(items, is_present), definitions, repetitions)
        }
        (ColumnWriter::Int64ColumnWriter(writer), Items::Unsigned(items)) => {
            writer.write_batch(&present(items.into_iter().map(u64::cast_signed), is_present), definitions, repetitions)
        }
        (ColumnWriter::DoubleColumnWriter(writer), Items::Decimals(items)) => {
            writer.write_batch(&present(items, is_present), definitions, repetitions)
        }
        (ColumnWriter::ByteArrayColumnWriter(writer), Items::Texts(texts)) => {
            let bytes = Bytes::from(texts.bytes);
            let items = texts.offsets.windows(2).map(|ends| ByteArray::from(bytes.slice(ends[0]..ends[1])));
            writer.write_batch(&present(items, is_present), definitions, repetitions)
        }
        _ => Err(ParquetError::General("no column has this type".to_owned())),
    }
    .map(drop)
}

pub(crate) struct ParquetFile<W: Write + Send>(SerializedFileWriter<W>);

impl<W: Write + Send> ParquetFile<W> {
    pub fn new(out: W, layout: &Layout) -> Result<Self> {
        SerializedFileWriter::new(out, layout.schema.root_schema_ptr(), layout.properties.clone()).map(Self)
    }

    pub fn append(&mut self, group: Group) -> Result<()> {
        let mut writer = self.0.next_row_group()?;
        group.0.into_iter().try_for_each(|(bytes, closed)| writer.append_column(&bytes, closed))?;
        writer.close().map(drop)
    }

    pub fn finish(self) -> Result<()> {
        self.0.close().map(drop)
    }
}
