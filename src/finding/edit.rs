//! Ranges of bytes, and replacements for them.

/// A range of bytes in the text being read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The place of `part`, which must be a slice of `text`.
    pub fn of_part(text: &[u8], part: &[u8]) -> Self {
        let start = nom::Offset::offset(text, part);
        Self::new(start, start + part.len())
    }

    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn empty(at: usize) -> Self {
        Self::new(at, at)
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn of(self, text: &[u8]) -> &[u8] {
        &text[self.start..self.end]
    }
}

/// How certain it is that an edit restores what was meant. The variants are ordered from least to most certain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// A guess that makes the game consistent only by erasing the trace of what went wrong.
    LastResort,
    /// A guess that explains all that is wrong with its line of play.
    Likely,
    /// The position proves the edit right, provided that nothing shows a move to be wrong or missing.
    IfMovesAreRight,
    Proved,
}

impl Certainty {
    pub fn is_guess(self) -> bool {
        self < Self::IfMovesAreRight
    }
}

/// A repair: put `replacement` where `span` is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Span,
    pub replacement: Vec<u8>,
    pub certainty: Certainty,
}

impl Edit {
    pub fn replace(span: Span, replacement: impl Into<Vec<u8>>) -> Self {
        Self { span, replacement: replacement.into(), certainty: Certainty::Proved }
    }

    #[must_use]
    pub fn with_certainty(self, certainty: Certainty) -> Self {
        Self { certainty, ..self }
    }

    pub fn insert(at: usize, text: impl Into<Vec<u8>>) -> Self {
        Self::replace(Span::empty(at), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, Vec::new())
    }
}
