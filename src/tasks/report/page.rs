//! What a report shows, before it is laid out for a terminal, a browser or a spreadsheet.

use std::borrow::Cow;
use std::io;

use crate::chess::rules::{Move, Position};
use crate::finding::{grouped, shown};
use crate::formats::export::csv_cell;
use crate::presentation::diagram::Diagram;

/// Where a page is shown. A browser has more room, and its readers may be strangers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Terminal,
    Browser,
}

pub(crate) struct Page<'a> {
    pub title: String,
    /// Lines under the title.
    pub facts: Vec<String>,
    /// Where an opening tree starts. Only the web page shows that.
    pub root: Option<TreeRoot>,
    pub sections: Vec<Section<'a>>,
}

pub(crate) struct TreeRoot {
    pub position: Position,
    pub diagram: Diagram,
    /// How many plies the tree follows.
    pub depth: u8,
    /// Whether positions that differ only in their rights count as one.
    pub ignores_rights: bool,
}

/// The move of an opening tree that a row is about.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TreeMove {
    /// The number of plies from the root to `from`.
    pub depth: u8,
    pub from: Position,
    pub played: Move,
    /// Whether the move leads to a position that an earlier row has led to, and is continued there.
    pub transposes: bool,
}

pub(crate) enum Section<'a> {
    Chart(Chart),
    Table(Table<'a>),
    Passage(Passage),
    Plot(Plot),
}

/// A few sentences under a heading.
#[derive(Debug)]
pub(crate) struct Passage {
    pub title: String,
    pub lines: Vec<String>,
}

/// The course of a figure as a count grows. Only the web page shows it.
#[derive(Debug)]
pub(crate) struct Plot {
    pub title: String,
    /// What is counted along the horizontal axis.
    pub unit: &'static str,
    pub points: Vec<(u64, f64)>,
    /// The values at which a horizontal line is drawn, each with its label.
    pub levels: Vec<(f64, String)>,
}

/// A bar chart.
#[derive(Debug, Clone)]
pub(crate) struct Chart {
    pub title: String,
    pub bars: Vec<(String, u64)>,
    /// The total from which each bar's percentage is calculated.
    pub total: u64,
}

pub(crate) struct Table<'a> {
    pub title: String,
    pub headings: Vec<String>,
    /// Lines under the table.
    pub notes: Vec<String>,
    rows: Rows<'a>,
}

enum Rows<'a> {
    Held(Vec<ReportRow>),
    /// The rows are generated anew for each pass over the table, since there may be millions.
    Made(Box<dyn Fn() -> Box<dyn Iterator<Item = ReportRow> + 'a> + 'a>),
}

#[derive(Debug, Clone)]
pub(crate) struct ReportRow {
    pub cells: Vec<Cell>,
    /// Wins, draws and losses to draw as a bar.
    pub split: Option<[u64; 3]>,
    pub branch: Option<TreeMove>,
}

impl FromIterator<Cell> for ReportRow {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self { cells: cells.into_iter().collect(), split: None, branch: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cell {
    Text(String),
    Count(u64),
    /// A number that is already formatted.
    Number(String),
}

impl Cell {
    /// The cell's text as it is shown to a person.
    pub fn shown(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) | Self::Number(text) => shown(text),
            Self::Count(count @ ..10) => "0123456789"[*count as usize..][..1].into(),
            Self::Count(count) => grouped(*count).into(),
        }
    }
}

impl<'a> Table<'a> {
    pub fn new<I: Iterator<Item = ReportRow> + 'a>(
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl Fn() -> I + 'a,
    ) -> Self {
        Self { rows: Rows::Made(Box::new(move || Box::new(rows()))), ..Self::of_rows(headings, []) }
    }

    /// A table whose rows are few enough to hold.
    pub fn of_rows(
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = ReportRow>,
    ) -> Self {
        let headings = headings.into_iter().map(Into::into).collect();
        let rows = Rows::Held(rows.into_iter().collect());
        Self { title: String::new(), headings, notes: Vec::new(), rows }
    }

    #[must_use]
    pub fn titled(self, title: String) -> Self {
        Self { title, ..self }
    }

    pub fn rows(&self) -> impl Iterator<Item = Cow<'_, ReportRow>> {
        let (held, made) = match &self.rows {
            Rows::Held(rows) => (&rows[..], None),
            Rows::Made(make) => (&[][..], Some(make())),
        };
        held.iter().map(Cow::Borrowed).chain(made.into_iter().flatten().map(Cow::Owned))
    }

    pub fn is_empty(&self) -> bool {
        self.rows().next().is_none()
    }

    /// For each column, whether it holds text rather than numbers.
    pub fn text_columns(&self) -> Vec<bool> {
        let first = self.rows().next().map_or(Vec::new(), |row| row.into_owned().cells);
        (0..self.headings.len()).map(|index| matches!(first.get(index), Some(Cell::Text(_)))).collect()
    }

    /// The number of columns before the bar of wins, draws and losses, which follows the last number.
    pub fn columns_before_bar(&self) -> usize {
        self.text_columns().iter().rposition(|is_text| !is_text).map_or(self.headings.len(), |last| last + 1)
    }

    pub fn write_csv(&self, out: impl io::Write, shard: Option<u64>) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let mut write = |cells: Vec<Cell>| {
            let spelt = cells.into_iter().map(|cell| match cell {
                Cell::Text(text) | Cell::Number(text) => csv_cell(text.into()).into_owned(),
                Cell::Count(count) => count.to_string(),
            });
            // The I/O error is passed on unwrapped, so that the caller can still recognise a closed pipe.
            writer.write_record(spelt).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
        };
        write(self.headings.iter().cloned().chain(shard.map(|_| "shard".to_owned())).map(Cell::Text).collect())?;
        self.rows()
            .try_for_each(|row| write(row.into_owned().cells.into_iter().chain(shard.map(Cell::Count)).collect()))?;
        writer.flush()
    }
}

/// A percentage such as `54.2%`, or an empty string if `whole` is 0.
pub(crate) fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { String::new() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}
