//! The words of a comment, and what may stand between them when it is written.

use crate::pgn::syntax::has_blank_line;

/// What comes before a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    /// Nothing, since the word is the first.
    None,
    /// A space at which the line may not be broken.
    NonBreaking,
    Space,
    Paragraph,
}

impl Gap {
    pub fn spelling(self) -> &'static [u8] {
        match self {
            Self::None => b"",
            Self::NonBreaking | Self::Space => b" ",
            Self::Paragraph => b"\n\n",
        }
    }
}

/// Whether the comment must be written after `;` on one line, which is the only form that can hold a `}`.
pub(super) fn needs_one_line(comment: &[u8]) -> bool {
    comment.contains(&b'}')
}

pub(super) fn comment_words(comment: &[u8]) -> impl Iterator<Item = (Gap, &[u8])> {
    let mut runs = comment.trim_ascii().chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let first = runs.next();
    let has_paragraphs = !needs_one_line(comment);
    let mut previous = first.unwrap_or_default();
    let others = std::iter::from_fn(move || {
        let space = runs.next()?;
        let word = runs.next()?;
        // No line may start with `%`, since readers skip such a line. A command stays on one line with its operand. No
        // paragraph may start with `[`, which could be taken for the next game's tags.
        let gap =
            if word.starts_with(b"%") || previous.starts_with(b"[%") && !previous.ends_with(b"]") && word.len() < 20 {
                Gap::NonBreaking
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
