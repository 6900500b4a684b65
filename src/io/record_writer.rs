//! Writing rows, in a format of text or as Parquet.

use std::io::{self, Write};

use super::Output;
use crate::export::{RowFormat, RowWriter};

/// Takes whole records, in order.
pub(crate) enum RecordWriter<'a> {
    Text(&'a mut Output),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet_writer::ParquetWriter<'a>>),
}

impl<'a> RecordWriter<'a> {
    pub fn new(out: &'a mut Output, rows: Option<&RowWriter>) -> io::Result<Self> {
        match rows {
            #[cfg(feature = "parquet")]
            Some(rows) if rows.format == RowFormat::Parquet => {
                Ok(Self::Parquet(Box::new(super::parquet_writer::ParquetWriter::new(out, &rows.columns)?)))
            }
            _ => out.write_all(&rows.map(RowWriter::heading).unwrap_or_default()).map(|()| Self::Text(out)),
        }
    }

    pub fn write(&mut self, records: &[u8]) -> io::Result<()> {
        match self {
            Self::Text(out) => out.write_all(records),
            #[cfg(feature = "parquet")]
            Self::Parquet(sink) => sink.write(records),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Text(_) => Ok(()),
            #[cfg(feature = "parquet")]
            Self::Parquet(sink) => sink.finish(),
        }
    }
}
