//! Saying what a file without games seems to be.

use crate::finding::Code;
use crate::pgn::checks::Fault;
use crate::pgn::syntax::{LeadingText, hidden_lines};
use crate::runtime::index::is_index;

const SAMPLE_BYTES: usize = 4096;

pub(super) fn not_pgn(text: &[u8], leading_text: &LeadingText) -> Fault {
    let first = hidden_lines(text, leading_text.span).next().unwrap_or(leading_text.span);
    let sample = &text[leading_text.span.start..leading_text.span.end.min(leading_text.span.start + SAMPLE_BYTES)];
    let nuls = sample.iter().filter(|&&byte| byte == 0).count();
    let help = match first.of(text).trim_ascii_start() {
        [b'<', ..] => Some("it looks like a web page; the download may have failed"),
        _ if sample.starts_with(b"ARROW1") || sample.starts_with(&[0xff; 4]) => {
            Some("it is Arrow, which is only written; Parquet, CSV and JSON are read")
        }
        _ if is_index(sample) => Some("it is an index; name the file of games, and its index is used with it"),
        _ if sample.len() / 3 < nuls && nuls <= sample.len() / 2 => {
            Some("if it is UTF-16 without a byte-order mark, pass --encoding utf-16le or utf-16be")
        }
        _ if nuls > 0 => Some("it is a binary file; export a ChessBase or Scid database as PGN first"),
        _ => None,
    };
    Fault::new(Code::NotPgn, first, "this file holds no PGN game".to_owned()).help(help.map(str::to_owned))
}
