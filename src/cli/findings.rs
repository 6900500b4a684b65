//! Showing a finding: as a compiler would, on one line, or as JSON.

use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet, Title};
use serde::Serialize;

use super::console::Paint;
use crate::chess::rules::Position;
use crate::finding::{Certainty, Code, Finding, Location, Severity, Span, printable};
use crate::pgn::checks::Fault;
use crate::pgn::syntax::{BYTE_ORDER_MARK, Locator, line_around};
use crate::presentation::diagram::{Diagram, Glyphs, draw_text};

/// How many characters of a long line are shown before the fault, after it, and within it.
const BEFORE: usize = 48;
const AFTER: usize = 24;
const WITHIN: usize = 72;

/// A finding with everything that is needed to show it after the input text has been dropped.
#[derive(Debug, Clone)]
pub(super) struct Diagnostic {
    pub finding: Finding,
    pub at_move: Option<(usize, Position)>,
    /// The trimmed source line, and the fault's range within it. Only text output needs them.
    line: Option<(String, Range<usize>)>,
    /// A note that names the game and the move.
    pub context: Option<String>,
}

impl Diagnostic {
    /// Makes a diagnostic that quotes the fault's line, as far as that line lies within `bounds`.
    pub fn new(fault: &Fault, text: &[u8], bounds: Span, location: Location) -> Self {
        Self { line: Some(trimmed_line(text, bounds, fault.span)), ..Self::brief(fault, location) }
    }

    pub fn brief(fault: &Fault, location: Location) -> Self {
        Self { finding: fault.finding(location), at_move: fault.at_move, line: None, context: None }
    }

    /// Adds to the help text the `fix` command that would make the suggested repair, if there is one. `needed` is how
    /// certain a repair in this game must be for `fix` to make it without `--guess`.
    pub fn name_remedy(&mut self, fault: &Fault, needed: Option<Certainty>) {
        let command = match fault.certainty() {
            Some(certainty) if needed.is_some_and(|needed| certainty >= needed) => "fix",
            Some(Certainty::Likely) => "fix --guess",
            _ => return,
        };
        if let Some(help) = &mut self.finding.help {
            *help = format!("{}; `chesstool {command}` writes it", help.trim_end_matches('.'));
        }
    }

    pub fn render(&self, file: &str, paint: Paint) -> String {
        let Finding { code, message, help, location } = &self.finding;
        let mut report =
            snippet(level(code.severity()).primary_title(message).id(code.name()), file, *location, self.line.as_ref());
        if let Some(context) = &self.context {
            report = report.element(Level::NOTE.message(context));
        }
        if let (Code::IllegalMove | Code::AmbiguousMove, Some((_, position))) = (code, &self.at_move) {
            let board = draw_text(&Diagram::of(position), Glyphs::Letters, false);
            report = report.element(Level::NOTE.with_name("position").message(format!(
                "{}\n{}",
                position.fen(),
                board.trim_end()
            )));
        }
        finish(report.elements(help.iter().map(|help| Level::HELP.message(help))), *location, paint)
    }

    pub fn write_short(&self, out: &mut impl Write, file: &str) -> io::Result<()> {
        writeln!(out, "{file}:{}", self.finding)
    }

    pub fn json(&self) -> FindingJson<'_> {
        let Finding { code, message, help, location } = &self.finding;
        FindingJson {
            line: location.line,
            column: location.column,
            offset: location.offset,
            severity: code.severity().name(),
            code: code.name(),
            message,
            help: help.as_deref(),
            ply: self.at_move.map(|(ply, _)| ply),
            fen: self.at_move.map(|(_, position)| position.fen()),
        }
    }
}

#[derive(Serialize)]
pub(super) struct FindingJson<'a> {
    line: u64,
    column: u64,
    offset: u64,
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    ply: Option<usize>,
    fen: Option<String>,
}

pub(super) fn write_json_line(out: &mut impl Write, record: &impl Serialize) -> io::Result<()> {
    // serde_json writes a few bytes at a time, which is cheap only into a vector.
    let mut line = Vec::with_capacity(1024);
    serde_json::to_writer(&mut line, record)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// An error with a caret under part of an option's value.
pub(super) fn render_usage_error(option: &str, value: &str, span: Span, message: &str, paint: Paint) -> String {
    let text = value.as_bytes();
    let line = trimmed_line(text, Span::new(0, text.len()), span);
    let location = Locator::new(text).locate(span.start);
    finish(snippet(Level::ERROR.primary_title(message), option, location, Some(&line)), location, paint)
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    }
}

fn snippet<'a>(
    title: Title<'a>,
    file: &str,
    location: Location,
    line: Option<&'a (String, Range<usize>)>,
) -> Group<'a> {
    title.elements(line.map(|(text, range)| {
        let underline = AnnotationKind::Primary.span(range.clone());
        Snippet::source(text).path(printable(file)).line_start(location.line as usize).annotation(underline)
    }))
}

fn finish(report: Group<'_>, location: Location, paint: Paint) -> String {
    let renderer = if paint.0 { Renderer::styled() } else { Renderer::plain() };
    let rendered = renderer.term_width(4 * (BEFORE + WITHIN + AFTER)).render(&[report]);
    // The renderer saw only the trimmed line, so the column number that ends the second line of its output is wrong and
    // must be replaced.
    let correct = |(index, line): (usize, &str)| match line.rsplit_once(':') {
        Some((place, _)) if index == 1 => format!("{place}:{}\n", location.column),
        _ => format!("{line}\n"),
    };
    rendered.lines().enumerate().map(correct).collect()
}

fn trimmed_line(text: &[u8], bounds: Span, fault: Span) -> (String, Range<usize>) {
    // A character takes at most four bytes. One extra character is taken, to tell whether the line goes on.
    let near = Span::new(
        bounds.start.max(fault.start.saturating_sub(4 * BEFORE + 4)),
        bounds.end.min(fault.start + 4 * (WITHIN + AFTER) + 8),
    );
    let line = line_around(text, near, fault.start);
    let end = fault.end.min(line.end);
    let characters = |from: usize, to: usize| {
        let bytes = &text[from..to];
        printable(&String::from_utf8_lossy(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)))
            .chars()
            .collect::<Vec<char>>()
    };
    let before = characters(line.start, fault.start);
    let within = characters(fault.start, end);
    let after = characters(end, line.end);
    let fits = before.len() + within.len() + after.len() <= BEFORE + AFTER + 12;
    let mut shown = String::new();
    if !fits && before.len() > BEFORE {
        shown.push_str("...");
        shown.extend(&before[before.len() - BEFORE..]);
    } else {
        shown.extend(&before);
    }
    let start = shown.len();
    shown.extend(within.iter().take(WITHIN));
    let range = start..shown.len();
    let room = if fits {
        after.len()
    } else if within.len() > WITHIN {
        0
    } else {
        AFTER
    };
    shown.extend(after.iter().take(room));
    if after.len() > room || within.len() > WITHIN {
        shown.push_str("...");
    }
    (shown, range)
}
