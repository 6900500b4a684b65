//! Ranges of bytes, and replacements for them.

/// A range of bytes in the text being read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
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

/// A repair: put `replacement` where `span` is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Span,
    pub replacement: Vec<u8>,
}

impl Edit {
    pub fn replace(span: Span, replacement: impl Into<Vec<u8>>) -> Self {
        Self { span, replacement: replacement.into() }
    }

    pub fn insert(at: usize, text: impl Into<Vec<u8>>) -> Self {
        Self::replace(Span::empty(at), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, Vec::new())
    }
}

/// The bytes of `whole` with the edits made. Of two that overlap, the later one is left out.
pub(crate) fn apply_edits<'e>(text: &[u8], whole: Span, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<u8> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let mut edited = Vec::with_capacity(whole.len() + 16);
    let mut copied = whole.start;
    for edit in edits {
        if edit.span.start >= copied {
            edited.extend_from_slice(&text[copied..edit.span.start]);
            edited.extend_from_slice(&edit.replacement);
            copied = edit.span.end;
        }
    }
    edited.extend_from_slice(&text[copied..whole.end]);
    edited
}
