//! Positions to solve on paper or on the screen, with their solutions at the end.

use std::io;

use serde::Serialize;

use super::Exercise;
use super::templates::render;
use crate::chess::notation::Language;

/// The room on a printed sheet, counted in lines of a task's text, and how much of it a row of diagrams takes.
const LINES_ON_SHEET: usize = 68;
const LINES_OF_DIAGRAM: usize = 20;
const LINES_OF_POCKETS: usize = 5;
const CHARS_ON_LINE: usize = 52;

#[derive(Serialize)]
struct SheetData<'a> {
    title: &'a str,
    language: &'a str,
    sheets: Vec<&'a [Exercise]>,
    exercises: &'a [Exercise],
}

/// Divides the exercises into sheets. A sheet has three rows of two, or fewer if their tasks are long.
fn sheets(mut exercises: &[Exercise]) -> Vec<&[Exercise]> {
    let more_lines = |exercise: &Exercise| {
        exercise.task.chars().count().div_ceil(CHARS_ON_LINE) + if exercise.is_tall { LINES_OF_POCKETS } else { 0 }
    };
    let mut sheets = Vec::new();
    while !exercises.is_empty() {
        let heights = exercises.chunks(2).scan(0, |lines, row| {
            *lines += LINES_OF_DIAGRAM + row.iter().map(more_lines).max().unwrap_or(0);
            Some(*lines)
        });
        let rows = heights.take_while(|&lines| lines <= LINES_ON_SHEET).count().max(1);
        sheets.extend(exercises.split_off(..exercises.len().min(2 * rows)));
    }
    sheets
}

/// Renders the worksheet. Without a `title`, that is the event if all the games share one, and otherwise `name`.
pub(crate) fn worksheet(
    exercises: &[Exercise],
    title: Option<&str>,
    name: &str,
    language: &Language,
) -> io::Result<String> {
    let event = exercises.first().and_then(|first| first.heading.event.as_deref());
    let shared = event.filter(|_| exercises.iter().all(|exercise| exercise.heading.event.as_deref() == event));
    let title = title.or(shared).unwrap_or(name);
    render("worksheet.html", SheetData { title, language: language.code, sheets: sheets(exercises), exercises })
}
