//! Converting columns to Arrow arrays, with the same types as they have in Parquet.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, ListArray, RecordBatch, StringArray, UInt64Array};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field as ArrowField, Schema, SchemaRef};

use super::ColumnHeading;
use super::column::{Column, Items};
use crate::query::{FieldType, Shape};

pub(crate) fn arrow_schema(headings: &[ColumnHeading]) -> SchemaRef {
    let described = |heading: &ColumnHeading| ArrowField::new(&heading.name, data_type(heading.shape), true);
    Arc::new(Schema::new(Vec::from_iter(headings.iter().map(described))))
}

fn data_type(shape: Shape) -> DataType {
    match shape {
        Shape::Many(kind) => DataType::List(element(kind)),
        Shape::One(FieldType::Bool) => DataType::Boolean,
        Shape::One(FieldType::Integer) => DataType::Int64,
        Shape::One(FieldType::Unsigned) => DataType::UInt64,
        Shape::One(FieldType::Decimal) => DataType::Float64,
        Shape::One(FieldType::Text | FieldType::Date | FieldType::Round) | Shape::Json => DataType::Utf8,
    }
}

fn element(kind: FieldType) -> Arc<ArrowField> {
    Arc::new(ArrowField::new("element", data_type(Shape::One(kind)), true))
}

/// The buffers of numbers and text are moved into the batch, not copied.
pub(crate) fn record_batch(schema: &SchemaRef, columns: Vec<Column>) -> Result<RecordBatch, ArrowError> {
    RecordBatch::try_new(schema.clone(), columns.into_iter().map(array).collect::<Result<_, _>>()?)
}

fn array(Column { shape, items, is_present, lists }: Column) -> Result<ArrayRef, ArrowError> {
    let absent = nulls(&is_present);
    let items: ArrayRef = match items {
        Items::Bools(items) => Arc::new(BooleanArray::new(items.into(), absent)),
        Items::Integers(items) => Arc::new(Int64Array::try_new(items.into(), absent)?),
        Items::Unsigned(items) => Arc::new(UInt64Array::try_new(items.into(), absent)?),
        Items::Decimals(items) => Arc::new(Float64Array::try_new(items.into(), absent)?),
        Items::Texts(texts) => Arc::new(StringArray::try_new(offsets(&texts.offsets)?, texts.bytes.into(), absent)?),
    };
    let Some(lists) = lists else { return Ok(items) };
    Ok(Arc::new(ListArray::try_new(element(shape.kind()), offsets(&lists.offsets)?, items, nulls(&lists.is_present))?))
}

fn nulls(is_present: &[bool]) -> Option<NullBuffer> {
    is_present.contains(&false).then(|| is_present.into())
}

fn offsets(wide: &[usize]) -> Result<OffsetBuffer<i32>, ArrowError> {
    match wide.last() {
        Some(&end) if i32::try_from(end).is_err() => Err(ArrowError::OffsetOverflowError(end)),
        _ => Ok(OffsetBuffer::new(wide.iter().map(|&offset| offset as i32).collect())),
    }
}
