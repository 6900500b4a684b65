//! The text between games, which is treated as belonging to the game after it.

use super::comment::{CommentEnd, comment_end};
use super::tag::{TagContext, is_tag};
use super::{Cursor, is_space, starts_movetext};
use crate::chess::notation::Language;
use crate::finding::Span;

/// Longer leading text is returned in pieces, so that a file that is not PGN needs little memory.
const MAX_LEADING_TEXT_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LeadingText {
    /// The text up to the game's first tag or move, or to the end if no game follows.
    pub span: Span,
    /// The stray text: the span from the first to the last line that is neither a comment nor padding.
    pub stray: Option<Span>,
    /// Whether the span holds any text, even if only a comment.
    pub has_text: bool,
    pub leads_to_game: bool,
    /// If the text has an unclosed `{`, the offset up to which a `}` would have closed it. Otherwise 0.
    pub unclosed_until: usize,
}

impl LeadingText {
    /// Reads the leading text, and leaves the cursor at the start of the game if there is one.
    #[inline]
    pub fn read(cursor: &mut Cursor<'_>, language: &Language) -> Self {
        if cursor.rest().starts_with(b"[Event \"") {
            return Self { span: Span::empty(cursor.at), leads_to_game: true, ..Self::default() };
        }
        Self::read_lines(cursor, language)
    }

    fn read_lines(cursor: &mut Cursor<'_>, language: &Language) -> Self {
        let start = cursor.at;
        let text = cursor.text;
        let mut leading_text = Self::default();
        // Where the latest run of brace comments starts, and `has_text` at that point. Those comments belong to the
        // game if it has no tags.
        let mut comments_from = None;

        loop {
            let limit = text.len().min(start + MAX_LEADING_TEXT_BYTES);
            cursor.text = &text[..limit.max(cursor.at)];
            cursor.skip_spaces_and_padding();
            cursor.text = text;
            let line_start = cursor.at;
            match cursor.peek() {
                _ if cursor.at >= limit => break,
                Some(b'%' | b';') => cursor.at = cursor.line_end(),
                Some(b'{') if cursor.at >= leading_text.unclosed_until => match comment_end(cursor) {
                    CommentEnd::Closed(end) => {
                        comments_from.get_or_insert((cursor.at, leading_text.has_text));
                        cursor.at = end;
                    }
                    CommentEnd::Unclosed(resume) => {
                        leading_text.unclosed_until = resume;
                        continue;
                    }
                },
                _ if is_tag(cursor, TagContext::Elsewhere) => {
                    leading_text.leads_to_game = true;
                    break;
                }
                Some(first) if first != b'{' && starts_movetext(cursor, language) => {
                    (cursor.at, leading_text.has_text) = comments_from.unwrap_or((cursor.at, leading_text.has_text));
                    leading_text.leads_to_game = true;
                    break;
                }
                _ => {
                    skip_stray_line(cursor);
                    let end = line_start
                        + text[line_start..cursor.at]
                            .iter()
                            .rposition(|&byte| !is_space(byte))
                            .map_or(0, |last| last + 1);
                    leading_text.stray =
                        Some(Span::new(leading_text.stray.map_or(line_start, |stray| stray.start), end));
                    comments_from = None;
                }
            }
            leading_text.has_text = true;
        }
        leading_text.span = Span::new(start, cursor.at);
        leading_text
    }
}

/// Moves the cursor to the end of the line, or to an Event tag within the line.
fn skip_stray_line(cursor: &mut Cursor<'_>) {
    let text = cursor.text;
    let from = cursor.at + 1;
    let mut stops = memchr::memchr3_iter(b'[', b'\n', b'\r', &text[from..]).map(|distance| from + distance);
    let stop = stops.find(|&at| text[at] != b'[' || text[at..].starts_with(b"[Event \""));
    cursor.starved |= stop.is_none();
    cursor.at = stop.unwrap_or(text.len());
}
