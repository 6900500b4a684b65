//! Laying out a game's text in paragraphs: the main line, with its variations indented or in brackets.

use crate::finding::Severity;

/// A variation that is nested deeper than this is indented no further.
const MAX_INDENT: usize = 6;

#[derive(Debug, Clone, Default)]
pub(crate) struct Paragraph {
    /// The level of indentation, which is 0 for the main line.
    pub indent: usize,
    /// Whether this paragraph starts a variation.
    pub opens_line: bool,
    pub runs: Vec<Run>,
}

/// A piece of a paragraph. Its `step` is an index into the game's steps.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Run {
    /// A move, with its annotation signs, and with its number where a reader needs that.
    Move {
        step: usize,
        text: String,
    },
    Comment(String),
    Finding(Severity, String),
    Diagram {
        step: usize,
    },
    /// The brackets of a variation that stays in its paragraph.
    Open,
    Close,
    Result(String),
}

/// How a variation is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum VariationStyle {
    InBrackets,
    Indented,
}

/// Collects runs into paragraphs, and keeps track of the variations that are open.
#[derive(Debug, Default)]
pub(super) struct Typesetter {
    paragraphs: Vec<Paragraph>,
    current: Paragraph,
    open: Vec<VariationStyle>,
}

impl Typesetter {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Whether the last run is a move, in which case Black's reply needs no number.
    pub fn follows_move(&self) -> bool {
        matches!(self.current.runs.last(), Some(Run::Move { .. }))
    }

    pub fn push(&mut self, run: Run) {
        self.current.runs.push(run);
    }

    pub fn open(&mut self, style: VariationStyle) {
        self.open.push(style);
        match style {
            VariationStyle::InBrackets => self.push(Run::Open),
            VariationStyle::Indented => {
                self.end_paragraph();
                self.current.opens_line = true;
            }
        }
    }

    pub fn close(&mut self) {
        match self.open.pop() {
            Some(VariationStyle::InBrackets) => self.push(Run::Close),
            Some(VariationStyle::Indented) | None => self.end_paragraph(),
        }
    }

    /// Starts a new paragraph, except within brackets, where the text runs on.
    pub fn end_paragraph(&mut self) {
        if self.open.last() != Some(&VariationStyle::InBrackets) {
            let next = Paragraph { indent: self.depth().min(MAX_INDENT), ..Paragraph::default() };
            let ended = std::mem::replace(&mut self.current, next);
            self.paragraphs.extend((!ended.runs.is_empty()).then_some(ended));
        }
    }

    pub fn finish(mut self) -> Vec<Paragraph> {
        self.end_paragraph();
        self.paragraphs
    }
}
