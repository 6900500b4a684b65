//! The start of a game that is one line of bare moves.

use super::{Faults, Start};
use crate::chess::notation::{FenFault, looks_like_fen, read_epd};
use crate::chess::rules::Rules;
use crate::finding::{Code, Span};
use crate::pgn::syntax::Cursor;

/// Reads the start of a line, which may look like UCI's `position` command or be just a FEN. Returns the span of the
/// FEN, if there is one, and the offset at which the moves start.
pub(crate) fn line_prefix(line: &[u8], at: usize) -> (Option<Span>, usize) {
    let mut cursor = Cursor::new(line, at);
    cursor.skip_spaces_and_padding();
    let is_fen = looks_like_fen(cursor.rest());
    let mut take = |word: &str| {
        cursor.skip_spaces_and_padding();
        let is_there = cursor.rest().starts_with(word.as_bytes());
        cursor.at += if is_there { word.len() } else { 0 };
        is_there
    };
    take("position ");
    if !is_fen && !take("fen ") {
        take("startpos");
        take("moves");
        return (None, cursor.at);
    }
    // In EPD, the word may be part of a comment.
    let is_in_epd = |len: &usize| cursor.rest()[..*len].iter().any(|byte| b";\"".contains(byte));
    match memchr::memmem::find(cursor.rest(), b" moves").filter(|len| !is_in_epd(len)) {
        Some(len) => (Some(Span::new(cursor.at, cursor.at + len)), cursor.at + len + " moves".len()),
        None => (Some(Span::new(cursor.at, line.len())), line.len()),
    }
}

pub(crate) fn start_from_bare_fen(text: &[u8], fen: Span, rules: Rules, faults: &mut Faults) -> Start {
    read_epd(fen.of(text), rules).and_then(|epd| epd.fen.position()).map(Start::At).unwrap_or_else(
        |FenFault { span, message }| {
            faults.report(Code::BadFen, Span::new(fen.start + span.start, fen.start + span.end), || {
                format!("the FEN is invalid: {message}")
            });
            Start::Unusable
        },
    )
}
