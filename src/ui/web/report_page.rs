//! A report as one self-contained web page.

use std::borrow::Cow;
use std::io;

use serde::Serialize;
use serde_json::json;

use super::templates::render;
use crate::finding::{grouped, printable};
use crate::presentation::diagram::draw_svg;
use crate::tasks::report::{Chart, Page, ReportRow, Section, Streamed, Table, percent};

/// A page with more cells than this takes a browser minutes and gigabytes.
pub(crate) const MAX_CELLS: usize = 500_000;

#[derive(Serialize)]
struct PageData<S> {
    title: String,
    facts: Vec<String>,
    sections: S,
}

#[derive(Serialize)]
#[serde(untagged)]
enum SectionData<R> {
    Board {
        svg: String,
    },
    Chart(serde_json::Value),
    Table {
        title: String,
        headings: Vec<String>,
        is_text: Vec<bool>,
        rows: R,
        bar_after: Option<usize>,
        notes: Vec<String>,
    },
}

#[derive(Serialize)]
struct RowData {
    cells: Vec<String>,
    /// The percentage of games that were not lost, and the percentage that were won.
    split: Option<[String; 2]>,
}

impl Page<'_> {
    pub fn fits_a_browser(&self) -> bool {
        let tables = self.sections.iter().filter_map(|section| match section {
            Section::Table(table) => Some(table),
            Section::Chart(_) | Section::Board(_) => None,
        });
        tables.flat_map(Table::rows).flat_map(|row| 0..row.cells.len()).nth(MAX_CELLS).is_none()
    }

    pub fn to_html(&self) -> io::Result<String> {
        let sections = || {
            self.sections.iter().map(|section| match section {
                Section::Board(diagram) => SectionData::Board { svg: draw_svg(diagram) },
                Section::Chart(chart) => SectionData::Chart(chart_data(chart)),
                Section::Table(table) => table_data(table),
            })
        };
        let data = PageData { title: printable(&self.title), facts: self.facts.clone(), sections: Streamed(sections) };
        render("report.html", data)
    }
}

fn chart_data(chart: &Chart) -> serde_json::Value {
    let longest = chart.bars.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
    let bar = |(label, count): &(String, u64)| {
        let share = percent(*count, chart.total);
        let width = percent(*count, longest);
        json!({ "label": printable(label), "count": grouped(*count), "share": share, "width": width })
    };
    json!({ "title": chart.title, "bars": chart.bars.iter().map(bar).collect::<Vec<_>>() })
}

fn table_data(table: &Table<'_>) -> SectionData<impl Serialize> {
    let row = |row: Cow<'_, ReportRow>| {
        let ReportRow { cells, split } = &*row;
        let shares =
            |[wins, draws, losses]: [u64; 3]| [wins + draws, wins].map(|part| percent(part, wins + draws + losses));
        RowData {
            cells: cells.iter().map(|cell| cell.shown().into_owned()).collect(),
            split: split.filter(|split| *split != [0; 3]).map(shares),
        }
    };
    SectionData::Table {
        title: printable(&table.title),
        headings: table.headings.iter().map(|heading| printable(heading)).collect(),
        is_text: table.text_columns(),
        rows: Streamed(move || table.rows().map(row)),
        bar_after: table.rows().next().and_then(|row| row.split).map(|_| table.columns_before_bar()),
        notes: table.notes.iter().map(|note| printable(note)).collect(),
    }
}
