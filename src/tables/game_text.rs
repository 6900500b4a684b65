//! Writing each row as PGN.

use std::borrow::Cow;

use foldhash::HashMap;

use super::columns::{Columns, Meaning};
use super::row::{Block, Cell, CellKind, MAX_ROW_BYTES, Row, too_long};
use super::tag_writer::TagWriter;
use super::{json_cells, sites};
use crate::pgn::{DateReading, GameResult, ROW_SEPARATOR, before_final_result, read_date, write_row_start};

/// What a block of rows has become.
pub(crate) struct GameTexts {
    pub text: Vec<u8>,
    /// The names of the columns, if no row that could be read had one of moves.
    pub names_without_moves: Option<Vec<String>>,
}

impl GameTexts {
    pub fn of(block: &dyn Block, columns: &Columns) -> Self {
        let mut writer = RowWriter { columns, meanings: Vec::new(), known: Default::default(), has_met_moves: false };
        let (mut text, mut tags) = (Vec::new(), TagWriter::default());
        block.each_row(&mut Row::default(), &mut |row| writer.write(&mut text, &mut tags, row));
        let names = Vec::from_iter(writer.meanings.into_iter().map(|(name, _)| name));
        Self { text, names_without_moves: (!writer.has_met_moves && !names.is_empty()).then_some(names) }
    }
}

struct RowWriter<'a> {
    columns: &'a Columns,
    /// In the order in which the names first came.
    meanings: Vec<(String, Meaning)>,
    /// For each kind of cell, a name's place among those.
    known: [HashMap<Vec<u8>, usize>; 3],
    has_met_moves: bool,
}

impl RowWriter<'_> {
    fn learn(&mut self, Cell { name, kind, .. }: Cell<'_>) -> usize {
        self.known[kind as usize].get(name).copied().unwrap_or_else(|| {
            let text = String::from_utf8_lossy(name).into_owned();
            let meaning = self.columns.meaning(&text, kind);
            self.has_met_moves |= matches!(meaning, Meaning::Moves(_));
            self.meanings.push((text, meaning));
            *self.known[kind as usize].entry(name.to_vec()).or_insert(self.meanings.len() - 1)
        })
    }

    fn write(&mut self, out: &mut Vec<u8>, tags: &mut TagWriter, row: &Row) {
        if let Some(fault) = &row.fault {
            tags.restart(b"");
            row.cells().for_each(|cell| tags.add(b"Row", cell.value));
            return write_row(out, row.line, tags, Err(fault));
        }
        let places = Vec::from_iter(row.cells().map(|cell| self.learn(cell)));
        let cells = || row.cells().zip(&places).map(|(cell, &place)| (cell, &self.meanings[place].1));
        let is_blank = |cell: Cell<'_>| holds_nothing(cell.value.trim_ascii());
        let ranked = cells()
            .filter_map(|(cell, meaning)| if let Meaning::Moves(rank) = meaning { Some((cell, rank)) } else { None });
        // A blank cell is a game of no moves only where something else says so.
        let is_said_empty = |cell: Cell<'_>| {
            cell.kind == CellKind::List || row.get("plies") == Some(b"0") || sites::is_from_lichess(row)
        };
        let moves = ranked
            .filter(|&(cell, _)| !is_blank(cell) || is_said_empty(cell))
            .min_by_key(|&(cell, rank)| (is_blank(cell), rank));
        let moves = moves.map(|(cell, _)| {
            sites::with_notes(row, without_list_syntax(if is_blank(cell) { b"" } else { cell.value.trim_ascii() }))
        });

        tags.restart(moves.as_deref().unwrap_or_default());
        for (cell, meaning) in cells() {
            match meaning {
                Meaning::OwnTag(name) => tags.add(name.as_bytes(), cell.value),
                Meaning::Tags => self.add_object(tags, cell),
                _ => {}
            }
        }
        sites::add_tags(row, tags);
        let starts = cells()
            .filter_map(|(cell, meaning)| if let Meaning::Start(rank) = meaning { Some((cell, rank)) } else { None });
        let starts = starts.filter(|&(cell, _)| !is_blank(cell) && cell.value != b"startpos");
        if let Some((start, _)) = starts.min_by_key(|&(_, rank)| rank) {
            tags.add(b"SetUp", b"1");
            tags.add(b"FEN", start.value);
        }
        for (cell, meaning) in cells().filter(|(cell, _)| (cell.name, cell.value) != (b"variant", b"standard")) {
            if let Meaning::Tag(name) = meaning {
                tags.add(name.as_bytes(), &in_tags_form(name, cell.value));
            }
        }
        write_row(out, row.line, tags, moves.as_deref().ok_or("this row has no moves"));
    }

    /// Text that is no JSON object is a tag like any other.
    fn add_object(&self, tags: &mut TagWriter, cell: Cell<'_>) {
        let mut object = Row::default();
        if json_cells::read(&mut object, b"tags", cell.value).is_err() {
            return tags.add(b"Tags", cell.value);
        }
        for part in object.cells() {
            if let Meaning::OwnTag(name) = self.columns.meaning(&String::from_utf8_lossy(part.name), part.kind) {
                tags.add(name.as_bytes(), part.value);
            }
        }
    }
}

/// Blank, a word that programs write for a null, or a mere count. `0000` is a null move.
fn holds_nothing(cell: &[u8]) -> bool {
    let is_null =
        ["na", "n/a", "nan", "none", "null", "<na>"].iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell));
    is_null || cell != b"0000" && cell.iter().all(u8::is_ascii_digit)
}

/// Programs that write a list into CSV give `["e4", "e5"]`, `['e4' 'e5']` or `[e4, e5]`.
fn without_list_syntax(moves: &[u8]) -> Cow<'_, [u8]> {
    let is_list = match moves {
        [b'[', b'"' | b'\'', .., b']'] => true,
        [b'[', inside @ .., b']'] => !inside.iter().any(|byte| b"\"[{".contains(byte)),
        _ => false,
    };
    if is_list {
        moves.iter().map(|byte| if b"[]\"',".contains(byte) { b' ' } else { *byte }).collect()
    } else {
        moves.into()
    }
}

/// Tables have `2024-03-20` for a date, perhaps with a time, and `1500.0` for a rating if any in the column is missing.
fn in_tags_form<'a>(name: &str, value: &'a [u8]) -> Cow<'a, [u8]> {
    let day = value.get(..10).filter(|_| matches!(value.get(10), Some(b'T' | b' '))).unwrap_or(value);
    match name {
        _ if name.ends_with("Date")
            && let DateReading::Loose(date) = read_date(day) =>
        {
            date.to_string().into_bytes().into()
        }
        _ if name.ends_with("Elo")
            && let Some(digits) = ungrouped(value) =>
        {
            digits.into()
        }
        _ if ["Elo", "RatingDiff", "FideId", "Round"].iter().any(|end| name.ends_with(end)) => {
            value.strip_suffix(b".0").unwrap_or(value).into()
        }
        _ => value.into(),
    }
}

/// A rating that a spreadsheet has written as `2,500`, `2.500` or `2 500`.
fn ungrouped(rating: &[u8]) -> Option<Vec<u8>> {
    let (thousands, rest) = rating.split_first()?;
    let (sign, units) = rest.split_last_chunk::<3>()?;
    let digits = [&[*thousands], &units[..]].concat();
    let is_grouped = [",", ".", " ", "'", "\u{a0}", "\u{202f}"].iter().any(|known| known.as_bytes() == sign);
    (is_grouped && digits.iter().all(u8::is_ascii_digit)).then_some(digits)
}

fn write_row(out: &mut Vec<u8>, line: u64, tags: &TagWriter, moves: Result<&[u8], &str>) {
    if tags.text.len() + moves.map_or(0, <[u8]>::len) > MAX_ROW_BYTES {
        write_row_start(out, line, Some(&too_long()));
        return out.extend_from_slice(b"[Result \"*\"]\n\n*\n\n");
    }
    write_row_start(out, line, moves.err());
    let (start, moves) = (out.len(), moves.unwrap_or_default());
    let has_own_tags = moves.starts_with(b"[");
    // The first of a game's tags shows other readers where it starts.
    let own_first = if has_own_tags && !tags.text.is_empty() { first_tag_line(moves) } else { 0 };
    out.extend_from_slice(&moves[..own_first]);
    out.extend_from_slice(&tags.text);
    if tags.text.is_empty() && !has_own_tags {
        out.extend_from_slice(b"[Event \"?\"]\n");
    }
    out.extend((!has_own_tags).then_some(b'\n'));
    out.extend_from_slice(&moves[own_first..]);
    let last_word = moves.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    if !has_own_tags && before_final_result(moves).is_none() && GameResult::from_tag(last_word).is_none() {
        // A comment that `;` opens runs to the end of its line.
        out.extend((!moves.is_empty()).then_some(if moves.contains(&b';') { b'\n' } else { b' ' }));
        out.extend_from_slice(tags.result.unwrap_or(GameResult::Unknown).marker().as_bytes());
    }
    out.extend_from_slice(b"\n\n");
    if let Some(at) = memchr::memchr(ROW_SEPARATOR, &out[start..]) {
        out[start + at..].iter_mut().filter(|byte| **byte == ROW_SEPARATOR).for_each(|byte| *byte = b' ');
    }
}

/// The length of the first line with its end, if it holds only tags.
fn first_tag_line(pgn: &[u8]) -> usize {
    memchr::memchr(b'\n', pgn).filter(|&end| pgn[..end].trim_ascii_end().ends_with(b"\"]")).map_or(0, |end| end + 1)
}
