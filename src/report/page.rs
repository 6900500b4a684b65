//! What a report shows, before it is laid out for a terminal, a browser or a spreadsheet.

use std::io;

use crate::export::csv_cell;

#[derive(Debug, Clone, Default)]
pub(crate) struct Page {
    pub title: String,
    /// Lines under the title.
    pub facts: Vec<String>,
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone)]
pub(crate) enum Section {
    Chart(Chart),
    Table(Table),
}

/// Labelled bars.
#[derive(Debug, Clone)]
pub(crate) struct Chart {
    pub title: String,
    pub bars: Vec<(String, u64)>,
    /// What the counts are shares of.
    pub total: u64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// For each row, or for none: wins, draws and losses to draw as a bar.
    pub splits: Vec<[u64; 3]>,
    /// Lines under the table.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cell {
    Text(String),
    Count(u64),
    /// Already formatted.
    Number(String),
}

impl Cell {
    /// As a person reads it.
    pub fn shown(&self) -> String {
        match self {
            Self::Text(text) | Self::Number(text) => crate::finding::printable(text),
            Self::Count(count) => grouped(*count),
        }
    }
}

impl Table {
    pub fn is_text_column(&self, index: usize) -> bool {
        self.rows.first().is_some_and(|row| matches!(row.get(index), Some(Cell::Text(_))))
    }

    pub fn with_shard(mut self, shard: Option<u64>) -> Self {
        if let Some(shard) = shard {
            self.headings.push("shard".to_owned());
            self.rows.iter_mut().for_each(|row| row.push(Cell::Count(shard)));
        }
        self
    }

    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.headings.iter().map(|heading| csv_cell(heading.into()).into_owned()))?;
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| match cell {
                Cell::Text(text) | Cell::Number(text) => csv_cell(text.into()).into_owned(),
                Cell::Count(count) => count.to_string(),
            }))?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }
}

/// `1,234`
pub(crate) fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// `1 game`, `1,234 games`, `2 plies`
pub(crate) fn counted(number: u64, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ies", grouped(number)),
        None => format!("{} {noun}s", grouped(number)),
    }
}

/// `54.2%`, or nothing if there is no whole.
pub(super) fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { String::new() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}
