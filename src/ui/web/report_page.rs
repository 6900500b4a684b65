//! A report as one self-contained web page.

use std::io;

use serde::Serialize;
use serde_json::json;

use super::table::table_data;
use super::templates::{render, script_data};
use crate::chess::rules::{Color, Rules};
use crate::finding::{counted, grouped, printable};
use crate::presentation::diagram::draw_in_page;
use crate::tasks::report::{Chart, Page, Passage, Plot, Section, Streamed, Table, TreeRoot, percent};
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
    Passage(serde_json::Value),
    Plot(serde_json::Value),
}

impl Page<'_> {
    pub fn fits_a_browser(&self) -> bool {
        let tables = self.sections.iter().filter_map(|section| match section {
            Section::Table(table) => Some(table),
            _ => None,
        });
        tables.flat_map(Table::rows).flat_map(|row| 0..row.cells.len()).nth(MAX_CELLS).is_none()
    }

    pub fn to_html(&self) -> io::Result<String> {
        let sections = || {
            self.sections.iter().map(|section| match section {
                Section::Chart(chart) => SectionData::Chart(chart_data(chart)),
                Section::Table(table) => SectionData::Table(table_data(table)),
                Section::Passage(passage) => SectionData::Passage(passage_data(passage)),
                Section::Plot(plot) => SectionData::Plot(plot_data(plot)),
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
        "fields": if root.ignores_rights { 2 } else { 4 + usize::from(root.position.rules() == Rules::ThreeCheck) },
        "is_variant": root.position.is_variant(),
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

fn passage_data(passage: &Passage) -> serde_json::Value {
    json!({ "title": printable(&passage.title), "lines": Vec::from_iter(passage.lines.iter().map(|line| printable(line))) })
}

/// Every place in a plot is a percentage of its width or height, so that it fits any screen.
fn plot_data(plot: &Plot) -> serde_json::Value {
    let values = || plot.points.iter().map(|&(_, value)| value).chain(plot.levels.iter().map(|&(value, _)| value));
    let top = values().fold(0.0, f64::max);
    let bottom = values().fold(0.0, f64::min);
    let height = |value: f64| format!("{:.2}", 10.0 + 80.0 * (top - value) / (top - bottom));
    let last = plot.points.last().map_or(0, |&(count, _)| count);
    let point = |&(count, value): &(u64, f64)| format!("{:.2},{}", 100.0 * count as f64 / last as f64, height(value));
    let level =
        |(value, label): &(f64, String)| json!({ "y": height(*value), "label": label, "is_below": *value < 0.0 });
    json!({
        "title": plot.title,
        "points": Vec::from_iter(plot.points.iter().map(point)).join(" "),
        "levels": Vec::from_iter(plot.levels.iter().map(level)),
        "zero": height(0.0),
        "end": counted(last, plot.unit),
    })
}
