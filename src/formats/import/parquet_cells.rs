//! The values of Parquet's columns as the cells of a row.

use std::fmt::Display;
use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::{as_date, as_datetime, as_time};
use arrow_array::types::*;
use arrow_array::{Array, ArrowPrimitiveType, StructArray};
use arrow_schema::{DataType, TimeUnit};
use chrono::NaiveTime;

use super::json_cells;
use super::row::{CellKind, Row};
use crate::formats::table_cell::TableCell;
use crate::query::{FieldType, Shape};

/// One row's value of a column, with the nearest type that a written table can have.
pub(super) fn typed_cell(name: &str, column: &dyn Array, index: usize) -> TableCell {
    let plain_type = |kind: &DataType| match kind {
        DataType::Boolean => FieldType::Bool,
        DataType::UInt64 => FieldType::Unsigned,
        kind if kind.is_integer() => FieldType::Integer,
        DataType::Decimal128(..=18, 0) => FieldType::Integer,
        // A double keeps only 15 digits for certain.
        DataType::Decimal128(16.., _) | DataType::Decimal256(16.., _) => FieldType::Text,
        kind if kind.is_numeric() => FieldType::Decimal,
        _ => FieldType::Text,
    };
    let shape = match column.data_type() {
        DataType::List(item) if !item.data_type().is_nested() => Shape::Many(plain_type(item.data_type())),
        kind if kind.is_nested() => Shape::Json,
        kind => Shape::One(plain_type(kind)),
    };
    let value = match shape {
        _ if column.is_null(index) => serde_json::Value::Null,
        // A number stays text until it is written, so that no digit of it changes. NaN has no text.
        Shape::One(kind) => match plain_text(column, index) {
            text if text.is_empty() && kind != FieldType::Text => serde_json::Value::Null,
            text => String::from_utf8_lossy(&text).into(),
        },
        Shape::Many(_) | Shape::Json => {
            let mut json = Vec::new();
            write_json(&mut json, column, index);
            serde_json::from_slice(&json).unwrap_or_else(|_| String::from_utf8_lossy(&json).into())
        }
    };
    TableCell { name: name.to_owned(), shape, value }
}

/// Adds one row's value of a column. A nested value is converted to JSON first, so that Parquet and JSON are read
/// alike.
pub(super) fn push_cells(row: &mut Row, name: &[u8], column: &dyn Array, index: usize) {
    if !column.data_type().is_nested() || column.is_null(index) {
        return row.push_with(name, CellKind::Plain, |out| write_plain(out, column, index));
    }
    if let Some(list) = column.as_list_opt::<i32>()
        && let Some(texts) = list.values().as_string_opt::<i32>()
        && texts.null_count() == 0
    {
        return row.push_with(name, CellKind::List, |out| {
            for item in items(list.value_offsets(), index) {
                out.extend_from_slice(texts.value(item).as_bytes());
                out.push(b' ');
            }
        });
    }
    let mut json = Vec::new();
    write_json(&mut json, column, index);
    if json_cells::read_value(row, name, &json).is_err() {
        row.refuse("this row is nested too deeply".to_owned(), &json);
    }
}

/// The indices of the items of one list or map.
fn items(offsets: &[i32], index: usize) -> std::ops::Range<usize> {
    offsets[index] as usize..offsets[index + 1] as usize
}

fn write_json(out: &mut Vec<u8>, array: &dyn Array, index: usize) {
    match array.data_type() {
        _ if array.is_null(index) => out.extend_from_slice(b"null"),
        DataType::Struct(fields) => {
            let members = fields.iter().zip(array.as_struct().columns());
            write_json_object(out, members.map(|(field, column)| (field.name().as_bytes().to_vec(), &**column, index)));
        }
        DataType::Map(..) => {
            let map = array.as_map();
            write_json_map(out, map.entries(), items(map.value_offsets(), index));
        }
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            let items = items(list.value_offsets(), index);
            // Polars has no maps, and saves one as a list of keys and values.
            if let Some(entries) =
                list.values().as_struct_opt().filter(|entries| entries.column_names() == ["key", "value"])
            {
                return write_json_map(out, entries, items);
            }
            out.push(b'[');
            for item in items {
                write_json(out, list.values(), item);
                out.push(b',');
            }
            out.pop_if(|last| *last == b',');
            out.push(b']');
        }
        kind => {
            let text = plain_text(array, index);
            let is_number = kind.is_numeric() && text.last().is_some_and(u8::is_ascii_digit);
            if is_number { out.extend(text) } else { write_json_string(out, &text) }
        }
    }
}

fn write_json_map(out: &mut Vec<u8>, entries: &StructArray, items: std::ops::Range<usize>) {
    let keys = entries.column(0);
    let values = entries.column(1);
    write_json_object(out, items.map(|item| (plain_text(keys, item), &**values, item)));
}

/// Each member is given as its key, the array that holds its value, and the value's index in that array.
fn write_json_object<'a>(out: &mut Vec<u8>, members: impl Iterator<Item = (Vec<u8>, &'a dyn Array, usize)>) {
    out.push(b'{');
    for (key, values, index) in members {
        write_json_string(out, &key);
        out.push(b':');
        write_json(out, values, index);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b'}');
}

fn write_json_string(out: &mut Vec<u8>, text: &[u8]) {
    // Writing to memory cannot fail.
    let _ = serde_json::to_writer(out, &String::from_utf8_lossy(text));
}

fn plain_text(array: &dyn Array, index: usize) -> Vec<u8> {
    let mut text = Vec::new();
    write_plain(&mut text, array, index);
    text
}

/// A null gives no text.
fn write_plain(out: &mut Vec<u8>, array: &dyn Array, index: usize) {
    let value = ArrayValue { array, index };
    match array.data_type() {
        _ if array.is_null(index) => {}
        DataType::Utf8 => out.extend_from_slice(array.as_string::<i32>().value(index).as_bytes()),
        DataType::Binary => out.extend_from_slice(array.as_binary::<i32>().value(index)),
        DataType::FixedSizeBinary(_) => write_hex(out, array.as_fixed_size_binary().value(index)),
        DataType::Boolean => show(out, array.as_boolean().value(index)),
        DataType::Int8 => write_integer(out, value.get::<Int8Type>()),
        DataType::Int16 => write_integer(out, value.get::<Int16Type>()),
        DataType::Int32 => write_integer(out, value.get::<Int32Type>()),
        DataType::Int64 => write_integer(out, value.get::<Int64Type>()),
        DataType::UInt8 => write_integer(out, value.get::<UInt8Type>()),
        DataType::UInt16 => write_integer(out, value.get::<UInt16Type>()),
        DataType::UInt32 => write_integer(out, value.get::<UInt32Type>()),
        DataType::UInt64 => write_integer(out, value.get::<UInt64Type>()),
        DataType::Float16 => write_float(out, value.get::<Float16Type>().to_f32()),
        DataType::Float32 => write_float(out, value.get::<Float32Type>()),
        DataType::Float64 => write_float(out, value.get::<Float64Type>()),
        DataType::Decimal128(..) => write_decimal(out, &array.as_primitive::<Decimal128Type>().value_as_string(index)),
        DataType::Decimal256(..) => write_decimal(out, &array.as_primitive::<Decimal256Type>().value_as_string(index)),
        DataType::Date32 => value.write_as::<Date32Type, _>(out, as_date::<Date32Type>),
        DataType::Time32(_) => value.write_as::<Time32MillisecondType, _>(out, as_time::<Time32MillisecondType>),
        DataType::Time64(TimeUnit::Nanosecond) => {
            value.write_as::<Time64NanosecondType, _>(out, as_time::<Time64NanosecondType>)
        }
        DataType::Time64(_) => value.write_as::<Time64MicrosecondType, _>(out, as_time::<Time64MicrosecondType>),
        DataType::Timestamp(TimeUnit::Nanosecond, _) => value.write_instant::<TimestampNanosecondType>(out),
        DataType::Timestamp(TimeUnit::Microsecond, _) => value.write_instant::<TimestampMicrosecondType>(out),
        DataType::Timestamp(..) => value.write_instant::<TimestampMillisecondType>(out),
        // PGN counts time in seconds.
        DataType::Duration(TimeUnit::Second) => write_integer(out, value.get::<DurationSecondType>()),
        DataType::Duration(TimeUnit::Millisecond) => show(out, value.get::<DurationMillisecondType>() as f64 / 1e3),
        DataType::Duration(TimeUnit::Microsecond) => show(out, value.get::<DurationMicrosecondType>() as f64 / 1e6),
        DataType::Duration(TimeUnit::Nanosecond) => show(out, value.get::<DurationNanosecondType>() as f64 / 1e9),
        DataType::Interval(_) => {
            let interval = value.get::<IntervalDayTimeType>();
            show(out, f64::from(interval.days) * 86_400.0 + f64::from(interval.milliseconds) / 1000.0);
        }
        // The only other type that Parquet's own schema can give is the one whose values are all null.
        _ => {}
    }
}

/// One value of an Arrow array.
#[derive(Clone, Copy)]
struct ArrayValue<'a> {
    array: &'a dyn Array,
    index: usize,
}

impl ArrayValue<'_> {
    fn get<T: ArrowPrimitiveType>(self) -> T::Native {
        self.array.as_primitive::<T>().value(self.index)
    }

    /// Writes the value as the date or time that `read` makes of it, or as a plain number if it is out of range.
    fn write_as<T: ArrowPrimitiveType<Native: Into<i64>>, Shown: Display>(
        self,
        out: &mut Vec<u8>,
        read: fn(i64) -> Option<Shown>,
    ) {
        let number = self.get::<T>().into();
        match read(number) {
            Some(shown) => show(out, shown),
            None => write_integer(out, number),
        }
    }

    fn write_instant<T: ArrowTimestampType>(self, out: &mut Vec<u8>) {
        self.write_as::<T, _>(out, |number| {
            let instant = as_datetime::<T>(number)?;
            Some(if instant.time() == NaiveTime::MIN { instant.date().to_string() } else { instant.to_string() })
        });
    }
}

fn show(out: &mut Vec<u8>, value: impl Display) {
    // Writing to memory cannot fail.
    let _ = write!(out, "{value}");
}

fn write_integer(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// NaN gives no text, because many programs use it for a missing value.
fn write_float(out: &mut Vec<u8>, number: impl Into<f64> + Display + Copy) {
    if !number.into().is_nan() {
        show(out, number);
    }
}

/// Writes a decimal number without trailing zeros after the point.
fn write_decimal(out: &mut Vec<u8>, text: &str) {
    let shortest = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
    out.extend_from_slice(shortest.as_bytes());
}

/// A value of sixteen bytes is taken for a UUID, and is written with hyphens.
fn write_hex(out: &mut Vec<u8>, bytes: &[u8]) {
    for (index, byte) in bytes.iter().enumerate() {
        out.extend((bytes.len() == 16 && [4, 6, 8, 10].contains(&index)).then_some(b'-'));
        show(out, format_args!("{byte:02x}"));
    }
}
