//! A report as one self-contained web page.

use std::io;

use serde::Serialize;
use serde_json::json;

use super::table::table_data;
use super::templates::{render, script_data};
use crate::chess::rules::Color;
use crate::finding::{grouped, printable};
use crate::presentation::diagram::draw_in_page;
use crate::tasks::report::{Chart, Page, Section, Streamed, Table, TreeRoot, percent};
use crate::ui::browser::StepData;

/// A page with more cells than this takes a browser minutes and gigabytes.
pub(crate) const MAX_CELLS: usize = 500_000;

#[derive(Serialize)]
struct PageData<S> {
    title: String,
    facts: Vec<String>,
    root: Option<RootData>,
    sections: S,
}

#[derive(Serialize)]
struct RootData {
    svg: String,
    data: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum SectionData<T> {
    Chart(serde_json::Value),
    Table(T),
}

impl Page<'_> {
    pub fn fits_a_browser(&self) -> bool {
        let tables = self.sections.iter().filter_map(|section| match section {
            Section::Table(table) => Some(table),
            Section::Chart(_) => None,
        });
        tables.flat_map(Table::rows).flat_map(|row| 0..row.cells.len()).nth(MAX_CELLS).is_none()
    }

    pub fn to_html(&self) -> io::Result<String> {
        let sections = || {
            self.sections.iter().map(|section| match section {
                Section::Chart(chart) => SectionData::Chart(chart_data(chart)),
                Section::Table(table) => SectionData::Table(table_data(table)),
            })
        };
        let root = self.root.as_ref().map(root_data).transpose()?;
        let title = printable(&self.title);
        render("report.html", PageData { title, facts: self.facts.clone(), root, sections: Streamed(sections) })
    }
}

fn root_data(root: &TreeRoot) -> io::Result<RootData> {
    let data = json!({
        "step": StepData::at(&root.position),
        "is_flipped": root.diagram.viewer == Color::Black,
        "depth": root.depth,
        // So many fields of a FEN tell the tree's positions apart.
        "fields": if root.ignores_rights { 2 } else { 4 },
    });
    Ok(RootData { svg: draw_in_page(&root.diagram), data: script_data(&data)? })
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
