//! What the commands that write rows share: choosing columns, and counting the rows that a template leaves out.

use clap::ValueEnum;

use super::arguments::OutputArgs;
use super::console::Console;
use super::exit::Failure;
use super::file_names::format_name;
use super::session::Session;
use crate::finding::counted;
use crate::formats::export::{ColumnHeading, Records, RowFormat, RowWriter, Template};
use crate::pgn::replay::Depth;
use crate::pgn::syntax::is_tag_name;
use crate::query::{Computed, Field, Scope};
use crate::runtime::pipeline::{Needs, Numbering, OtherEncodings, Tags, Takes, Totals, VariantUse};

/// Makes a writer for the columns that `--fields` names, or else for `defaults`. In `defaults`, the names after a `|`
/// are optional columns, which JSON may leave out. A column is renamed with `NAME=FIELD`.
pub(super) fn row_writer(
    format: RowFormat,
    kind: Scope,
    fields: &[String],
    defaults: &str,
    session: &Session<'_>,
) -> Result<RowWriter, Failure> {
    let (required, optional) = defaults.split_once('|').unwrap_or((defaults, ""));
    let mut names: Vec<&str> = if fields.is_empty() {
        required.split_whitespace().collect()
    } else {
        fields.iter().map(|name| name.trim()).collect()
    };
    if session.plan().source.shard.is_some() && format != RowFormat::Epd && !names.contains(&"shard") {
        names.push("shard");
    }
    let optional_from = names.len();
    names.extend(optional.split_whitespace().filter(|_| fields.is_empty()));
    let renamed = names.into_iter().map(|name| name.split_once('=').unwrap_or((name, name)));
    let (names, fields): (Vec<_>, Vec<_>) = renamed.map(|(name, field)| (name.trim(), field.trim())).unzip();
    if let Some(name) = names.iter().find(|name| format == RowFormat::Epd && !is_tag_name(name)) {
        return Err(Failure::new(format!("`{name}` is no opcode; give the field another name, as in c9=result")));
    }
    if let Some((_, name)) =
        names.iter().enumerate().find(|(index, name)| name.is_empty() || names[..*index].contains(name))
    {
        return Err(Failure::new(format!("--fields needs names that are all different, and has `{name}`")));
    }
    let alike = |(index, name): (usize, &&str)| {
        let earlier = names[..index].iter().find(|earlier| earlier.eq_ignore_ascii_case(name))?;
        Some(format!("the columns {earlier} and {name} differ only in letter case, and DuckDB confuses such names"))
    };
    let is_for_a_database = !format.is_text();
    names
        .iter()
        .enumerate()
        .filter(|_| is_for_a_database)
        .filter_map(alike)
        .for_each(|message| session.console().warning(&message));
    let position = (format == RowFormat::Epd).then_some(("", "fen"));
    let heading = |(name, field): (&str, &str)| match Field::column(field, kind) {
        Ok(field) => Ok(ColumnHeading::of(name, field)),
        // A table of games may have a column of its own with the name of a position's field.
        Err(_) if kind == Scope::Game && is_tag_name(field) && session.inputs().are_named_as_tables() => {
            Ok(ColumnHeading::of(name, Field::tag(field)))
        }
        Err(message) => Err(message),
    };
    let headings = position.into_iter().chain(names.into_iter().zip(fields)).map(heading);
    Ok(RowWriter::new(format, headings.collect::<Result<_, _>>().map_err(Failure::new)?, optional_from))
}

/// A file named `.arrow` or `.feather` gets Arrow's file format, which allows random access. Any other output gets the
/// stream format.
pub(super) fn arrow_format(output: &OutputArgs) -> RowFormat {
    match output.extension().as_deref() {
        Some("arrow" | "feather") => RowFormat::ArrowFile,
        _ => RowFormat::ArrowStream,
    }
}

/// What the pipeline must do for these rows. A tag that no game has causes a warning only if the user named the columns
/// (`are_named`).
pub(super) fn needs(rows: Option<&RowWriter>, are_named: bool, depth: Depth) -> Needs {
    let columns = Vec::from_iter(rows.into_iter().flat_map(RowWriter::fields).cloned());
    let depth = columns.iter().map(Field::depth).fold(depth, Depth::max);
    let is_numbered = columns.contains(&Field::Computed(Computed::GameNumber));
    Needs {
        takes: Takes::LegalGames,
        variant_use: if rows.is_none_or(RowWriter::hides_the_variant) { VariantUse::One } else { VariantUse::All },
        other_encodings: if rows.is_some() { OtherEncodings::Skipped } else { OtherEncodings::NamedIfUsed },
        tags: Tags::ReadBy(columns.clone()),
        numbering: if is_numbered { Numbering::FromFileStart } else { Numbering::FromChunkStart },
        ..Needs::new(depth).with_fields(columns.iter().filter(|_| are_named).cloned())
    }
}

/// Warns if the input had no games, since an empty table could otherwise hide a failed download. A shard may well be
/// empty, so it gets no warning.
pub(super) fn mention_empty_input(totals: &Totals, session: &Session<'_>) {
    let has_found_nothing = totals.games + totals.unreadable_files + totals.not_pgn_files == 0;
    let plan = session.plan();
    if has_found_nothing && plan.source.shard.is_none() && plan.selection.limit != Some(0) {
        session.console().warning("the input holds no game");
    }
}

/// The name of the format that is written. With a template, that is whatever the output's extension says it is.
pub(super) fn format_written(target: &impl ValueEnum, template: Option<&Template>, output: &OutputArgs) -> String {
    match template {
        Some(_) => output.extension().unwrap_or_else(|| "text".to_owned()),
        None => format_name(target),
    }
}

/// For each field of a template, how many rows were left out because it was the first without a value.
pub(super) struct LeftOut(Vec<(String, u64)>);

impl LeftOut {
    pub fn new(rows: Option<&RowWriter>) -> Self {
        Self(rows.iter().flat_map(|rows| &rows.headings).map(|heading| (heading.name.clone(), 0)).collect())
    }

    pub fn add(&mut self, records: &Records) {
        records.left_out.iter().for_each(|&(_, column)| self.0[column].1 += 1);
    }

    /// `noun` says what a row is.
    pub fn tell(&self, noun: &str, console: &Console) {
        for (name, count) in self.0.iter().filter(|(_, count)| *count > 0) {
            console.tell(&format!("Left out {} with no value for {name}.", counted(*count, noun)));
        }
    }
}
