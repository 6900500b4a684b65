//! How much text it takes to be sure where a game ends, and the most that one may take.

use memchr::memchr_iter;

use super::Cursor;
use super::tag::{Context, is_tag};

/// The most that one game may take.
pub(crate) const MAX_GAME_BYTES: usize = 64 << 20;

/// With this many bytes after it, and a cursor that is not starved, a game's end is certain.
pub(crate) const LOOKAHEAD: usize = 1024;

/// Where reading resumes after a game that is too large: at a tag after a blank line.
pub(crate) fn resume_point(text: &[u8]) -> Option<usize> {
    memchr_iter(b'[', text).find(|&at| {
        let cursor = Cursor::new(text, at);
        cursor.follows_blank_line() && is_tag(&cursor, Context::Elsewhere)
    })
}
