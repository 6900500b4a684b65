//! A table, as `web/templates/table.html` takes it.

use std::borrow::Cow;

use serde::Serialize;

use crate::finding::printable;
use crate::tasks::report::{ReportRow, Streamed, Table, TreeMove, percent};
use crate::ui::browser::StepData;

/// The headings of the figures that matter most, the most important first. One of them stays in view on a phone.
const KEY_FIGURES: [&str; 7] = ["Fitted", "Match points", "Points", "Score", "White's score", "Accuracy", "Games"];

#[derive(Serialize)]
struct TableData<R> {
    title: String,
    headings: Vec<String>,
    /// The CSS classes of each column.
    classes: Vec<&'static str>,
    rows: R,
    bar_after: Option<usize>,
    notes: Vec<String>,
    is_tree: bool,
}

#[derive(Serialize)]
struct RowData {
    cells: Vec<String>,
    /// The percentage of games that were not lost, and the percentage that were won.
    split: Option<[String; 2]>,
    branch: Option<BranchData>,
}

#[derive(Serialize)]
struct BranchData {
    depth: u8,
    transposes: bool,
    step: StepData,
}

fn row_data(row: Cow<'_, ReportRow>) -> RowData {
    let ReportRow { cells, split, branch } = &*row;
    let shares =
        |[wins, draws, losses]: [u64; 3]| [wins + draws, wins].map(|part| percent(part, wins + draws + losses));
    RowData {
        cells: cells.iter().map(|cell| cell.shown().into_owned()).collect(),
        split: split.filter(|split| *split != [0; 3]).map(shares),
        branch: branch.map(|TreeMove { depth, from, played, transposes }| BranchData {
            depth,
            transposes,
            step: StepData::after(&from, played),
        }),
    }
}

pub(super) fn table_data<'a>(table: &'a Table<'_>) -> impl Serialize + 'a {
    let is_text = table.text_columns();
    let name = is_text.iter().position(|&is_text| is_text);
    let key = KEY_FIGURES.iter().find_map(|key| table.headings.iter().position(|heading| heading == key));
    let class = |(column, &is_text): (usize, &bool)| match Some(column) {
        own if own == name => "text name",
        own if own == key => "key",
        _ if matches!(&table.headings[column][..], "Team" | "Opponent") => "text team",
        _ if is_text => "text",
        _ => "",
    };
    let first = table.rows().next();
    TableData {
        title: printable(&table.title),
        headings: table.headings.iter().map(|heading| printable(heading)).collect(),
        classes: is_text.iter().enumerate().map(class).collect(),
        rows: Streamed(move || table.rows().map(row_data)),
        bar_after: first.as_ref().and_then(|row| row.split).map(|_| table.columns_before_bar()),
        notes: table.notes.iter().map(|note| printable(note)).collect(),
        is_tree: first.is_some_and(|row| row.branch.is_some()),
    }
}
