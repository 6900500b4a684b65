//! Writing Arrow's IPC stream, or its file form.

use std::io;

use arrow_ipc::writer::{FileWriter, StreamWriter};
use arrow_schema::{ArrowError, SchemaRef};

use super::Output;
use crate::formats::export::{Column, RowFormat, RowWriter, arrow_schema, record_batch};

pub(crate) struct ArrowWriter<'a> {
    schema: SchemaRef,
    form: Form<'a>,
}

enum Form<'a> {
    Stream(StreamWriter<&'a mut Output>),
    File(FileWriter<&'a mut Output>),
}

/// Unwraps the output's own I/O error, if that is what made Arrow fail.
fn cause(error: ArrowError) -> io::Error {
    if let ArrowError::IoError(_, cause) = error { cause } else { io::Error::other(error) }
}

impl<'a> ArrowWriter<'a> {
    pub fn new(out: &'a mut Output, rows: &RowWriter) -> io::Result<Self> {
        let schema = arrow_schema(&rows.headings);
        let form = match rows.format {
            RowFormat::ArrowFile => FileWriter::try_new(out, &schema).map(Form::File),
            _ => StreamWriter::try_new(out, &schema).map(Form::Stream),
        };
        Ok(Self { form: form.map_err(cause)?, schema })
    }

    pub fn write(&mut self, columns: Vec<Column>) -> io::Result<()> {
        let written = record_batch(&self.schema, columns).and_then(|batch| match &mut self.form {
            Form::Stream(writer) => writer.write(&batch).and_then(|()| writer.flush()),
            Form::File(writer) => writer.write(&batch),
        });
        written.map_err(cause)
    }

    pub fn finish(self) -> io::Result<()> {
        match self.form {
            Form::Stream(mut writer) => writer.finish().map_err(cause),
            Form::File(mut writer) => writer.finish().map_err(cause),
        }
    }
}
