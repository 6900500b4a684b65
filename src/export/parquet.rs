//! Parquet, in three steps so that the costly ones run in parallel: workers pack rows, whole row
//! groups are encoded from packed rows, and the file takes the encoded groups in order.

use std::io::Write;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{SchemaDescriptor, Type};

use super::json::Json;
use crate::query::{Field, FieldType, GameFacts, Shape, Value};

type Result<T> = std::result::Result<T, ParquetError>;

/// How many packed bytes make a row group.
pub(crate) const GROUP_BYTES: usize = 16 << 20;
const ROWS_AT_ONCE: usize = 1024;

/// Appends a byte for whether there is a value, then the value; a list is its length and its items.
pub(super) fn pack(out: &mut Vec<u8>, shape: Shape, value: &Value<'_>, facts: &GameFacts<'_>) {
    out.push(u8::from(*value != Value::Missing));
    let mut pack_text = |text: &str| {
        out.extend((text.len() as u32).to_be_bytes());
        out.extend_from_slice(text.as_bytes());
    };
    match (shape, value) {
        (_, Value::Missing) => {}
        (Shape::Many(kind), Value::List(items)) => {
            out.extend((items.len() as u32).to_be_bytes());
            items.iter().for_each(|item| pack(out, Shape::One(kind), item, facts));
        }
        (Shape::One(FieldType::Integer), Value::Integer(number)) => out.extend(number.to_be_bytes()),
        (Shape::One(FieldType::Unsigned), Value::Unsigned(number)) => out.extend(number.to_be_bytes()),
        (Shape::One(FieldType::Decimal), _) => out.extend(value.as_number().unwrap_or(f64::NAN).to_be_bytes()),
        (Shape::One(FieldType::Bool), _) => out.push(u8::from(*value == Value::Bool(true))),
        (Shape::Json, _) => pack_text(&Json(value, facts).to_text()),
        _ => pack_text(&facts.text(&value.to_bytes())),
    }
}

#[derive(Clone)]
pub(crate) struct Layout {
    shapes: Vec<Shape>,
    schema: Arc<SchemaDescriptor>,
    properties: Arc<WriterProperties>,
}

/// Each column of a row group, ready for the file.
pub(crate) struct Group(Vec<(Bytes, ColumnCloseResult)>);

impl Layout {
    pub fn new(columns: &[Field]) -> Result<Self> {
        let fields = columns.iter().map(|column| field(column.name(), column.shape())).collect::<Result<_>>()?;
        Ok(Self {
            shapes: columns.iter().map(Field::shape).collect(),
            schema: Arc::new(SchemaDescriptor::new(Arc::new(
                Type::group_type_builder("schema").with_fields(fields).build()?,
            ))),
            properties: Arc::new(
                WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default())).build(),
            ),
        })
    }

    pub fn encode(&self, packed: Vec<u8>) -> Result<Group> {
        let mut sinks: Vec<_> = self.shapes.iter().map(|_| TrackedWrite::new(Vec::new())).collect();
        let writers = sinks.iter_mut().zip(self.schema.columns());
        let mut columns: Vec<Pending<'_>> = writers
            .map(|(sink, column)| {
                Pending::new(get_column_writer(
                    column.clone(),
                    self.properties.clone(),
                    Box::new(SerializedPageWriter::new(sink)),
                ))
            })
            .collect();
        let mut packed = Bytes::from(packed);
        while packed.has_remaining() {
            for _ in 0..ROWS_AT_ONCE {
                if packed.has_remaining() {
                    columns.iter_mut().zip(&self.shapes).for_each(|(column, &shape)| column.unpack(&mut packed, shape));
                }
            }
            columns.iter_mut().try_for_each(Pending::write)?;
        }
        let closed: Vec<ColumnCloseResult> =
            columns.into_iter().map(|column| column.writer.close()).collect::<Result<_>>()?;
        sinks
            .into_iter()
            .zip(closed)
            .map(|(sink, closed)| Ok((sink.into_inner()?.into(), closed)))
            .collect::<Result<_>>()
            .map(Group)
    }
}

fn field(name: &str, shape: Shape) -> Result<Arc<Type>> {
    let (physical, logical) = match shape {
        Shape::Many(kind) => {
            let items = Type::group_type_builder("list")
                .with_repetition(Repetition::REPEATED)
                .with_fields(vec![field("element", Shape::One(kind))?]);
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

/// A column's values that are yet to be written. Only the vector of its own type is used.
struct Pending<'a> {
    writer: ColumnWriter<'a>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    integers: Vec<i64>,
    decimals: Vec<f64>,
    bools: Vec<bool>,
    texts: Vec<ByteArray>,
}

impl<'a> Pending<'a> {
    fn new(writer: ColumnWriter<'a>) -> Self {
        Self {
            writer,
            definitions: Vec::new(),
            repetitions: Vec::new(),
            integers: Vec::new(),
            decimals: Vec::new(),
            bools: Vec::new(),
            texts: Vec::new(),
        }
    }

    /// In a list, the definition levels are: no list, an empty one, a null item, an item.
    fn unpack(&mut self, packed: &mut Bytes, shape: Shape) {
        let Shape::Many(_) = shape else { return self.unpack_item(packed, 0) };
        let len = (packed.get_u8() == 1).then(|| packed.get_u32());
        if len.unwrap_or(0) == 0 {
            self.definitions.push(len.is_some().into());
            self.repetitions.push(0);
        }
        for index in 0..len.unwrap_or(0) {
            self.repetitions.push((index > 0).into());
            self.unpack_item(packed, 2);
        }
    }

    fn unpack_item(&mut self, packed: &mut Bytes, null_level: i16) {
        let is_present = packed.get_u8() == 1;
        self.definitions.push(null_level + i16::from(is_present));
        match self.writer {
            _ if !is_present => {}
            ColumnWriter::Int64ColumnWriter(_) => self.integers.push(packed.get_i64()),
            ColumnWriter::DoubleColumnWriter(_) => self.decimals.push(packed.get_f64()),
            ColumnWriter::BoolColumnWriter(_) => self.bools.push(packed.get_u8() == 1),
            _ => {
                let len = packed.get_u32() as usize;
                self.texts.push(packed.split_to(len).into());
            }
        }
    }

    fn write(&mut self) -> Result<()> {
        let (definitions, repetitions) = (self.definitions.drain(..), self.repetitions.drain(..));
        let (definitions, repetitions) =
            (Some(definitions.as_slice()), Some(repetitions.as_slice()).filter(|levels| !levels.is_empty()));
        match &mut self.writer {
            ColumnWriter::Int64ColumnWriter(writer) => {
                writer.write_batch(self.integers.drain(..).as_slice(), definitions, repetitions)
            }
            ColumnWriter::DoubleColumnWriter(writer) => {
                writer.write_batch(self.decimals.drain(..).as_slice(), definitions, repetitions)
            }
            ColumnWriter::BoolColumnWriter(writer) => {
                writer.write_batch(self.bools.drain(..).as_slice(), definitions, repetitions)
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                writer.write_batch(self.texts.drain(..).as_slice(), definitions, repetitions)
            }
            _ => Err(ParquetError::General("no column has this type".to_owned())),
        }
        .map(drop)
    }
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
