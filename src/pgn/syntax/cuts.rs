//! Finding the start of a game in the middle of a file, without having read what comes before.

use memchr::{memchr2, memchr2_iter};

use super::comment::MAX_DOUBTFUL_COMMENT_BYTES;
use super::result::before_final_result;
use super::tag::{TagContext, is_tag};
use super::{Cursor, LOOKAHEAD, has_blank_line, is_space, resume_point};

/// The start of the first line that looks like the start of a game's text. This is only a guess, since the line may lie
/// inside a comment.
pub(crate) fn likely_cut(text: &[u8]) -> Option<usize> {
    let line_ends = memchr2_iter(b'\n', b'\r', text);
    let mut passed = 0;
    for line_end in line_ends {
        if line_end < passed {
            continue;
        }
        let before = text[..line_end].trim_ascii_end();
        let mut cursor = Cursor::new(text, before.len());
        cursor.skip_blank_lines();
        let cut = cursor.at;
        cursor.skip_spaces();
        passed = cursor.at;
        if cursor.rest().len() < LOOKAHEAD {
            return None;
        }
        let has_result =
            before_final_result(before).and_then(<[u8]>::last).is_some_and(|&byte| is_space(byte) || byte == b'}');
        let is_parted = has_blank_line(cursor.gap());
        let is_cut = match cursor.rest() {
            [b'[', ..] => {
                (has_result || is_parted && !before.is_empty() && !before.ends_with(b"]"))
                    && is_tag(&cursor, TagContext::Elsewhere)
            }
            [b')' | b'}' | b'(', ..] => false,
            next => has_result && (is_parted || next.starts_with(b"1.") && !next.starts_with(b"1..")),
        };
        if is_cut {
            return Some(cut);
        }
    }
    None
}

/// The start of the second line, for input that has one game on each line.
pub(crate) fn line_cut(text: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', text).map(|end| end + 1).filter(|cut| cut + LOOKAHEAD <= text.len())
}

/// The first tag that is certain to be read as a tag, whatever came before `text`: it follows a blank line, and cannot
/// be inside a comment. `None` means that more text is needed or, if `is_whole`, that there is no such tag.
pub(crate) fn certain_tag(text: &[u8], is_whole: bool) -> Option<usize> {
    let mut from = 0;
    loop {
        let tag = from + resume_point(&text[from..])?;
        let ahead = &text[tag..text.len().min(tag + MAX_DOUBTFUL_COMMENT_BYTES)];
        match memchr2(b'{', b'}', ahead) {
            Some(brace) if ahead[brace] == b'}' => from = tag + brace,
            None if ahead.len() < MAX_DOUBTFUL_COMMENT_BYTES && !is_whole => return None,
            _ => return Some(tag),
        }
    }
}
