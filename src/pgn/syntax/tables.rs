//! Recognising JSON, CSV and Parquet by how they start. Otherwise the moves in their cells would be mistaken for PGN.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{multispace0, one_of};
use nom::combinator::{opt, recognize};

use super::{BYTE_ORDER_MARK, KnownTag, is_line_end};
use crate::chess::notation::Parsed;

/// How many bytes from the start of a file are enough to recognise a table.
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
    let csv = TableStart::of(text, None);
    match json_start(text) {
        Ok(_) => Some(TableFormat::Json),
        _ if text.starts_with(b"PAR1") => Some(TableFormat::Parquet),
        _ => (csv.is_heading() || csv.puzzle_cells().is_some()).then_some(TableFormat::Csv),
    }
}

/// The names that a column of moves may have, in order of precedence.
pub(crate) const MOVES_COLUMNS: [&str; 5] = ["pgn", "movetext", "moves", "san", "uci"];

/// The names that a column of positions may have.
pub(crate) const POSITION_COLUMNS: [&str; 2] = ["fen", "epd"];

/// The start of a text, split at the line that would be its heading if the text were CSV.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TableStart<'a> {
    /// The text above the heading: titles, empty rows, and the `sep=` line that tells Excel the delimiter.
    pub above: &'a [u8],
    pub heading: &'a [u8],
    pub below: &'a [u8],
}

impl<'a> TableStart<'a> {
    /// The heading is the first line that names a column of moves or of positions, or both players, if all the lines
    /// above it have fewer cells, as titles do. Otherwise it is the first line that is not empty.
    pub fn of(text: &'a [u8], moves_column: Option<&str>) -> Self {
        const MAX_TITLE_LINES: usize = 20;
        let mut first = None;
        let mut widest_title = 0;
        for candidate in Self::at_each_line(text).take(MAX_TITLE_LINES) {
            first = first.or(Some(candidate));
            let width = candidate.cells().filter(|cell| !cell.is_empty()).count();
            let names_moves = match moves_column {
                Some(named) => candidate.cells().any(|cell| cell == named.as_bytes()),
                None => candidate.names(&MOVES_COLUMNS) || candidate.names(&POSITION_COLUMNS),
            };
            let names_players = candidate.names(&["white"]) && candidate.names(&["black"]) && moves_column.is_none();
            if (names_moves || names_players) && width > widest_title {
                return candidate;
            }
            // A tag, a comment or a first move shows that this is PGN.
            if candidate.heading.starts_with(b"1.") || matches!(candidate.heading.trim_ascii(), [b'[' | b'{', ..]) {
                break;
            }
            widest_title = widest_title.max(width);
        }
        first.unwrap_or(Self { above: text, heading: b"", below: b"" })
    }

    /// Every way to split the text at a candidate heading. Empty rows and `sep=` lines are not candidates.
    fn at_each_line(text: &'a [u8]) -> impl Iterator<Item = Self> {
        let mut start = 0;
        let parted = text.split(|&byte| is_line_end(byte)).map(move |heading| {
            let above = &text[..start];
            start += heading.len() + 1;
            Self { above, heading, below: &text[start - 1..] }
        });
        parted.filter(|line| !line.heading.starts_with(b"sep=") && line.cells().any(|cell| !cell.is_empty()))
    }

    fn cells(self) -> impl Iterator<Item = &'a [u8]> {
        let cells = self.heading.split(|byte| b",;\t|".contains(byte)).map(<[u8]>::trim_ascii);
        cells.map(|cell| cell.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(cell))
    }

    fn names(self, columns: &[&str]) -> bool {
        self.cells().any(|name| columns.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(name)))
    }

    /// Whether the line looks like a CSV heading that names a column of moves or of positions, or two known tags.
    fn is_heading(self) -> bool {
        let known_tags = self.cells().filter(|name| KnownTag::from_name(name).is_some()).count();
        let names_positions = self.names(&POSITION_COLUMNS);
        (self.cells().count() > 1 || names_positions || self.below.trim_ascii_start().starts_with(b"\""))
            && !matches!(self.heading, [b'%' | b'|', ..] | [b';', b' ', ..])
            && !self.heading.iter().any(|byte| b"[{".contains(byte))
            && (self.names(&MOVES_COLUMNS) || names_positions || known_tags > 1)
    }

    /// The number of cells, if the line is a row of Lichess's puzzle database rather than a heading.
    pub fn puzzle_cells(self) -> Option<usize> {
        let fen = self.cells().nth(1)?;
        let link = self.cells().nth(8)?;
        let is_puzzle = memchr::memchr_iter(b'/', fen).count() == 7 && link.starts_with(b"https://lichess.org/");
        is_puzzle.then(|| self.cells().count())
    }
}

/// Parses the start of a JSON object, or of an array of objects, up to the start of the first value.
fn json_start(input: &[u8]) -> Parsed<'_, &[u8]> {
    let key = (tag("\""), take_till(|byte| byte == b'"' || is_line_end(byte)), tag("\""));
    let value = alt((recognize(one_of("\"[{-0123456789")), tag("true"), tag("false"), tag("null")));
    let object = (tag("{"), multispace0, key, multispace0, tag(":"), multispace0, value);
    recognize((multispace0, opt((tag("["), multispace0)), object)).parse(input)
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
            ("Club games, spring\n\nWhite,Black,moves\n", Some("CSV")),
            ("1. e4 e5\nsee, for more, moves\n", None),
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
