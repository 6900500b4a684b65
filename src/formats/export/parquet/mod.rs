//! Writing Parquet in three steps, so that the costly ones run in parallel: workers fill columns, whole row groups are
//! encoded from those, and the file takes the encoded groups in order.
//!
//! The parquet crate writes the file's structure. The contents of the pages are encoded here, because the crate's
//! writers take a quarter of the time of an export to look at each value in turn.

mod chunk;
mod dictionary;
mod hybrid;
mod statistics;

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{SchemaDescriptor, Type};

use super::ColumnHeading;
use super::column::Column;
use crate::query::{FieldType, Property, Scope, Shape};
use chunk::{ChunkStyle, encode_chunk};

/// How many bytes of columns make a row group.
pub(crate) const GROUP_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(crate) struct ParquetSchema {
    schema: Arc<SchemaDescriptor>,
    styles: Vec<ChunkStyle>,
}

/// Each column of a row group, ready for the file.
pub(crate) struct Group(Vec<(Bytes, ColumnCloseResult)>);

impl ParquetSchema {
    pub fn new(headings: &[ColumnHeading]) -> Result<Self> {
        let types = headings.iter().map(|heading| parquet_type(&heading.name, heading.shape)).collect::<Result<_>>()?;
        let schema = SchemaDescriptor::new(Arc::new(Type::group_type_builder("schema").with_fields(types).build()?));
        let is_of_games =
            |heading: &ColumnHeading| heading.field.as_ref().is_some_and(|field| field.scope() == Scope::Game);
        let is_of_positions = !headings.iter().all(is_of_games);
        let style = |heading: &ColumnHeading| ChunkStyle {
            has_dictionary: !heading.has(Property::SeldomRepeats) && heading.shape.kind() != FieldType::Bool,
            // Readers skip row groups by their least and greatest values. For lists, and for text that is repeated
            // in each position of a game, finding those costs much and seldom helps.
            has_statistics: matches!(heading.shape, Shape::One(kind) if kind.is_numeric() || !is_of_positions),
        };
        Ok(Self { schema: Arc::new(schema), styles: headings.iter().map(style).collect() })
    }

    /// Encodes one row group. Each batch has a column for each field.
    pub fn encode(&self, batches: &[Vec<Column>]) -> Result<Group> {
        let encode_column = |index: usize| {
            let parts = Vec::from_iter(batches.iter().map(|batch| &batch[index]));
            encode_chunk(self.schema.column(index), self.styles[index], &parts)
        };
        (0..self.styles.len()).map(encode_column).collect::<Result<_>>().map(Group)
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

pub(crate) struct ParquetFile<W: Write + Send>(SerializedFileWriter<W>);

impl<W: Write + Send> ParquetFile<W> {
    pub fn new(out: W, schema: &ParquetSchema) -> Result<Self> {
        SerializedFileWriter::new(out, schema.schema.root_schema_ptr(), Arc::default()).map(Self)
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
    use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
    use proptest::prelude::*;

    use super::*;
    use crate::formats::export::arrow::{arrow_schema, record_batch};
    use crate::query::{Field, Scope, Value};

    const NAMES: [&str; 7] = ["White", "plies", "elo", "has_eval", "random", "san", "clocks"];

    /// A cell of a field's type. A third of the seeds give a missing cell or item, if `has_gaps`.
    fn cell(shape: Shape, seed: u64, has_gaps: bool) -> Value<'static> {
        match shape {
            _ if has_gaps && seed.is_multiple_of(3) => Value::Missing,
            Shape::Many(kind) => {
                Value::List((0..seed % 5).map(|item| cell(Shape::One(kind), seed + item, has_gaps)).collect())
            }
            Shape::One(FieldType::Integer) => Value::Integer(seed as i64 - 9),
            Shape::One(FieldType::Decimal) => Value::Decimal(seed as f64 / 4.0),
            Shape::One(FieldType::Bool) => Value::Bool(seed.is_multiple_of(2)),
            _ => Value::bytes(seed.to_string().repeat(seed as usize % 4).into_bytes()),
        }
    }

    /// Writes each batch of seeds as rows, and compares what the parquet crate reads with the columns themselves.
    fn check_round_trip(batches: &[Vec<u64>], has_gaps: bool) {
        let fields = NAMES.map(|name| ColumnHeading::of(name, Field::column(name, Scope::Game).unwrap()));
        let columns_of = |seeds: &[u64]| {
            Vec::from_iter(fields.iter().map(|field| {
                let mut column = Column::new(field.shape);
                seeds.iter().for_each(|&seed| column.push(&cell(field.shape, seed, has_gaps), Vec::extend_from_slice));
                column
            }))
        };
        let schema = ParquetSchema::new(&fields).unwrap();
        let mut bytes = Vec::new();
        let mut file = ParquetFile::new(&mut bytes, &schema).unwrap();
        file.append(schema.encode(&Vec::from_iter(batches.iter().map(|seeds| columns_of(seeds)))).unwrap()).unwrap();
        file.finish().unwrap();
        let read = ParquetRecordBatchReader::try_new(Bytes::from(bytes), 1 << 20).unwrap().next().unwrap().unwrap();
        assert!(
            read.columns() == record_batch(&arrow_schema(&fields), columns_of(&batches.concat())).unwrap().columns()
        );
    }

    #[test]
    fn a_column_outgrows_its_page_and_its_dictionary() {
        check_round_trip(
            &Vec::from_iter((0..5).map(|batch| Vec::from_iter(batch * 40_000..(batch + 1) * 40_000))),
            false,
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn any_cells_read_back(
            batches in prop::collection::vec(prop::collection::vec(0..2000_u64, 1..200), 1..4),
            has_gaps in any::<bool>(),
        ) {
            check_round_trip(&batches, has_gaps);
        }
    }
}
