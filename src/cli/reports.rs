//! What the commands that write reports share.

use std::io::Write;

use clap::ValueEnum;
use serde::Serialize;

use super::arguments::{GameArgs, ReportArgs};
use super::console::{Console, Paint};
use super::exit::{CommandResult, Failure};
use super::findings::write_json_line;
use super::plan::Reading;
use super::report_text;
use super::session::Session;
use crate::finding::grouped;
use crate::query::Field;
use crate::runtime::io::Output;
use crate::tasks::report::{Medium, Page, Table};
use crate::ui::web::MAX_CELLS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Html,
}

pub(super) fn parse_field(name: &str) -> Result<Field, String> {
    Field::key(name.trim())
}

pub(super) fn open<'a>(
    command: &'static str,
    games: &GameArgs,
    report: &ReportArgs,
    console: &'a Console,
) -> Result<Session<'a>, Failure> {
    Session::open(command, Reading { skips: Some(&report.skips()), ..Reading::from(games) }, console)
}

/// A report that can be written in several formats. Only the format that was asked for is built.
pub(super) trait Report {
    /// The options to suggest when the HTML page would be too large.
    const SHRINK_WITH: &'static str;

    fn json(&self) -> impl Serialize;
    fn table(&self) -> Table<'_>;
    fn page(&self, medium: Medium) -> Page<'_>;
}

#[derive(Serialize)]
struct Sharded<T> {
    #[serde(flatten)]
    report: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<u64>,
}

pub(super) fn write<R: Report>(
    session: Session<'_>,
    mut out: Output,
    report: &R,
    format: Format,
    paint: Paint,
) -> CommandResult {
    let why_empty = session.has_selected_none().then(|| session.why_no_games());
    render(&mut out, report, format, paint, Setting { shard: session.plan().shard_index(), why_empty })?;
    finish(session, out)
}

/// What a report says about the reading of its games.
#[derive(Default)]
pub(super) struct Setting {
    shard: Option<u64>,
    why_empty: Option<&'static str>,
}

pub(super) fn render<R: Report>(
    mut out: &mut Output,
    report: &R,
    format: Format,
    paint: Paint,
    Setting { shard, why_empty }: Setting,
) -> Result<(), Failure> {
    match format {
        Format::Text => report_text::write(&mut out, &report.page(Medium::Terminal), paint)?,
        Format::Json => write_json_line(&mut out, &Sharded { report: report.json(), shard })?,
        Format::Csv => report.table().write_csv(&mut out, shard)?,
        Format::Html => {
            let mut page = report.page(Medium::Browser);
            page.facts.extend(why_empty.map(str::to_owned));
            if !page.fits_a_browser() {
                return Err(Failure::new(format!(
                    "the page would have over {} cells, too many for a browser; shrink it with {}, or use --format csv",
                    grouped(MAX_CELLS as u64),
                    R::SHRINK_WITH
                )));
            }
            out.write_all(page.to_html()?.as_bytes())?;
        }
    }
    Ok(())
}

pub(super) fn finish(session: Session<'_>, mut out: Output) -> CommandResult {
    out.flush()?;
    let exit = session.report_invalid();
    session.finish([out], exit)
}
