//! A game's text in paragraphs: the main line, with its variations set in.

use crate::finding::Severity;

/// A variation that stands deeper than this is indented no further.
const MAX_INDENT: usize = 6;

#[derive(Debug, Clone, Default)]
pub(crate) struct Paragraph {
    /// 0 for the main line.
    pub indent: usize,
    /// A variation starts with it.
    pub opens_line: bool,
    pub runs: Vec<Run>,
}

/// A piece of a paragraph. Its `step` is an index into the game's steps.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Run {
    /// With its number, where a reader needs that, and its signs.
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

/// How a variation is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    InBrackets,
    Indented,
}

#[derive(Debug, Default)]
pub(super) struct Typesetter {
    paragraphs: Vec<Paragraph>,
    current: Paragraph,
    open: Vec<Setting>,
}

impl Typesetter {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Whether the last thing set is a move, so that the reply needs no number.
    pub fn follows_move(&self) -> bool {
        matches!(self.current.runs.last(), Some(Run::Move { .. }))
    }

    pub fn push(&mut self, run: Run) {
        self.current.runs.push(run);
    }

    pub fn open(&mut self, setting: Setting) {
        self.open.push(setting);
        match setting {
            Setting::InBrackets => self.push(Run::Open),
            Setting::Indented => {
                self.end_paragraph();
                self.current.opens_line = true;
            }
        }
    }

    pub fn close(&mut self) {
        match self.open.pop() {
            Some(Setting::InBrackets) => self.push(Run::Close),
            Some(Setting::Indented) | None => self.end_paragraph(),
        }
    }

    /// Within brackets, the text runs on.
    pub fn end_paragraph(&mut self) {
        if self.open.last() != Some(&Setting::InBrackets) {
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
