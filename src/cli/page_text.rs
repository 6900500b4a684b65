//! A report laid out for a terminal of 80 columns.

use anstyle::{Ansi256Color, AnsiColor};
use comfy_table::{CellAlignment, presets};

use super::console::Paint;
use crate::finding::printable;
use crate::report::{Cell, Chart, Page, Section, Table, grouped};

const CHART_WIDTH: usize = 38;
const SPLIT_WIDTH: u64 = 12;

pub(super) fn render(page: &Page, paint: Paint) -> String {
    let mut blocks =
        vec![[paint.bold(printable(&page.title))].into_iter().chain(page.facts.iter().cloned()).collect::<Vec<_>>()];
    let mut sections = page.sections.iter().peekable();
    while let Some(section) = sections.next() {
        blocks.push(match section {
            Section::Table(table) => table_lines(table, paint),
            Section::Chart(left) => match sections.next_if(|next| matches!(next, Section::Chart(_))) {
                Some(Section::Chart(right)) => side_by_side(&chart_lines(left, paint), &chart_lines(right, paint)),
                _ => chart_lines(left, paint),
            },
        });
    }
    let block = |lines: &Vec<String>| lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect::<String>();
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn side_by_side(left: &[String], right: &[String]) -> Vec<String> {
    let blank = " ".repeat(CHART_WIDTH);
    (0..left.len().max(right.len()))
        .map(|row| format!("{}   {}", left.get(row).unwrap_or(&blank), right.get(row).unwrap_or(&blank)))
        .collect()
}

/// Each line is `CHART_WIDTH` wide.
fn chart_lines(chart: &Chart, paint: Paint) -> Vec<String> {
    let longest = chart.bars.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
    let count_width = grouped(longest).len();
    let spare = CHART_WIDTH.saturating_sub(count_width + 7);
    let label_width = chart.bars.iter().map(|(label, _)| label.len()).max().unwrap_or(0).min(spare.saturating_sub(10));
    let bar_width = spare - label_width;
    let line = |(label, count): &(String, u64)| {
        let eighths = (count * 8 * bar_width as u64).div_ceil(longest) as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let bar = paint.with(AnsiColor::Blue.on_default(), format_args!("{bar:bar_width$}"));
        let share = 100.0 * *count as f64 / chart.total.max(1) as f64;
        // A long name reads better without its last word than cut within it.
        let label = if label.len() > label_width {
            label.rsplit_once('-').map_or(&label[..], |(start, _)| start)
        } else {
            label
        };
        format!("{label:label_width$.label_width$} {bar} {:>count_width$} {share:3.0}%", grouped(*count))
    };
    [paint.bold(format_args!("{:CHART_WIDTH$}", chart.title))].into_iter().chain(chart.bars.iter().map(line)).collect()
}

fn table_lines(table: &Table, paint: Paint) -> Vec<String> {
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING).set_header(table.headings.iter().map(|heading| printable(heading)));
    grid.add_rows(table.rows.iter().map(|row| row.iter().map(Cell::shown)));
    for (index, column) in grid.column_iter_mut().enumerate() {
        // A crosstable's many narrow columns stand closer.
        column.set_padding((u16::from(index > 0) * if table.headings[index].len() > 2 { 2 } else { 1 }, 0));
        column.set_cell_alignment(if table.is_text_column(index) { CellAlignment::Left } else { CellAlignment::Right });
    }
    let mut lines: Vec<String> = grid.lines().collect();
    if let Some((heading, rows)) = lines.split_first_mut() {
        *heading = paint.bold(&heading);
        rows.iter_mut().zip(&table.splits).for_each(|(row, split)| *row += &format!("  {}", split_bar(*split, paint)));
    }
    let title = (!table.title.is_empty()).then(|| paint.bold(printable(&table.title)));
    let notes =
        table.notes.first().map(|_| String::new()).into_iter().chain(table.notes.iter().map(|note| printable(note)));
    title.into_iter().chain(lines).chain(notes).collect()
}

/// Wins, draws and losses, from solid to faint.
fn split_bar([wins, draws, losses]: [u64; 3], paint: Paint) -> String {
    let total = wins + draws + losses;
    let Some(won) = (wins * SPLIT_WIDTH + total / 2).checked_div(total) else { return String::new() };
    let not_lost = ((wins + draws) * SPLIT_WIDTH + total / 2) / total;
    let parts = [("█", 71, won), ("▒", 245, not_lost - won), ("░", 167, SPLIT_WIDTH - not_lost)];
    parts
        .map(|(shade, color, width)| paint.with(Ansi256Color(color).on_default(), shade.repeat(width as usize)))
        .concat()
}
