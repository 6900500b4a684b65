//! Writing records in order: as text, Parquet or Arrow.

use std::io::{self, IsTerminal, Write};

use super::Output;
#[cfg(feature = "parquet")]
use super::{arrow_writer::ArrowWriter, parquet_writer::ParquetWriter};
use crate::formats::export::{Records, RowWriter};

pub(crate) enum RecordWriter<'a> {
    Text(&'a mut Output),
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter<'a>>),
    #[cfg(feature = "parquet")]
    Arrow(Box<ArrowWriter<'a>>),
}

impl<'a> RecordWriter<'a> {
    pub fn new(out: &'a mut Output, rows: Option<&RowWriter>) -> io::Result<Self> {
        match rows.filter(|rows| !rows.format.is_text()) {
            None => out.write_all(&rows.map(RowWriter::heading).unwrap_or_default()).map(|()| Self::Text(out)),
            Some(_) if out.is_stdout() && io::stdout().is_terminal() => {
                Err(io::Error::other("Parquet and Arrow are not text; write to a pipe, or to a file with -o"))
            }
            #[cfg(feature = "parquet")]
            Some(rows) if rows.format == crate::formats::export::RowFormat::Parquet => {
                Ok(Self::Parquet(Box::new(ParquetWriter::new(out, rows)?)))
            }
            #[cfg(feature = "parquet")]
            Some(rows) => Ok(Self::Arrow(Box::new(ArrowWriter::new(out, rows)?))),
            #[cfg(not(feature = "parquet"))]
            Some(_) => Err(io::Error::other("this chesstool was built without the parquet feature")),
        }
    }

    pub fn write(&mut self, records: Records) -> io::Result<()> {
        match self {
            _ if records.is_empty() => Ok(()),
            Self::Text(out) => out.write_all(&records.text),
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.write(records.columns),
            #[cfg(feature = "parquet")]
            Self::Arrow(writer) => writer.write(records.columns),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Text(_) => Ok(()),
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.finish(),
            #[cfg(feature = "parquet")]
            Self::Arrow(writer) => writer.finish(),
        }
    }
}
