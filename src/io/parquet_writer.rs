//! Writing Parquet, with its row groups encoded in parallel.

use std::io::{self, IsTerminal};

use parquet::errors::ParquetError;

use super::{InOrder, Output};
use crate::export::{GROUP_BYTES, Group, Layout, ParquetFile};
use crate::query::Field;

pub(crate) struct ParquetWriter<'a> {
    file: ParquetFile<&'a mut Output>,
    layout: Layout,
    packed: Vec<u8>,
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
    pub fn new(out: &'a mut Output, columns: &[Field]) -> io::Result<Self> {
        if out.is_stdout() && io::stdout().is_terminal() {
            return Err(io::Error::other("Parquet is binary; write it to a file with -o"));
        }
        let layout = Layout::new(columns).map_err(cause)?;
        Ok(Self {
            file: ParquetFile::new(out, &layout).map_err(cause)?,
            layout,
            packed: Vec::new(),
            encoding: InOrder::new(1),
        })
    }

    pub fn write(&mut self, rows: &[u8]) -> io::Result<()> {
        self.packed.extend_from_slice(rows);
        if self.packed.len() >= GROUP_BYTES { self.hand_out().map_err(cause) } else { Ok(()) }
    }

    fn hand_out(&mut self) -> Result<(), ParquetError> {
        let (layout, packed) = (self.layout.clone(), std::mem::take(&mut self.packed));
        self.encoding.exchange(move || layout.encode(packed)).map_or(Ok(()), |group| self.file.append(group?))
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.packed.is_empty() {
            self.hand_out().map_err(cause)?;
        }
        std::iter::from_fn(|| self.encoding.pop())
            .try_for_each(|group| self.file.append(group?))
            .and_then(|()| self.file.finish())
            .map_err(cause)
    }
}
