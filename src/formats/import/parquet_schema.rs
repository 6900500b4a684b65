//! The types in which Parquet's columns are read.
//!
//! Each Parquet type is always read as the same Arrow type, which leaves few types to handle. The Arrow schema that the
//! writer stored in the file is used only for what Parquet cannot express: the unit of a duration, and a time zone.

use std::fs::File;
use std::sync::Arc;

use arrow_schema::{ArrowError, DataType, Field, FieldRef, Fields};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};

pub(super) struct Schema {
    pub metadata: ArrowReaderMetadata,
    /// The columns that have timestamps in a zone other than UTC.
    pub zoned_columns: Vec<String>,
}

impl Schema {
    pub fn read(file: &File) -> Result<Self, ArrowError> {
        let plain = ArrowReaderMetadata::load(file, ArrowReaderOptions::new().with_skip_arrow_metadata(true))?;
        let is_alike = |written: &arrow_schema::Schema| written.fields().len() == plain.schema().fields().len();
        let Some(written) = writers_schema(&plain).filter(is_alike) else {
            return Ok(Self { metadata: plain, zoned_columns: Vec::new() });
        };
        let mut zoned_columns = Vec::new();
        let fields = with_durations(plain.schema().fields(), written.fields(), &mut zoned_columns);
        if fields == *plain.schema().fields() {
            return Ok(Self { metadata: plain, zoned_columns });
        }
        let options = ArrowReaderOptions::new().with_schema(Arc::new(arrow_schema::Schema::new(fields)));
        Ok(Self { metadata: ArrowReaderMetadata::try_new(plain.metadata().clone(), options)?, zoned_columns })
    }
}

/// The parquet crate applies this schema only where the units agree, and so loses the zone of instants in seconds.
fn writers_schema(file: &ArrowReaderMetadata) -> Option<arrow_schema::Schema> {
    let pairs = file.metadata().file_metadata().key_value_metadata()?;
    let encoded = pairs.iter().find(|pair| pair.key == ARROW_SCHEMA_META_KEY)?.value.as_ref()?;
    arrow_ipc::convert::try_schema_from_ipc_buffer(&BASE64_STANDARD.decode(encoded).ok()?).ok()
}

fn with_durations(plain: &Fields, written: &Fields, zoned_columns: &mut Vec<String>) -> Fields {
    plain.iter().zip(written).map(|(plain, written)| with_duration(plain, written, zoned_columns)).collect()
}

fn with_duration(plain: &Field, written: &Field, zoned_columns: &mut Vec<String>) -> FieldRef {
    let kind = match (plain.data_type(), written.data_type()) {
        (DataType::Int64, DataType::Duration(unit)) => DataType::Duration(*unit),
        (DataType::Struct(plain), DataType::Struct(written)) if plain.len() == written.len() => {
            DataType::Struct(with_durations(plain, written, zoned_columns))
        }
        (DataType::List(plain), DataType::List(written) | DataType::LargeList(written)) => {
            DataType::List(with_duration(plain, written, zoned_columns))
        }
        (kind, DataType::Timestamp(_, Some(zone))) if !["UTC", "Etc/UTC", "+00:00"].contains(&&**zone) => {
            zoned_columns.push(plain.name().clone());
            kind.clone()
        }
        (kind, _) => kind.clone(),
    };
    Arc::new(plain.clone().with_data_type(kind))
}
