//! Clocks and evaluations that a table holds beside bare moves, written as comments on those moves.

use std::borrow::Cow;
use std::io::Write;

use super::move_cell::is_bare;
use super::origin::Origin;
use super::row::{CellKind, Row};
use crate::pgn::syntax::{Evaluation, clock_command};

/// What the table says of one move.
#[derive(Default)]
struct Note<'a> {
    milliseconds_left: Option<u64>,
    evaluation: Option<Evaluation>,
    /// Lichess's words for a bad move.
    judgment: &'a [u8],
    /// The line that Lichess prefers to the move.
    better_line: &'a [u8],
}

/// Whether this module reads a column of this name.
pub(super) fn is_read(origin: Origin, name: &str) -> bool {
    match origin {
        Origin::Lichess => name == "clocks" || name.split('.').next() == Some("analysis"),
        Origin::Chesstool => ["clocks", "evals", "mates"].contains(&name),
        _ => false,
    }
}

pub(super) fn with_notes<'a>(row: &Row, origin: Origin, moves: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
    let notes = match origin {
        Origin::Lichess => lichess_notes(row),
        Origin::Chesstool => own_notes(row),
        _ => Vec::new(),
    };
    // Moves with numbers or comments are already PGN, which carries its own annotations.
    if notes.is_empty() || !is_bare(&moves) || moves.contains(&b'.') {
        return moves;
    }
    let mut notes = notes.iter();
    let mut text = Vec::new();
    for word in moves.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        text.extend_from_slice(word);
        if let Some(note) = notes.next() {
            note.write(&mut text);
        }
        text.push(b' ');
    }
    text.pop();
    text.into()
}

/// Lichess counts its clocks in hundredths of a second, and has an object for each move that it has analysed.
fn lichess_notes(row: &Row) -> Vec<Note<'_>> {
    let mut notes: Vec<Note<'_>> = Vec::new();
    for cell in row.cells() {
        let score = || number(cell.value).map(|score| score as i32);
        match (cell.name, notes.last_mut()) {
            (b"analysis", _) if cell.kind == CellKind::Item => notes.push(Note::default()),
            (b"analysis.eval", Some(note)) => note.evaluation = note.evaluation.or(score().map(Evaluation::Centipawns)),
            (b"analysis.mate", Some(note)) => note.evaluation = score().map(Evaluation::Mate).or(note.evaluation),
            (b"analysis.judgment.comment", Some(note)) => note.judgment = cell.value,
            (b"analysis.variation", Some(note)) => note.better_line = cell.value,
            _ => {}
        }
    }
    fill(&mut notes, row, "clocks", |note, hundredths| {
        note.milliseconds_left = Some((hundredths * 10.0).round() as u64)
    });
    notes
}

fn own_notes(row: &Row) -> Vec<Note<'_>> {
    let mut notes = Vec::new();
    fill(&mut notes, row, "clocks", |note, seconds| note.milliseconds_left = Some((seconds * 1000.0).round() as u64));
    fill(&mut notes, row, "evals", |note, score| note.evaluation = Some(Evaluation::Centipawns(score as i32)));
    fill(&mut notes, row, "mates", |note, moves| note.evaluation = Some(Evaluation::Mate(moves as i32)));
    notes
}

/// Calls `set` with each number in a column's list and the note of its move. A null leaves its move without a value.
fn fill<'a>(notes: &mut Vec<Note<'a>>, row: &Row, column: &str, set: impl Fn(&mut Note<'a>, f64)) {
    let Some(cell) = row.cells().find(|cell| cell.name == column.as_bytes() && !cell.value.is_empty()) else { return };
    // In CSV, a list is written as in JSON.
    let (items, separator) = match cell.value.trim_ascii() {
        [b'[', inside @ .., b']'] => (inside, b','),
        _ => (cell.value, b' '),
    };
    for (index, item) in items.split(|&byte| byte == separator).enumerate() {
        if let Some(number) = number(item) {
            notes.resize_with(notes.len().max(index + 1), Note::default);
            set(&mut notes[index], number);
        }
    }
}

fn number(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Note<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        let evaluation = self.evaluation.and_then(Evaluation::command);
        let clock = self.milliseconds_left.map(clock_command);
        let judgment = (!self.judgment.is_empty()).then(|| String::from_utf8_lossy(self.judgment).replace('}', ")"));
        let parts = Vec::from_iter([evaluation, clock, judgment].into_iter().flatten());
        if !parts.is_empty() {
            // Writing to memory cannot fail.
            let _ = write!(out, " {{ {} }}", parts.join(" "));
        }
        if !self.better_line.is_empty() {
            out.extend([b" (", self.better_line, b")"].concat());
        }
    }
}
