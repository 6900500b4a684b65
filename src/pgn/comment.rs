//! Where a brace comment ends, or where reading resumes if it never does.

use memchr::{memchr2, memchr2_iter};

use super::cursor::Cursor;
use super::scan;
use super::tag::{Context, is_tag};

/// A comment that holds what looks like a new game must close within this many bytes.
pub(crate) const LONGEST_DOUBTFUL_COMMENT: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CommentEnd {
    /// Just after the `}`.
    Closed(usize),
    /// At the next game's first tag, or the end of the text.
    Unclosed(usize),
}

/// The end of the comment that opens at `at`, if it is short and has no `{` inside.
#[inline(always)]
pub(super) fn common_comment(text: &[u8], at: usize) -> Option<usize> {
    let mut base = at + 1;
    for _ in 0..16 {
        let braces = scan::matches(scan::block(text, base)?, b'{', b'}', 0);
        if braces != 0 {
            let brace = base + braces.trailing_zeros() as usize;
            return (text.get(brace) == Some(&b'}')).then_some(brace + 1);
        }
        base += scan::BLOCK;
    }
    None
}

/// The end of the comment that opens at the cursor.
pub(super) fn comment_end(cursor: &mut Cursor<'_>) -> CommentEnd {
    let (text, inside) = (cursor.text, cursor.at + 1);
    let limit = text.len().min(inside + LONGEST_DOUBTFUL_COMMENT);
    match memchr2(b'{', b'}', &text[inside..limit]) {
        Some(distance) if text[inside + distance] == b'}' => CommentEnd::Closed(inside + distance + 1),
        found => {
            cursor.starved |= found.is_none() && limit == text.len();
            doubtful_comment_end(cursor)
        }
    }
}

/// Another `{`, the limit or the end comes before any `}`, so a new game's tags end the comment.
#[cold]
fn doubtful_comment_end(cursor: &mut Cursor<'_>) -> CommentEnd {
    let (text, inside) = (cursor.text, cursor.at + 1);
    for at in memchr2_iter(b'}', b'[', &text[inside..]).map(|distance| inside + distance) {
        let here = Cursor::new(text, at);
        match text[at] {
            b'}' => return CommentEnd::Closed(at + 1),
            b'[' if here.follows_blank_line() && is_tag(&here, Context::Elsewhere) => return CommentEnd::Unclosed(at),
            _ => {}
        }
    }
    cursor.starved = true;
    CommentEnd::Unclosed(text.len())
}
