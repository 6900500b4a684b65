//! Answers for a person to read: a board with its lines for one position, and a row for each of many.

use std::io;

use unicode_width::UnicodeWidthStr;

use super::printer::{Asked, Printer, Tally, write_at_once};
use crate::cli::console::Paint;
use crate::presentation::diagram::{Glyphs, draw_text};
use crate::runtime::io::Output;
use crate::tasks::analysis::Answer;

const TEXT_WIDTH: usize = 80;
/// A longer name is shown whole, but does not widen the column for the others.
const MAX_NAME_COLUMNS: usize = 36;

pub(super) struct TextPrinter<'a> {
    out: &'a mut Output,
    paint: Paint,
    engine: String,
    is_single: bool,
    /// The width of the column of names with the gap after it, or 0 if no position has a name.
    name_width: usize,
}

impl<'a> TextPrinter<'a> {
    pub fn new(out: &'a mut Output, paint: Paint, engine: &str) -> Self {
        Self { out, paint, engine: engine.to_owned(), is_single: false, name_width: 0 }
    }

    fn with_board(&self, answer: &Answer<'_>) -> String {
        let mut lines = Vec::from_iter(answer.question.name().map(|name| self.paint.bold(name)));
        lines.push(draw_text(&answer.diagram(), Glyphs::Letters, self.paint.0));
        lines.push(answer.situation());
        lines.push(format!("FEN: {}", answer.position.fen()));
        for (verdict, moves) in answer.described_lines() {
            let layout = textwrap::Options::new(TEXT_WIDTH).initial_indent("  ").subsequent_indent("  ");
            lines.push(format!("\n{}", self.paint.bold(verdict)));
            lines.push(textwrap::fill(&moves, layout.word_splitter(textwrap::WordSplitter::NoHyphenation)));
        }
        if !answer.found.lines.is_empty() {
            lines.push(format!("\n{}", format!("{}, {}", self.engine, answer.effort()).trim_end_matches([',', ' '])));
        }
        lines.extend(answer.solution_sentence());
        lines.join("\n") + "\n"
    }

    fn row(&self, number: &str, name: &str, depth: &str, [score, best, remark]: [&str; 3]) -> String {
        let gap = " ".repeat(self.name_width.saturating_sub(name.width()));
        format!("{number:>5}  {name}{gap}{score:>6}  {depth:>5}  {best:7}  {remark}").trim_end().to_owned()
    }
}

impl Printer for TextPrinter<'_> {
    fn begin(&mut self, first: &[Asked]) -> io::Result<()> {
        self.is_single = first.len() == 1;
        if first.len() < 2 {
            return Ok(());
        }
        let widest = first.iter().filter_map(|asked| asked.question.name()).map(|name| name.width()).max();
        self.name_width = widest.map_or(0, |widest| widest.clamp(4, MAX_NAME_COLUMNS) + 1);
        let has_tests = first.iter().any(|asked| asked.question.expectation.is_some());
        let headings = ["Score", "Best", if has_tests { "Test" } else { "Line" }];
        let heading = self.row("No.", if widest.is_some() { "Name" } else { "" }, "Depth", headings);
        write_at_once(self.out, (self.paint.bold(heading) + "\n").as_bytes())
    }

    fn print(&mut self, asked: &Asked, answer: &Answer<'_>) -> io::Result<()> {
        if self.is_single {
            let text = self.with_board(answer);
            return write_at_once(self.out, text.as_bytes());
        }
        // Only a position's first row has its number, its name and the depth.
        let mut lead = [
            asked.game.to_string(),
            asked.question.name().unwrap_or_default(),
            answer.found.depth.map(|depth| depth.to_string()).unwrap_or_default(),
        ];
        let mut text = String::new();
        for row in answer.rows() {
            let [number, name, depth] = std::mem::take(&mut lead);
            text += &(self.row(&number, &name, &depth, row.each_ref().map(String::as_str)) + "\n");
        }
        write_at_once(self.out, text.as_bytes())
    }

    fn finish(&mut self, tally: &Tally) -> io::Result<()> {
        if tally.positions < 2 {
            return Ok(());
        }
        let text = format!("\n{}\nThe scores are from White's side, by {}.\n", tally.sentence(), self.engine);
        write_at_once(self.out, text.as_bytes())
    }
}
