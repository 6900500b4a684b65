//! What `convert` and `positions` share: choosing columns, and writing their records out.

use std::io::{self, Write};

use super::Failure;
use crate::export::{Column, Own, RowFormat, RowKind, RowWriter, Whereabouts};
use crate::game::Depth;
use crate::io::{Needs, Output, Plan, Seen};

/// The columns that `--fields` names, or else `defaults`, of which JSON may leave out those after a `|`.
pub(super) fn row_writer(
    format: RowFormat,
    kind: RowKind,
    fields: &[String],
    defaults: &str,
    plan: &Plan,
) -> Result<RowWriter, Failure> {
    let (required, optional) = defaults.split_once('|').unwrap_or((defaults, ""));
    let mut names: Vec<&str> = if fields.is_empty() {
        required.split_whitespace().collect()
    } else {
        fields.iter().map(|name| name.trim()).collect()
    };
    if plan.shard.is_some() && !names.contains(&"shard") {
        names.push("shard");
    }
    let optional_from = names.len();
    names.extend(optional.split_whitespace().filter(|_| fields.is_empty()));
    if let Some((_, name)) =
        names.iter().enumerate().find(|(index, name)| name.is_empty() || names[..*index].contains(name))
    {
        return Err(Failure::new(format!("--fields needs names that are all different, and has `{name}`")));
    }
    let columns = names.iter().map(|name| Column::named(name, kind)).collect::<Result<_, _>>().map_err(Failure::new)?;
    Ok(RowWriter { format, columns, optional_from })
}

pub(super) fn parquet_format() -> Result<RowFormat, Failure> {
    #[cfg(feature = "parquet")]
    return Ok(RowFormat::Parquet);
    #[cfg(not(feature = "parquet"))]
    return Err(Failure::new("this chesstool was built without the parquet feature"));
}

/// What the pipeline must do for these rows. Only tags that the user named are worth a warning if absent.
pub(super) fn needs(rows: Option<&RowWriter>, are_named: bool, depth: Depth) -> Needs {
    let columns = rows.map_or(&[][..], |rows| &rows.columns);
    let fields = columns.iter().filter_map(|column| {
        if let (Column::Field(field), true) = (column, are_named) { Some(field.clone()) } else { None }
    });
    let depth = columns.iter().map(Column::depth).fold(depth, Depth::max);
    Needs {
        legal_games: true,
        numbers: columns.contains(&Column::Own(Own::GameNumber)),
        ..Needs::new(depth).with_fields(fields)
    }
}

pub(super) fn whereabouts<'a>(seen: &'a Seen<'_>, shard: Option<u64>) -> Whereabouts<'a> {
    Whereabouts { file: seen.file(), number: seen.number, offset: seen.absolute(seen.subject.game.start()), shard }
}

/// Takes whole records, in order.
pub(super) enum RecordSink<'a> {
    Text(&'a mut Output),
    #[cfg(feature = "parquet")]
    Parquet(Box<parquet_sink::ParquetSink<'a>>),
}

impl<'a> RecordSink<'a> {
    pub fn new(out: &'a mut Output, rows: Option<&RowWriter>) -> io::Result<Self> {
        match rows {
            #[cfg(feature = "parquet")]
            Some(rows) if rows.format == RowFormat::Parquet => {
                Ok(Self::Parquet(Box::new(parquet_sink::ParquetSink::new(out, &rows.columns)?)))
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

#[cfg(feature = "parquet")]
mod parquet_sink {
    use std::io::{self, IsTerminal};

    use crate::export::Column;
    use crate::export::parquet::{File, GROUP_BYTES, Group, Layout, ParquetError};
    use crate::io::{InOrder, Output};

    pub(in crate::cli) struct ParquetSink<'a> {
        file: File<&'a mut Output>,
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

    impl<'a> ParquetSink<'a> {
        pub fn new(out: &'a mut Output, columns: &[Column]) -> io::Result<Self> {
            if out.is_stdout() && io::stdout().is_terminal() {
                return Err(io::Error::other("Parquet is binary; write it to a file with -o"));
            }
            let layout = Layout::new(columns).map_err(cause)?;
            Ok(Self {
                file: File::new(out, &layout).map_err(cause)?,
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
}
