//! Telling what kind of thing an input holds, by how it starts.

use std::io::{self, Cursor, Read};

use super::content::{Stream, look_ahead, peek};
use super::{Framing, Packing, decode};
use crate::chess::notation::looks_like_fen;
use crate::formats::import::TextTable;
use crate::pgn::syntax::{BYTE_ORDER_MARK, TABLE_START_BYTES, TableFormat, TableStart, table_format};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum InputKind {
    Zip,
    Tar,
    Parquet,
    Table(TextTable),
    /// Lines of FEN or EPD.
    Positions,
    /// PGN, or lines of moves if the user has said so.
    Games,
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
    pub fn of_text(start: &[u8], clues: Clues<'_>) -> Self {
        let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
        let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let starts_with_fen = lines.find(|line| !matches!(line.first(), None | Some(b'#'))).is_some_and(looks_like_fen);
        let is_json = clues.is_named(&["json", "jsonl", "ndjson"]) && text.trim_ascii_start().starts_with(b"{");
        // A table with unusual column names is recognised only by its extension or by `--moves-column`.
        let header = TableStart::of(text, clues.moves_column).heading;
        let may_be_header = !matches!(header.trim_ascii(), [] | [b'[' | b'{' | b'%' | b'0'..=b'9', ..]);
        let is_csv = may_be_header && (clues.moves_column.is_some() || clues.is_named(&["csv", "tsv"]));
        match (clues.framing, table_format(start)) {
            (Framing::Rows, _) => Self::Table(TextTable::MoveLists),
            (Framing::Pgn, Some(TableFormat::Json)) => Self::Table(TextTable::Json),
            (Framing::Pgn, Some(TableFormat::Csv)) => Self::Table(TextTable::Csv),
            (Framing::Pgn, _) if is_json || text.trim_ascii() == b"[]" => Self::Table(TextTable::Json),
            (Framing::Pgn, _) if is_csv => Self::Table(TextTable::Csv),
            _ if starts_with_fen || clues.is_named(&["fen", "epd"]) => Self::Positions,
            _ => Self::Games,
        }
    }

    /// Whether the input is nothing but text, which can be read from any place in it.
    pub fn is_plain_text(self) -> bool {
        matches!(self, Self::Positions | Self::Games)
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
