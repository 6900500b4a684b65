//! Knowing JSON, CSV and Parquet by how they start, since the moves in their cells would pass for PGN.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{multispace0, one_of};
use nom::combinator::{opt, recognize};

use super::{BYTE_ORDER_MARK, KnownTag, is_line_end};
use crate::notation::Parsed;

/// So much of a file's start is enough to tell.
pub(crate) const TABLE_START_BYTES: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableFormat {
    Json,
    Csv,
    Parquet,
}

impl TableFormat {
    pub fn name(self) -> &'static str {
        ["JSON", "CSV", "Parquet"][self as usize]
    }
}

pub(crate) fn table_format(start: &[u8]) -> Option<TableFormat> {
    let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    let (heading, below) = heading_of(text);
    match json_start(text) {
        Ok(_) => Some(TableFormat::Json),
        _ if text.starts_with(b"PAR1") => Some(TableFormat::Parquet),
        _ => is_heading(heading, below.trim_ascii_start()).then_some(TableFormat::Csv),
    }
}

/// The first line that is not an empty row of CSV, and all that follows it.
pub(crate) fn heading_of(text: &[u8]) -> (&[u8], &[u8]) {
    // Excel is told the delimiter so.
    let text = text.strip_prefix(b"sep=").map_or(text, |rest| rest.get(1..).unwrap_or(rest));
    let first = text.iter().position(|byte| !b",;".contains(byte) && !byte.is_ascii_whitespace()).unwrap_or(text.len());
    let text = &text[text[..first].iter().rposition(|&byte| is_line_end(byte)).map_or(0, |end| end + 1)..];
    text.split_at(text.iter().position(|&byte| is_line_end(byte)).unwrap_or(text.len()))
}

/// An object, or a list of them, as far as the start of its first value.
fn json_start(input: &[u8]) -> Parsed<'_, &[u8]> {
    let key = (tag("\""), take_till(|byte| byte == b'"' || is_line_end(byte)), tag("\""));
    let value = alt((recognize(one_of("\"[{-0123456789")), tag("true"), tag("false"), tag("null")));
    let object = (tag("{"), multispace0, key, multispace0, tag(":"), multispace0, value);
    recognize((multispace0, opt((tag("["), multispace0)), object)).parse(input)
}

/// Names of columns, among them that of moves or those of two tags.
fn is_heading(line: &[u8], below: &[u8]) -> bool {
    let names = || {
        let cells = line.split(|byte| b",;\t".contains(byte)).map(<[u8]>::trim_ascii);
        cells.map(|cell| cell.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(cell))
    };
    let is_of_moves = |name: &[u8]| {
        ["pgn", "movetext", "moves", "san", "uci"].iter().any(|own| own.as_bytes().eq_ignore_ascii_case(name))
    };
    (names().count() > 1 || below.starts_with(b"\""))
        && !matches!(line, [b'%', ..] | [b';', b' ', ..])
        && !line.iter().any(|byte| b"[{".contains(byte))
        && (names().any(is_of_moves) || names().filter(|name| KnownTag::from_name(name).is_some()).count() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_known_by_their_start() {
        let format = |text: &str| table_format(text.as_bytes()).map(TableFormat::name);
        for (text, expected) in [
            ("{\"id\":\"x\",\"moves\":\"e4 e5\"}", Some("JSON")),
            ("[\n  {\n    \"pgn\": \"1. e4\"", Some("JSON")),
            ("\u{feff}id;rated;moves\r\n1;true;e4 e5", Some("CSV")),
            ("\"White\",\"Black\",\"AN\"\n", Some("CSV")),
            (";;\r\n\r\nid;moves\r\n", Some("CSV")),
            ("PAR1\u{15}", Some("Parquet")),
            ("{\"The Immortal\": a fine game} 1. e4", None),
            ("[Event \"a,moves,b\"]", None),
            ("Moves\n1. e4", None),
            ("pgn\n\"[Event", Some("CSV")),
            ("1 e4, e5; 2 Nf3", None),
        ] {
            assert_eq!(format(text), expected, "{text}");
        }
    }
}
