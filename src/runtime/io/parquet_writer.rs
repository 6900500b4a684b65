//! Writing Parquet, with its row groups encoded in parallel.

use std::io;

use parquet::errors::ParquetError;

use super::{InOrder, Output};
use crate::formats::export::{Column, GROUP_BYTES, Group, ParquetFile, ParquetSchema, RowWriter, SpareColumns};

pub(crate) struct ParquetWriter<'a> {
    file: ParquetFile<&'a mut Output>,
    schema: ParquetSchema,
    /// Those of the next row group.
    batches: Vec<Vec<Column>>,
    bytes: usize,
    spares: SpareColumns,
    encoding: InOrder<Result<Group, ParquetError>>,
}

/// The error of our own output, if that is what failed.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => inner.downcast().map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    }
}

impl<'a> ParquetWriter<'a> {
    pub fn new(out: &'a mut Output, rows: &RowWriter) -> io::Result<Self> {
        let schema = ParquetSchema::new(&rows.headings).map_err(cause)?;
        Ok(Self {
            file: ParquetFile::new(out, &schema).map_err(cause)?,
            schema,
            batches: Vec::new(),
            bytes: 0,
            spares: rows.spares.clone(),
            encoding: InOrder::new(1),
        })
    }

    pub fn write(&mut self, batch: Vec<Column>) -> io::Result<()> {
        self.bytes += batch.iter().map(Column::bytes).sum::<usize>();
        self.batches.push(batch);
        if self.bytes >= GROUP_BYTES { self.hand_out().map_err(cause) } else { Ok(()) }
    }

    fn hand_out(&mut self) -> Result<(), ParquetError> {
        let schema = self.schema.clone();
        let batches = std::mem::take(&mut self.batches);
        self.bytes = 0;
        let spares = self.spares.clone();
        let encode = move || schema.encode(&batches).inspect(|_| spares.give_back(batches));
        self.encoding.exchange(encode).map_or(Ok(()), |group| self.file.append(group?))
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.batches.is_empty() {
            self.hand_out().map_err(cause)?;
        }
        std::iter::from_fn(|| self.encoding.pop())
            .try_for_each(|group| self.file.append(group?))
            .and_then(|()| self.file.finish())
            .map_err(cause)
    }
}
