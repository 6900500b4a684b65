//! What the commands that write reports share.

use std::io::Write;

use clap::ValueEnum;

use super::console::Paint;
use super::session::Session;
use super::{Failure, Outcome, page_text};
use crate::io::Output;
use crate::query::Field;
use crate::report::{Page, Table};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Html,
}

pub(super) fn parse_field(name: &str) -> Result<Field, &'static str> {
    if name.trim().is_empty() { Err("a field needs a name") } else { Ok(Field::named(name.trim())) }
}

/// A report in one format. Only the form that the format needs is made.
pub(super) fn render(
    format: Format,
    paint: Paint,
    shard: Option<crate::io::Shard>,
    json: impl FnOnce() -> serde_json::Value,
    table: impl FnOnce() -> Table,
    page: impl FnOnce() -> Page,
) -> Result<Vec<u8>, Failure> {
    Ok(match format {
        Format::Text => page_text::render(&page(), paint).into_bytes(),
        Format::Json => {
            let mut report = json();
            shard.inspect(|shard| report["shard"] = shard.index.into());
            format!("{report}\n").into_bytes()
        }
        Format::Csv => table().with_shard(shard.map(|shard| shard.index)).to_csv()?,
        Format::Html => page().to_html().map_err(|error| Failure::new(error.to_string()))?.into_bytes(),
    })
}

pub(super) fn finish(session: Session<'_>, mut out: Output, report: &[u8]) -> Outcome {
    out.write_all(report).and_then(|()| out.flush())?;
    let exit = session.report_invalid();
    session.finish([out], exit)
}
