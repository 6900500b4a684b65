//! A report as one self-contained web page.

use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde_json::json;

use super::page::percent;
use super::{Cell, Chart, Page, Section, Table, grouped};
use crate::finding::printable;

impl Page {
    pub fn to_html(&self) -> Result<String, minijinja::Error> {
        let sections: Vec<_> = self
            .sections
            .iter()
            .map(|section| match section {
                Section::Chart(chart) => chart_data(chart),
                Section::Table(table) => table_data(table),
            })
            .collect();
        let data = json!({ "title": printable(&self.title), "facts": self.facts, "sections": sections });
        // The name's extension is what turns escaping on.
        Environment::new().render_named_str("page.html", include_str!("page.html"), Value::from(Serde(data)))
    }
}

fn chart_data(chart: &Chart) -> serde_json::Value {
    let longest = chart.bars.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
    let bar = |(label, count): &(String, u64)| json!({ "label": printable(label), "count": grouped(*count), "share": percent(*count, chart.total), "width": percent(*count, longest) });
    json!({ "title": chart.title, "bars": chart.bars.iter().map(bar).collect::<Vec<_>>() })
}

fn table_data(table: &Table) -> serde_json::Value {
    let headings = table
        .headings
        .iter()
        .enumerate()
        .map(|(index, heading)| json!({ "text": printable(heading), "is_text": table.is_text_column(index) }));
    let row = |(index, cells): (usize, &Vec<Cell>)| {
        let cells: Vec<_> = cells
            .iter()
            .map(|cell| json!({ "text": cell.shown(), "is_text": matches!(cell, Cell::Text(_)) }))
            .collect();
        let split = table.splits.get(index).filter(|split| **split != [0; 3]);
        let split =
            split.map(|&[wins, draws, losses]| [wins + draws, wins].map(|part| percent(part, wins + draws + losses)));
        json!({ "cells": cells, "split": split })
    };
    json!({
        "title": printable(&table.title),
        "headings": headings.collect::<Vec<_>>(),
        "rows": table.rows.iter().enumerate().map(row).collect::<Vec<_>>(),
        "has_splits": !table.splits.is_empty(),
        "notes": table.notes.iter().map(|note| printable(note)).collect::<Vec<_>>(),
    })
}
