//! How much lookahead it takes to be sure where a game ends, and how large a game may be.

use memchr::memchr_iter;

use super::Cursor;
use super::tag::{TagContext, is_tag};

/// The size of the largest game that is read.
pub(crate) const MAX_GAME_BYTES: usize = 64 << 20;

/// A game's end is certain if this many bytes follow it and the cursor is not starved.
pub(crate) const LOOKAHEAD: usize = 1024;

/// Where reading resumes after a game that is too large: at a tag after a blank line.
pub(crate) fn resume_point(text: &[u8]) -> Option<usize> {
    memchr_iter(b'[', text).find(|&at| {
        let cursor = Cursor::new(text, at);
        cursor.follows_blank_line() && is_tag(&cursor, TagContext::Elsewhere)
    })
}
