//! Telling what kind of thing an input holds, by how it starts.

use std::io::{self, Cursor, Read};

use super::content::{Stream, look_ahead, peek};
use super::{Framing, Packing, decode};
use crate::chess::notation::looks_like_fen;
use crate::formats::import::TextTable;
use crate::pgn::checks::PositionLine;
use crate::pgn::syntax::{BYTE_ORDER_MARK, TABLE_START_BYTES, TableFormat, TableStart, is_line_end, table_format};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum InputKind {
    Zip,
    Tar,
    Parquet,
    Table(TextTable),
    /// Nothing but the text of games or positions, which can be read from any place in it.
    Text(Framing),
}

/// What the user has said that bears on the kind of an input.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clues<'a> {
    pub name: &'a str,
    pub framing: Framing,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    pub moves_column: Option<&'a str>,
}

impl InputKind {
    /// How much of an unpacked input settles its kind.
    pub const START_BYTES: usize = TABLE_START_BYTES;
    /// Returns the kind of an input, and a stream of its whole content, decompressed and, if it is text, in UTF-8.
    pub fn of<'s>(mut stored: impl Read + 's, clues: Clues<'_>) -> io::Result<(Self, Stream<'s>)> {
        let start = peek(&mut stored)?;
        if Packing::recognise(&start) == Packing::Zip {
            return Ok((Self::Zip, Box::new(Cursor::new(start).chain(stored))));
        }
        let (start, bytes) = look_ahead(decode::unpack(start, stored)?, decode::TAR_HEADER_BYTES);
        if decode::is_tar(&start) {
            return Ok((Self::Tar, bytes));
        }
        if table_format(&start) == Some(TableFormat::Parquet) {
            return Ok((Self::Parquet, bytes));
        }
        let (start, text) = look_ahead(decode::to_utf8(bytes, clues.encoding), TABLE_START_BYTES);
        Ok((Self::of_text(&start, clues), text))
    }

    /// Tells the kind of a text that has been unpacked.
    fn of_text(start: &[u8], clues: Clues<'_>) -> Self {
        match clues.framing {
            Framing::Rows => return Self::Table(TextTable::MoveLists),
            Framing::Lines => return Self::Text(Framing::Lines),
            Framing::Pgn | Framing::Positions => {}
        }
        let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
        let lines = text.split(|&byte| is_line_end(byte)).map(<[u8]>::trim_ascii);
        let lines = Vec::from_iter(lines.filter(|line| !line.is_empty() && !PositionLine::is_remark(line)));
        let has_tags = lines.iter().any(|line| line.starts_with(b"[") && line.ends_with(b"\"]"));
        let is_fen = |line: &&[u8]| line[0].is_ascii_alphanumeric() && looks_like_fen(line);
        // A title or a damaged first line must not hide the positions below it.
        let has_positions =
            2 * lines.iter().copied().filter(is_fen).count() > lines.len().saturating_sub(1) && !has_tags;
        let expects_positions = clues.framing == Framing::Positions || clues.is_named(&["fen", "epd"]);
        let is_json = clues.is_named(&["json", "jsonl", "ndjson"]) && text.trim_ascii_start().starts_with(b"{");
        // A table with unusual column names is recognised only by its extension or by `--moves-column`.
        let header = TableStart::of(text, clues.moves_column).heading;
        let may_be_header = !matches!(header.trim_ascii(), [] | [b'[' | b'{' | b'%' | b'0'..=b'9', ..]);
        let is_csv = may_be_header && (clues.moves_column.is_some() || clues.is_named(&["csv", "tsv"]));
        match table_format(start) {
            _ if lines.first().is_some_and(is_fen) && !has_tags => Self::Text(Framing::Positions),
            Some(TableFormat::Json) => Self::Table(TextTable::Json),
            Some(TableFormat::Csv) => Self::Table(TextTable::Csv),
            _ if is_json || text.trim_ascii() == b"[]" => Self::Table(TextTable::Json),
            _ if is_csv => Self::Table(TextTable::Csv),
            _ if has_tags || lines.first().is_some_and(|line| line.starts_with(b"1.")) => Self::Text(Framing::Pgn),
            _ if has_positions || expects_positions => Self::Text(Framing::Positions),
            _ => Self::Text(Framing::Pgn),
        }
    }
}

impl Clues<'_> {
    /// Whether the name has one of these extensions, before any that says how it is compressed.
    fn is_named(self, extensions: &[&str]) -> bool {
        let name = self.name.to_ascii_lowercase();
        let mut ends = name.rsplit('.').skip_while(|end| ["gz", "zst", "bz2", "xz"].contains(end));
        ends.next().is_some_and(|end| extensions.contains(&end)) && ends.next().is_some()
    }
}
