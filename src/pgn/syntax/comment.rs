//! Where a brace comment ends, or where reading resumes if it never does.

use memchr::{memchr2, memchr2_iter};

use super::tag::{TagContext, is_tag};
use super::{Cursor, scan};

/// A comment that holds what looks like a new game must close within this many bytes.
pub(crate) const MAX_DOUBTFUL_COMMENT_BYTES: usize = 1 << 20;

const MAX_COMMON_COMMENT_BYTES: usize = 1 << 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CommentEnd {
    /// The comment is closed. The offset is just after its `}`.
    Closed(usize),
    /// The comment is never closed. Reading resumes at this offset: the next game's first tag, or the end of the text.
    Unclosed(usize),
}

/// The end of the comment that opens at `at`, if it is short and has no `{` inside.
#[inline(always)]
pub(super) fn common_comment(text: &[u8], at: usize) -> Option<usize> {
    let mut base = at + 1;
    let mut block = scan::block(text, base)?;
    let mut braces = scan::matches(block, b'{', b'}', 0);
    while braces == 0 {
        base += scan::BLOCK;
        block = scan::block(text, base).filter(|_| base - at < MAX_COMMON_COMMENT_BYTES)?;
        braces = scan::matches(block, b'{', b'}', 0);
    }
    let brace = braces.trailing_zeros() as usize;
    (block[brace] == b'}').then_some(base + brace + 1)
}

/// The length of Lichess's usual clock comment, such as `{ [%clk 0:03:00] }`.
pub(super) const SHORT_CLOCK_BYTES: usize = 18;

/// Whether the comment that opens at `at` with `{ [%clk ` is exactly [`SHORT_CLOCK_BYTES`] long, and a space follows.
#[inline(always)]
pub(super) fn is_short_clock(text: &[u8], at: usize) -> bool {
    let Some(comment) = text.get(at..at + SHORT_CLOCK_BYTES + 1) else { return false };
    let (Some(time), Some(closing)) = (comment[8..].first_chunk(), comment.last_chunk()) else { return false };
    // Digits and colons lack the bit 0x40, which both braces have.
    u64::from_le_bytes(*time) & 0x0040_4040_4040_4040 == 0 && closing == b"] } "
}

/// The end of the comment that opens at the cursor.
pub(super) fn comment_end(cursor: &mut Cursor<'_>) -> CommentEnd {
    let text = cursor.text;
    let inside = cursor.at + 1;
    let limit = text.len().min(inside + MAX_DOUBTFUL_COMMENT_BYTES);
    match memchr2(b'{', b'}', &text[inside..limit]) {
        Some(distance) if text[inside + distance] == b'}' => CommentEnd::Closed(inside + distance + 1),
        found => {
            cursor.starved |= found.is_none() && limit == text.len();
            doubtful_comment_end(cursor)
        }
    }
}

/// The end of a comment that reaches another `{`, the size limit or the end of the text before any `}`. Such a comment
/// may have lost its `}`, so a tag after a blank line also ends it.
#[cold]
fn doubtful_comment_end(cursor: &mut Cursor<'_>) -> CommentEnd {
    let text = cursor.text;
    let inside = cursor.at + 1;
    for at in memchr2_iter(b'}', b'[', &text[inside..]).map(|distance| inside + distance) {
        let here = Cursor::new(text, at);
        match text[at] {
            b'}' => return CommentEnd::Closed(at + 1),
            b'[' if here.follows_blank_line() && is_tag(&here, TagContext::Elsewhere) => {
                return CommentEnd::Unclosed(at);
            }
            _ => {}
        }
    }
    cursor.starved = true;
    CommentEnd::Unclosed(text.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_shortcut_agrees_with_the_rule(inside in "([a-z ]{0,40}(\n\n\\[Event \"\"\\]|\\{|\\}|é)?){0,4}") {
            let text = format!("{{{inside}}}{}", " ".repeat(64));
            let quick = common_comment(text.as_bytes(), 0).map(CommentEnd::Closed);
            prop_assert!(quick.is_some() || inside.contains('{'), "it declined");
            prop_assert!(quick.is_none_or(|quick| quick == comment_end(&mut Cursor::new(text.as_bytes(), 0))));
        }
    }
}
