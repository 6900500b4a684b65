//! The words of a comment, and what may stand between them when it is written.

use crate::pgn::syntax::has_blank_line;

/// What comes before a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    /// It is the first.
    None,
    /// A space at which the line may not be folded.
    Bound,
    Space,
    Paragraph,
}

impl Gap {
    pub fn spelling(self) -> &'static [u8] {
        match self {
            Self::None => b"",
            Self::Bound | Self::Space => b" ",
            Self::Paragraph => b"\n\n",
        }
    }
}

/// Only a comment that runs to the end of its line can hold a `}`.
pub(super) fn needs_one_line(comment: &[u8]) -> bool {
    comment.contains(&b'}')
}

pub(super) fn comment_words(comment: &[u8]) -> impl Iterator<Item = (Gap, &[u8])> {
    let mut runs = comment.trim_ascii().chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let (first, has_paragraphs) = (runs.next(), !needs_one_line(comment));
    let mut previous = first.unwrap_or_default();
    let others = std::iter::from_fn(move || {
        let (space, word) = (runs.next()?, runs.next()?);
        // No line may start with `%`, which hides it; a command stays with its operand; and a
        // paragraph that starts with `[` could pass for the next game.
        let gap =
            if word.starts_with(b"%") || previous.starts_with(b"[%") && !previous.ends_with(b"]") && word.len() < 20 {
                Gap::Bound
            } else if has_paragraphs && has_blank_line(space) && !word.starts_with(b"[") {
                Gap::Paragraph
            } else {
                Gap::Space
            };
        previous = word;
        Some((gap, word))
    });
    first.map(|word| (Gap::None, word)).into_iter().chain(others)
}
