//! The values of one Parquet column, as text.

use std::io::Write;
use std::ops::Range;

use chrono::{DateTime, NaiveTime};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

/// What a whole number stands for.
#[derive(Debug, Clone, Copy)]
pub(super) enum Unit {
    One,
    Unsigned,
    /// With so many decimal places.
    Fraction(i32),
    Day,
    /// With how many make a second.
    TimeOfDay(i64),
    Instant(i64),
}

impl Unit {
    pub fn of(column: &ColumnDescriptor) -> Self {
        let per_second = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => 1_000_000_000,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Time(time)), _) => Self::TimeOfDay(per_second(&time.unit)),
            (Some(LogicalType::Timestamp(time)), _) => Self::Instant(per_second(&time.unit)),
            (_, ConvertedType::DATE) => Self::Day,
            (_, ConvertedType::DECIMAL) => Self::Fraction(column.type_scale()),
            (_, ConvertedType::TIME_MILLIS) => Self::TimeOfDay(1000),
            (_, ConvertedType::TIME_MICROS) => Self::TimeOfDay(1_000_000),
            (_, ConvertedType::TIMESTAMP_MILLIS) => Self::Instant(1000),
            (_, ConvertedType::TIMESTAMP_MICROS) => Self::Instant(1_000_000),
            (_, ConvertedType::UINT_32 | ConvertedType::UINT_64) => Self::Unsigned,
            _ => Self::One,
        }
    }

    /// From two's complement, high byte first. One of over 38 digits gives nothing.
    fn wide_decimal(self, bytes: &[u8]) -> ByteArray {
        let sign = -i128::from(bytes.first() >= Some(&0x80));
        let number = bytes.iter().try_fold(sign, |sum, &byte| sum.checked_mul(256)?.checked_add(byte.into()));
        let places = if let Self::Fraction(places) = self { places } else { 0 };
        number.map_or(Vec::new(), |number| decimal(number, places).into_bytes()).into()
    }

    /// A number that stands for no date or time gives nothing.
    fn write(self, out: &mut Vec<u8>, number: i64) {
        let instant = |seconds: i64| DateTime::from_timestamp(seconds, 0).map(|instant| instant.naive_utc());
        // Writing to memory cannot fail.
        let _ = match self {
            Self::One => Some(out.write_all(itoa::Buffer::new().format(number).as_bytes())),
            Self::Unsigned => Some(write!(out, "{}", number.cast_unsigned())),
            Self::Fraction(places) => Some(out.write_all(decimal(number.into(), places).as_bytes())),
            Self::Day => instant(number.saturating_mul(86_400)).map(|day| write!(out, "{}", day.date())),
            Self::TimeOfDay(per_second) => u32::try_from(number / per_second)
                .ok()
                .and_then(|seconds| NaiveTime::from_num_seconds_from_midnight_opt(seconds, 0))
                .map(|time| write!(out, "{time}")),
            Self::Instant(per_second) => instant(number.div_euclid(per_second)).map(|instant| match instant.time() {
                NaiveTime::MIN => write!(out, "{}", instant.date()),
                _ => write!(out, "{instant}"),
            }),
        };
    }
}

/// Exactly, and without zeros after its last decimal.
fn decimal(number: i128, places: i32) -> String {
    let places = places.clamp(0, 76) as usize;
    let digits = format!("{:01$}", number.unsigned_abs(), places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let text = format!("{}{whole}.{fraction}", if number < 0 { "-" } else { "" });
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

enum Values {
    Bools(Vec<bool>),
    Integers(Vec<i64>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    Texts(Vec<ByteArray>),
}

/// Some rows of a column.
pub(super) struct Leaves {
    values: Values,
    unit: Unit,
    /// For each row, its values' indices; `None` for a null.
    rows: Vec<Option<Range<usize>>>,
}

impl Leaves {
    pub fn read(reader: &mut ColumnReader, column: &ColumnDescriptor, rows: usize) -> Result<Self> {
        fn take<T: DataType>(
            reader: &mut ColumnReaderImpl<T>,
            rows: usize,
            levels: &mut [Vec<i16>; 2],
        ) -> Result<Vec<T::T>> {
            let (mut values, [definitions, repetitions]) = (Vec::new(), levels);
            match reader.read_records(rows, Some(definitions), Some(repetitions), &mut values)? {
                (read, ..) if read == rows => Ok(values),
                _ => Err(ParquetError::General("a column is shorter than its row group".to_owned())),
            }
        }
        let (mut levels, mut unit) = ([Vec::new(), Vec::new()], Unit::of(column));
        let values = match reader {
            ColumnReader::BoolColumnReader(reader) => Values::Bools(take(reader, rows, &mut levels)?),
            ColumnReader::Int32ColumnReader(reader) => {
                let widened =
                    |number: i32| if let Unit::Unsigned = unit { number.cast_unsigned().into() } else { number.into() };
                Values::Integers(take(reader, rows, &mut levels)?.into_iter().map(widened).collect())
            }
            ColumnReader::Int64ColumnReader(reader) => Values::Integers(take(reader, rows, &mut levels)?),
            ColumnReader::Int96ColumnReader(reader) => {
                unit = Unit::Instant(1);
                Values::Integers(take(reader, rows, &mut levels)?.iter().map(|instant| instant.to_seconds()).collect())
            }
            ColumnReader::FloatColumnReader(reader) => Values::Singles(take(reader, rows, &mut levels)?),
            ColumnReader::DoubleColumnReader(reader) => Values::Doubles(take(reader, rows, &mut levels)?),
            ColumnReader::ByteArrayColumnReader(reader) => match take(reader, rows, &mut levels)? {
                texts if matches!(unit, Unit::Fraction(_)) => {
                    Values::Texts(texts.iter().map(|bytes| unit.wide_decimal(bytes.data())).collect())
                }
                texts => Values::Texts(texts),
            },
            ColumnReader::FixedLenByteArrayColumnReader(reader) => Values::Texts(
                take(reader, rows, &mut levels)?.iter().map(|bytes| unit.wide_decimal(bytes.data())).collect(),
            ),
        };
        Ok(Self { values, unit, rows: rows_of(column, &levels, rows) })
    }

    pub fn row(&self, row: usize) -> Option<Range<usize>> {
        self.rows.get(row)?.clone()
    }

    /// Not-a-number is how many programs say that a value is missing.
    pub fn write(&self, out: &mut Vec<u8>, index: usize) {
        // Writing to memory cannot fail.
        match &self.values {
            Values::Texts(values) => out.extend_from_slice(values.get(index).map_or(&[], ByteArray::data)),
            Values::Integers(values) => values.get(index).into_iter().for_each(|&value| self.unit.write(out, value)),
            Values::Bools(values) => _ = values.get(index).map(|value| write!(out, "{value}")),
            Values::Singles(values) => {
                _ = values.get(index).filter(|value| !value.is_nan()).map(|value| write!(out, "{value}"))
            }
            Values::Doubles(values) => {
                _ = values.get(index).filter(|value| !value.is_nan()).map(|value| write!(out, "{value}"))
            }
        }
    }
}

/// A row starts at each repetition level of 0. A value is there at the greatest level of definition, and a list
/// one level below that of its items.
fn rows_of(
    column: &ColumnDescriptor,
    [definitions, repetitions]: &[Vec<i16>; 2],
    count: usize,
) -> Vec<Option<Range<usize>>> {
    if column.max_def_level() == 0 {
        return (0..count).map(|row| Some(row..row + 1)).collect();
    }
    let least =
        if column.max_rep_level() > 0 { column.repeated_ancestor_def_level() - 1 } else { column.max_def_level() };
    let (mut rows, mut values) = (Vec::<Option<Range<usize>>>::with_capacity(count), 0);
    for (index, &level) in definitions.iter().enumerate() {
        if repetitions.get(index).is_none_or(|&repetition| repetition == 0) {
            rows.push((level >= least).then_some(values..values));
        }
        values += usize::from(level == column.max_def_level());
        if let Some(Some(own)) = rows.last_mut() {
            own.end = values;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_exact_at_any_width() {
        let wide = |number: i128| Unit::Fraction(18).wide_decimal(&number.to_be_bytes());
        assert_eq!(
            [wide(15_005 * 10_i128.pow(17)), wide(-10_i128.pow(16)), wide(0)],
            ["1500.5", "-0.01", "0"].map(ByteArray::from)
        );
        assert_eq!(decimal(1500, 0), "1500");
    }
}
