//! A report laid out for a terminal of 80 columns.

use std::borrow::Cow;
use std::io::{self, Write};
use std::iter::repeat_n;

use anstyle::{Ansi256Color, AnsiColor};
use unicode_width::UnicodeWidthStr;

use super::console::Paint;
use crate::finding::{grouped, printable, shown};
use crate::tasks::report::{Cell, Chart, Page, Section, Table};

const CHART_WIDTH: usize = 38;
const SPLIT_WIDTH: u64 = 12;

pub(super) fn write(out: &mut impl Write, page: &Page<'_>, paint: Paint) -> io::Result<()> {
    write_lines(out, [paint.bold(printable(&page.title))].into_iter().chain(page.facts.iter().cloned()))?;
    let mut sections = page.sections.iter().peekable();
    while let Some(section) = sections.next() {
        writeln!(out)?;
        match section {
            Section::Table(table) => write_table(out, table, paint)?,
            Section::Passage(passage) => {
                writeln!(out, "{}", paint.bold(printable(&passage.title)))?;
                write_lines(out, passage.lines.iter().map(|line| printable(line)))?;
            }
            Section::Plot(_) => {}
            Section::Chart(left) => match sections.next_if(|next| matches!(next, Section::Chart(_))) {
                Some(Section::Chart(right)) => {
                    write_lines(out, side_by_side(&chart_lines(left, paint), &chart_lines(right, paint)))?
                }
                _ => write_lines(out, chart_lines(left, paint))?,
            },
        }
    }
    Ok(())
}

fn write_lines(out: &mut impl Write, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))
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
        // A long label reads better with its last word dropped than cut in the middle of a word.
        let label = if label.len() > label_width {
            label.rsplit_once('-').map_or(&label[..], |(start, _)| start)
        } else {
            label
        };
        format!("{label:label_width$.label_width$} {bar} {:>count_width$} {share:3.0}%", grouped(*count))
    };
    [paint.bold(format_args!("{:CHART_WIDTH$}", chart.title))].into_iter().chain(chart.bars.iter().map(line)).collect()
}

/// Goes through the rows twice: to measure them, and to write them.
pub(super) fn write_table(out: &mut impl Write, table: &Table<'_>, paint: Paint) -> io::Result<()> {
    let headings = Vec::from_iter(table.headings.iter().map(|heading| shown(heading)));
    let mut widths = Vec::from_iter(headings.iter().map(|heading| width(heading)));
    for row in table.rows() {
        widths.iter_mut().zip(&row.cells).for_each(|(widest, cell)| *widest = width(&cell.shown()).max(*widest));
    }
    let is_text = table.text_columns();
    let bar_after = table.rows().next().and_then(|row| row.split).map(|_| table.columns_before_bar());
    let align = |line: &mut String, cells: &mut dyn Iterator<Item = Cow<'_, str>>, split: Option<[u64; 3]>| {
        line.clear();
        for (index, cell) in cells.enumerate() {
            // A crosstable's many narrow columns stand closer.
            let gap = usize::from(index > 0) * if headings[index].len() > 2 { 2 } else { 1 };
            let spare = widths[index] - width(&cell);
            let (before, after) = if is_text[index] { (gap, spare) } else { (gap + spare, 0) };
            line.extend(repeat_n(' ', before));
            line.push_str(&cell);
            line.extend(repeat_n(' ', after));
            if bar_after == Some(index + 1) {
                let bar = split.and_then(|split| split_bar(split, paint));
                *line += &format!("  {}", bar.unwrap_or_else(|| " ".repeat(SPLIT_WIDTH as usize)));
            }
        }
        line.truncate(line.trim_ascii_end().len());
    };
    write_lines(out, (!table.title.is_empty()).then(|| paint.bold(printable(&table.title))))?;
    let mut line = String::with_capacity(80);
    align(&mut line, &mut headings.iter().map(|heading| Cow::from(&**heading)), None);
    writeln!(out, "{}", paint.bold(&line))?;
    for row in table.rows() {
        align(&mut line, &mut row.cells.iter().map(Cell::shown), row.split);
        line.push('\n');
        out.write_all(line.as_bytes())?;
    }
    let gap = table.notes.first().map(|_| String::new());
    write_lines(out, gap.into_iter().chain(table.notes.iter().map(|note| printable(note))))
}

fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// A bar that shows the shares of wins, draws and losses, shaded from solid to faint.
fn split_bar([wins, draws, losses]: [u64; 3], paint: Paint) -> Option<String> {
    let total = wins + draws + losses;
    let won = (wins * SPLIT_WIDTH + total / 2).checked_div(total)?;
    let not_lost = ((wins + draws) * SPLIT_WIDTH + total / 2) / total;
    let parts = [("█", 71, won), ("▒", 245, not_lost - won), ("░", 167, SPLIT_WIDTH - not_lost)];
    let part = |(shade, color, width): (&str, u8, u64)| {
        paint.with(Ansi256Color(color).on_default(), shade.repeat(width as usize))
    };
    Some(parts.map(part).concat())
}
