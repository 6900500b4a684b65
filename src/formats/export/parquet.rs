//! Parquet, in three steps so that the costly ones run in parallel: workers fill columns, whole row
//! groups are encoded from those, and the file takes the encoded groups in order.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type};

use super::column::{Column, Items};
use crate::query::{Field, FieldType, Property, Scope, Shape};

type Result<T> = std::result::Result<T, ParquetError>;

/// How many bytes of columns make a row group.
pub(crate) const GROUP_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(crate) struct ParquetSchema {
    schema: Arc<SchemaDescriptor>,
    properties: Arc<WriterProperties>,
}

/// Each column of a row group, ready for the file.
pub(crate) struct Group(Vec<(Bytes, ColumnCloseResult)>);

impl ParquetSchema {
    pub fn new(fields: &[Field]) -> Result<Self> {
        let types = fields.iter().map(|field| parquet_type(field.name(), field.shape())).collect::<Result<_>>()?;
        let schema = SchemaDescriptor::new(Arc::new(Type::group_type_builder("schema").with_fields(types).build()?));
        let mut properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
        let is_of_positions = fields.iter().any(|field| field.scope() > Scope::Game);
        for (field, column) in fields.iter().zip(schema.columns()) {
            // Readers skip groups by their least and greatest values. For such text that costs much, and seldom helps.
            if !field.is_numeric() && (is_of_positions || !matches!(field.shape(), Shape::One(_))) {
                properties = properties.set_column_statistics_enabled(column.path().clone(), EnabledStatistics::None);
            }
            if field.has(Property::SeldomRepeats) {
                properties = properties.set_column_dictionary_enabled(column.path().clone(), false);
            }
        }
        Ok(Self { schema: Arc::new(schema), properties: Arc::new(properties.build()) })
    }

    /// Each batch has a column for each field.
    pub fn encode(&self, batches: &[Vec<Column>]) -> Result<Group> {
        let encode_column = |(index, descriptor): (usize, &ColumnDescPtr)| {
            let parts = Vec::from_iter(batches.iter().map(|batch| &batch[index]));
let mut sink = TrackedWrite::new(Vec::new());
            let writer = get_column_writer(
                descriptor.clone(),
                self.properties.clone(),
                Box::new(SerializedPageWriter::new(&mut sink)),
            );
            let closed = match self.properties.statistics_enabled(descriptor.path()) {
                EnabledStatistics::None => write_borrowing(writer, &parts),
                _ => write_all(writer, &parts, Bytes::copy_from_slice),
            }?;
            Ok((sink.into_inner()?.into(), closed))
        };
        self.schema.columns().iter().enumerate().map(encode_column).collect::<Result<_>>().map(Group)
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
fn levels(column: &Column, rows: Range<usize>) -> (Vec<i16>, Option<Vec<i16>>) {
    if column.lists.is_none() {
        return (column.is_present[rows].iter().map(|&is_present| is_present.into()).collect(), None);
    }
    let mut definitions = Vec::new();
let mut repetitions = Vec::new();
    for row in rows {
        let items = &column.is_present[column.items_of(row)];
        definitions.extend(items.is_empty().then(|| i16::from(column.has_cell(row))));
        definitions.extend(items.iter().map(|&is_present| 2 + i16::from(is_present)));
        repetitions.push(0);
        repetitions.resize(definitions.len(), 1);
    }
    (definitions, Some(repetitions))
}

/// The crate takes each text as a `Bytes` of its own, and to count their references takes an eighth of the time
/// of `positions`. One that is static has none.
fn write_borrowing(writer: ColumnWriter<'_>, parts: &[&Column]) -> Result<ColumnCloseResult> {
    // SAFETY: the slices go only to `writer`, which is gone when `write_all` returns, while `parts` are still
    // borrowed. Of what it returns only the statistics could hold one, and they are dropped here.
    let mut closed = write_all(writer, parts, |bytes| Bytes::from_static(unsafe { &*std::ptr::from_ref(bytes) }))?;
    closed.metadata = closed.metadata.into_builder().clear_statistics().build()?;
    Ok(closed)
}

fn write_all(
    mut writer: ColumnWriter<'_>,
    parts: &[&Column],
    share: impl Fn(&[u8]) -> Bytes,
) -> Result<ColumnCloseResult> {
    for column in parts {
        let bytes = if let Items::Texts(texts) = &column.items { share(&texts.bytes) } else { Bytes::new() };
        // So many rows stay in the nearest cache.
        let step = if column.lists.is_some() { 16 } else { 1024 };
        (0..column.rows())
            .step_by(step)
            .try_for_each(|first| write(&mut writer, column, first..column.rows().min(first + step), &bytes))?;
    }
    writer.close()
}

/// `bytes` are those of the column's texts.
fn write(writer: &mut ColumnWriter<'_>, column: &Column, rows: Range<usize>, bytes: &Bytes) -> Result<()> {
    fn present<T>(column: &Column, rows: &Range<usize>, item: impl Fn(usize) -> T) -> Vec<T> {
        let indices = column.items_of(rows.start).start..column.items_of(rows.end - 1).end;
        match column.is_present[indices.clone()].contains(&false) {
            true => indices.filter(|&index| column.is_present[index]).fold(
                Vec::with_capacity(rows.len()),
                |mut dense, index| {
                    dense.push(item(index));
                    dense
                },
            ),
            false => indices.map(item).collect(),
        }
    }
    let (definitions, repetitions) = levels(column, rows.clone());
    let (definitions, repetitions) = (Some(&definitions[..]), repetitions.as_deref());
    match (writer, &column.items) {
        (ColumnWriter::BoolColumnWriter(writer), Items::Bools(items)) => {
            writer.write_batch(&present(column, &rows, |index| items[index]), definitions, repetitions)
        }
        (ColumnWriter::Int64ColumnWriter(writer), Items::Integers(items)) => {
            writer.write_batch(&present(column, &rows, |index| items[index]), definitions, repetitions)
        }
        (ColumnWriter::Int64ColumnWriter(writer), Items::Unsigned(items)) => {
            writer.write_batch(&present(column, &rows, |index| items[index].cast_signed()), definitions, repetitions)
        }
        (ColumnWriter::DoubleColumnWriter(writer), Items::Decimals(items)) => {
            writer.write_batch(&present(column, &rows, |index| items[index]), definitions, repetitions)
        }
        (ColumnWriter::ByteArrayColumnWriter(writer), Items::Texts(texts)) => writer.write_batch(
            &present(column, &rows, |index| ByteArray::from(bytes.slice(texts.range(index)))),
            definitions,
            repetitions,
        ),
        _ => Err(ParquetError::General("no column has this type".to_owned())),
    }
    .map(drop)
}

pub(crate) struct ParquetFile<W: Write + Send>(SerializedFileWriter<W>);

impl<W: Write + Send> ParquetFile<W> {
    pub fn new(out: W, schema: &ParquetSchema) -> Result<Self> {
        SerializedFileWriter::new(out, schema.schema.root_schema_ptr(), schema.properties.clone()).map(Self)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::Computed;

    #[test]
    fn borrowed_text_is_written_as_copied_text_is() {
        let field = Field::Computed(Computed::San);
        let (schema, mut column) =
            (ParquetSchema::new(std::slice::from_ref(&field)).unwrap(), Column::new(field.shape()));
        (0..3000).for_each(|number| column.push_text(|out| out.extend((number % 70).to_string().bytes())));
        column.push_missing();
        let mut sink = TrackedWrite::new(Vec::new());
        let writer = get_column_writer(
            schema.schema.column(0),
            schema.properties.clone(),
            Box::new(SerializedPageWriter::new(&mut sink)),
        );
        write_all(writer, &[&column, &column], Bytes::copy_from_slice).unwrap();
        assert_eq!(schema.encode(&vec![vec![column]; 2]).unwrap().0[0].0, sink.into_inner().unwrap());
    }
}
