//! Writing each row as PGN.

use std::borrow::Cow;
use std::io;

use foldhash::HashMap;

use super::columns::{Columns, LeastRow, MappedColumn};
use super::doubts::{TableDoubts, Trouble};
use super::mapped_row::MappedRow;
use super::move_cell::{self, closing_marker};
use super::move_notes::with_notes;
use super::origin::Origin;
use super::row::{Block, Cell, CellKind, MAX_ROW_BYTES, Row, too_long};
use super::row_tags::RowTagger;
use super::start::PositionFinder;
use super::tag_writer::TagWriter;
use crate::pgn::syntax::{GameResult, KnownTag, ROW_SEPARATOR, write_row_start};

/// The PGN that was made from one block of rows, and what was learnt about the table on the way.
#[derive(Default)]
pub(crate) struct GameTexts {
    pub text: Vec<u8>,
    pub doubts: TableDoubts,
    /// The columns that the rows had, in the order in which they first came.
    columns: Vec<MappedColumn>,
    /// Whether any row was a game that could be expected to have players and a result.
    has_games: bool,
    has_players: bool,
    has_results: bool,
    /// Whether a row would have passed for a bare result, but for moves in a column of an unknown name.
    has_stray_moves: bool,
}

impl GameTexts {
    pub fn of(block: &dyn Block, columns: &Columns) -> Self {
        let mut converter = RowConverter {
            columns,
            made: Self::default(),
            known: HashMap::default(),
            places: Vec::new(),
            tags: TagWriter::default(),
            position_finder: PositionFinder::new(columns.language),
        };
        block.each_row(&mut Row::default(), &mut |row| converter.write(row));
        let unread = block.unread_columns().iter().map(|name| columns.column(name, CellKind::Plain));
        converter.made.columns.extend(unread);
        converter.made
    }

    /// Checks the table's columns, given that this is its first block. Only that block is judged, since rows of JSON
    /// need not be alike and the input may never end.
    pub fn check_as_first(&mut self, columns: &Columns) -> io::Result<()> {
        if self.columns.is_empty() {
            return Ok(());
        }
        let in_rows = self.columns.iter().filter(|column| column.kind != CellKind::InItem);
        let least_row = if self.has_stray_moves { LeastRow::Record } else { columns.least_row };
        Columns { least_row, ..columns.clone() }
            .require_in(&Vec::from_iter(in_rows.map(|column| column.name.as_str())))?;
        if Origin::of_names(|| self.columns.iter().map(|column| column.name.as_bytes())) != Origin::Chesstool {
            for column in self.columns.iter().filter(|column| columns.is_hidden_by_a_field(column)) {
                self.doubts.add_for_table(Trouble::HiddenByField, &column.name);
            }
        }
        let has_column_for =
            |tags: &[KnownTag]| self.columns.iter().any(|column| tags.iter().any(|&tag| columns.gives(column, tag)));
        let lacks_results = !self.has_results && !has_column_for(&[KnownTag::Result]);
        let lacks_players = !self.has_players && !has_column_for(&[KnownTag::White, KnownTag::Black]);
        for (is_lacking, trouble) in [(lacks_results, Trouble::NoResult), (lacks_players, Trouble::NoPlayers)] {
            if is_lacking && self.has_games {
                self.doubts.add_for_table(trouble, "");
            }
        }
        Ok(())
    }
}

struct RowConverter<'a> {
    columns: &'a Columns,
    made: GameTexts,
    /// The index in `made.columns` of each column that has been seen, by name and kind.
    known: HashMap<(Vec<u8>, CellKind), usize>,
    /// The index in `made.columns` for each cell of the current row.
    places: Vec<usize>,
    tags: TagWriter,
    position_finder: PositionFinder,
}

impl RowConverter<'_> {
    /// Finds the column of each cell. Most rows have the same columns as the row before, in the same order.
    fn map_cells(&mut self, row: &Row) {
        let columns = &mut self.made.columns;
        self.places.resize(row.len(), usize::MAX);
        for (place, Cell { name, kind, .. }) in self.places.iter_mut().zip(row.cells()) {
            if columns.get(*place).is_some_and(|column| column.name.as_bytes() == name && column.kind == kind) {
                continue;
            }
            *place = *self.known.entry((name.to_vec(), kind)).or_insert_with(|| {
                columns.push(self.columns.column(&String::from_utf8_lossy(name), kind));
                columns.len() - 1
            });
        }
    }

    fn write(&mut self, row: &mut Row) {
        if let Some(fault) = &row.fault {
            self.tags.restart(b"");
            row.cells().for_each(|cell| _ = self.tags.add("Row", cell.value));
            return write_row(&mut self.made.text, row.line, "", &self.tags, Err(fault));
        }
        for (name, value) in &self.columns.partitions {
            row.push(name.as_bytes(), value, CellKind::Plain);
        }
        self.map_cells(row);
        let cells = if self.columns.keeps_cells { row.kept_cells() } else { String::new() };
        let mapped = MappedRow::new(row, &self.made.columns, &self.places);
        let origin = mapped.origin;
        let (moves_column, moves) = match move_cell::choose(&mapped) {
            Ok((column, moves)) => (column, Ok(moves)),
            Err(fault) if mapped.is_bare_result(self.columns) => {
                let has_stray_moves = mapped.has_stray_moves(self.columns.language);
                self.made.has_stray_moves |= has_stray_moves;
                (None, if has_stray_moves { Err(fault) } else { Ok(Cow::default()) })
            }
            Err(fault) => (None, Err(fault)),
        };
        let bare_moves = moves.as_deref().unwrap_or_default();
        self.tags.restart(bare_moves);
        let tagger = RowTagger {
            columns: self.columns,
            row: &mapped,
            moves_column,
            moves: bare_moves,
            tags: &mut self.tags,
            doubts: &mut self.made.doubts,
            position_finder: &mut self.position_finder,
            times: Vec::new(),
        };
        tagger.add_tags();

        self.made.has_games |= moves.is_ok() && origin != Origin::Puzzles && !row.is_move_list && !mapped.is_position;
        if !(self.made.has_players && self.made.has_results) {
            self.made.has_players |= self.tags.get("White").or(self.tags.get("Black")).is_some();
            self.made.has_results |= self.tags.get("Result").is_some() || closing_marker(bare_moves).is_some();
        }
        let moves = moves.map(|moves| with_notes(row, origin, self.tags.without_replaced(moves)));
        let moves = moves.map(|moves| with_result(moves, self.tags.result()));
        write_row(&mut self.made.text, row.line, &cells, &self.tags, moves.as_deref().map_err(|fault| *fault));
    }
}

/// Moves that end in `*` take the result that a column gives.
fn with_result(moves: Cow<'_, [u8]>, result: Option<GameResult>) -> Cow<'_, [u8]> {
    match (moves.strip_suffix(b"*"), result) {
        (Some(before), Some(result)) if result.marker() != "*" => [before, result.marker().as_bytes()].concat().into(),
        _ => moves,
    }
}

fn write_row(out: &mut Vec<u8>, line: u64, cells: &str, tags: &TagWriter, moves: Result<&[u8], &str>) {
    let row_start = out.len();
    write_row_start(out, line, moves.err(), cells);
    let start = out.len();
    let moves = moves.unwrap_or_default();
    let has_own_tags = moves.starts_with(b"[");
    // Other programs find the start of a game by its first tag, so that tag stays first.
    let own_first = if has_own_tags && tags.has_new_tags() { first_tag_line(moves) } else { 0 };
    out.extend_from_slice(&moves[..own_first]);
    tags.write_new_tags(out);
    if !has_own_tags {
        out.extend_from_slice(if tags.has_new_tags() { b"\n" } else { b"[Event \"?\"]\n\n" });
    }
    out.extend_from_slice(&moves[own_first..]);
    if !has_own_tags && closing_marker(moves).is_none() {
        // A comment that `;` opens runs to the end of its line.
        out.extend((!moves.is_empty()).then_some(if moves.contains(&b';') { b'\n' } else { b' ' }));
        out.extend_from_slice(tags.result().unwrap_or(GameResult::Unknown).marker().as_bytes());
    }
    out.extend_from_slice(b"\n\n");
    if out.len() - start + cells.len() > MAX_ROW_BYTES {
        out.truncate(row_start);
        write_row_start(out, line, Some(&too_long()), "");
        out.extend_from_slice(b"[Result \"*\"]\n\n*\n\n");
    } else if let Some(at) = memchr::memchr(ROW_SEPARATOR, &out[start..]) {
        out[start + at..].iter_mut().filter(|byte| **byte == ROW_SEPARATOR).for_each(|byte| *byte = b' ');
    }
}

/// The length of the first line including its line end, or 0 if that line does not end with a tag.
fn first_tag_line(pgn: &[u8]) -> usize {
    memchr::memchr(b'\n', pgn).filter(|&end| pgn[..end].trim_ascii_end().ends_with(b"\"]")).map_or(0, |end| end + 1)
}
