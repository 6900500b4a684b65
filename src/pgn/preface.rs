//! The text between games, which travels with the game after it.

use super::comment::{CommentEnd, comment_end};
use super::cursor::{Cursor, is_space};
use super::tag::{Context, is_tag};
use super::{Kind, Lexer};
use crate::finding::Span;
use crate::notation::{Action, Language, Written};

/// Longer text is handed over in pieces, so that a file of anything else needs little memory.
const LONGEST_PREFACE: usize = 16 << 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Preface {
    /// Up to the first tag or move, or to the end if no game follows.
    pub span: Span,
    /// From the first to the last line that is neither comment nor padding.
    pub stray: Option<Span>,
    /// Whether it holds any text, even a comment.
    pub has_text: bool,
    pub leads_to_game: bool,
    /// It has a `{` that a `}` anywhere before this offset would have closed.
    pub unclosed_until: usize,
}

impl Preface {
    /// Leaves the cursor at the start of the game, if there is one.
    #[inline]
    pub fn read(cursor: &mut Cursor<'_>, language: &Language) -> Self {
        if cursor.rest().starts_with(b"[Event \"") {
            return Self { span: Span::empty(cursor.at), leads_to_game: true, ..Self::default() };
        }
        Self::read_lines(cursor, language)
    }

    fn read_lines(cursor: &mut Cursor<'_>, language: &Language) -> Self {
        let (start, text) = (cursor.at, cursor.text);
        let mut preface = Self::default();
        // The brace comments just read, which open the game if it has no tags.
        let mut comments_from = None;

        loop {
            let limit = text.len().min(start + LONGEST_PREFACE);
            cursor.text = &text[..limit.max(cursor.at)];
            cursor.skip_spaces_and_padding();
            cursor.text = text;
            let line_start = cursor.at;
            match cursor.peek() {
                _ if cursor.at >= limit => break,
                Some(b'%' | b';') => cursor.at = cursor.line_end(),
                Some(b'{') if cursor.at >= preface.unclosed_until => match comment_end(cursor) {
                    CommentEnd::Closed(end) => {
                        comments_from.get_or_insert((cursor.at, preface.has_text));
                        cursor.at = end;
                    }
                    CommentEnd::Unclosed(resume) => {
                        preface.unclosed_until = resume;
                        continue;
                    }
                },
                _ if is_tag(cursor, Context::Elsewhere) => {
                    preface.leads_to_game = true;
                    break;
                }
                Some(first) if first != b'{' && starts_movetext(cursor, language) => {
                    (cursor.at, preface.has_text) = comments_from.unwrap_or((cursor.at, preface.has_text));
                    preface.leads_to_game = true;
                    break;
                }
                _ => {
                    skip_stray_line(cursor);
                    let end = line_start
                        + text[line_start..cursor.at]
                            .iter()
                            .rposition(|&byte| !is_space(byte))
                            .map_or(0, |last| last + 1);
                    preface.stray = Some(Span::new(preface.stray.map_or(line_start, |stray| stray.start), end));
                    comments_from = None;
                }
            }
            preface.has_text = true;
        }
        preface.span = Span::new(start, cursor.at);
        preface
    }
}

/// To the end of the line, or to a tag within it.
fn skip_stray_line(cursor: &mut Cursor<'_>) {
    let (text, from) = (cursor.text, cursor.at + 1);
    let mut stops = memchr::memchr3_iter(b'[', b'\n', b'\r', &text[from..]).map(|distance| from + distance);
    let stop = stops.find(|&at| text[at] != b'[' || text[at..].starts_with(b"[Event \""));
    cursor.starved |= stop.is_none();
    cursor.at = stop.unwrap_or(text.len());
}

/// Whether a game without tags starts at the cursor: a bare move, or a number and then what is or
/// was meant to be a move. `1. Introduction` starts none, and nor does a line of a binary file.
pub(super) fn starts_movetext(cursor: &Cursor<'_>, language: &Language) -> bool {
    let ahead = &cursor.rest()[..cursor.rest().len().min(200)];
    let mut line = ahead.iter().take_while(|&&byte| !matches!(byte, b'\n' | b'\r' | b'{'));
    if line.any(|&byte| matches!(byte, 1..=8 | 0x0e..=0x19)) {
        return false;
    }
    let mut lexer = Lexer::new(Cursor::new(ahead, 0), language, None);
    let mut is_numbered = false;
    loop {
        if is_numbered && lexer.cursor.rest().trim_ascii_start().starts_with(b"{") {
            return true;
        }
        let token = lexer.next();
        match token.kind {
            Kind::Move(Written { action, .. }) => {
                return is_numbered
                    || matches!(action, Action::Step { .. })
                    || token.span.of(ahead).starts_with(b"O-O");
            }
            Kind::Number { value, dots } if !is_numbered && (dots > 0 || value == 1) => is_numbered = true,
            Kind::Open if token.span.start == 0 => {}
            Kind::Dots(_) | Kind::Filler => {}
            Kind::Unreadable => {
                return is_numbered
                    && token
                        .span
                        .of(ahead)
                        .windows(2)
                        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_digit());
            }
            _ => return false,
        }
    }
}
