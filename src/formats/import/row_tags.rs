//! Giving each cell of a row its tag. A value that no tag keeps, or that will not be understood, raises a doubt.
//!
//! If a tag is given more than once, a column that `--column` names wins, then the PGN in the moves column,
//! then the `tags` column, then a column of the tag's own name, and last a column with another word for it.

use std::borrow::Cow;

use super::columns::{Columns, MappedColumn, Meaning};
use super::doubts::{TableDoubts, Trouble};
use super::mapped_row::MappedRow;
use super::move_cell::{closing_marker, holds_nothing, result_of_mate};
use super::origin::Origin;
use super::row::{CellKind, Row, is_null};
use super::start::{PlaceOfPosition, PositionFinder};
use super::tag_values::{TagValue, result_of_winner, time_tag};
use super::tag_writer::TagWriter;
use super::{json_cells, move_notes, sites};
use crate::chess::notation::read_epd;
use crate::chess::rules::{Color, Rules};
use crate::finding::Span;
use crate::pgn::checks::{PositionLine, VariantTag};
use crate::pgn::syntax::{GameResult, KnownTag, integer, means_bye};
use crate::query::{Field, Property};

pub(super) struct RowTagger<'a> {
    pub columns: &'a Columns,
    pub row: &'a MappedRow<'a>,
    /// The column that holds the moves, unless the row is bad.
    pub moves_column: Option<&'a MappedColumn>,
    pub moves: &'a [u8],
    pub tags: &'a mut TagWriter,
    pub doubts: &'a mut TableDoubts,
    pub position_finder: &'a mut PositionFinder,
    /// The times of day that came with dates. They rank below any column of times.
    pub times: Vec<(String, Cow<'a, [u8]>)>,
}

impl<'a> RowTagger<'a> {
    pub fn add_tags(mut self) {
        let row = self.row;
        self.add_named_columns();
        for (column, value) in row.filled_cells() {
            match column.meaning {
                Meaning::MemberOfTags => self.add_member_of_tags(column, value),
                Meaning::Tags => self.add_object_of_tags(column, value),
                _ => {}
            }
        }
        sites::add_tags(row, self.tags);
        self.add_start();
        for (column, value) in row.filled_cells().filter(|(column, value)| !sites::is_read(row.origin, column, value)) {
            self.add_cell(column, value);
        }
        for (column, value) in row.filled_cells() {
            match column.meaning {
                Meaning::Synonym(known) if !sites::is_read(row.origin, column, value) => {
                    self.add_known(known, column, value)
                }
                _ => {}
            }
        }
        self.add_result_of_winner();
        for (tag, time) in std::mem::take(&mut self.times) {
            let _ = self.tags.add(&tag, &time);
        }
    }

    fn doubt(&mut self, trouble: Trouble, column: &MappedColumn, value: &[u8]) {
        self.doubts.add(trouble, &column.name, value, self.row.line());
    }

    fn is_named_by_user(&self, tag: &str) -> bool {
        self.columns.named.iter().any(|named| named.tag.eq_ignore_ascii_case(tag))
    }

    /// Reads a cell as the value of a tag, and records any doubt about that value.
    fn value_for(&mut self, tag: &str, column: &MappedColumn, cell: &'a [u8]) -> TagValue<'a> {
        let of_bye = (tag == "Result").then(|| self.result_of_bye(cell)).flatten();
        let value = TagValue::read(tag, of_bye.map_or(cell, |result| result.name().as_bytes()));
        if let Some(trouble) = value.trouble {
            self.doubt(trouble, column, cell);
        }
        if let Some(time) = value.time.clone() {
            self.times.extend(time_tag(tag).map(|tag| (tag, time)));
        }
        if cell.iter().fold(false, |any, byte| any | byte.is_ascii_control()) {
            self.doubt(Trouble::ControlCharacter, column, cell);
        }
        if tag == "Result" && GameResult::from_tag(&value.text).is_some_and(|result| self.moves_contradict(result)) {
            self.doubt(Trouble::ContradictedResult, column, cell);
        }
        value
    }

    fn moves_contradict(&self, result: GameResult) -> bool {
        let is_usual_game = || {
            let mut cells = self.row.filled_cells();
            cells.all(|(column, _)| !matches!(column.meaning, Meaning::Start(_) | Meaning::Position))
        };
        let marked = closing_marker(self.moves).filter(|&marker| marker != GameResult::Unknown);
        let mated = result_of_mate(self.moves).filter(|_| is_usual_game());
        result != GameResult::Unknown && [marked, mated].into_iter().flatten().any(|shown| shown != result)
    }

    fn add_named_columns(&mut self) {
        for named in &self.columns.named {
            let Some((column, cell)) = self.row.filled_cells().find(|(column, _)| column.name == named.column) else {
                continue;
            };
            let value = self.value_for(&named.tag, column, cell);
            if named.tag == KnownTag::Fen.name() {
                self.tags.replace(KnownTag::SetUp.name(), b"1");
            }
            if !value.text.is_empty() {
                self.tags.replace(&named.tag, &value.text);
            }
        }
    }

    /// The members of `tags` are PGN's own values, so they are kept as they are written.
    fn add_member_of_tags(&mut self, column: &MappedColumn, value: &[u8]) {
        match &column.own_tag {
            None => self.doubt(Trouble::Nameless, column, value),
            Some(tag) if self.is_named_by_user(tag) => {}
            Some(tag) if self.tags.add(tag, value).is_err() => self.doubt(Trouble::Outranked, column, value),
            Some(_) if value.iter().any(u8::is_ascii_control) => self.doubt(Trouble::ControlCharacter, column, value),
            Some(_) => {}
        }
    }

    /// Adds the members of a JSON object as tags. If the text is not a JSON object, it becomes an ordinary tag.
    fn add_object_of_tags(&mut self, column: &MappedColumn, json: &'a [u8]) {
        let mut object = Row::default();
        if json_cells::read_object(&mut object, column.name.as_bytes(), json).is_err() {
            return self.add_under_own_name(column, json);
        }
        for cell in object.cells() {
            let member = self.columns.column(&String::from_utf8_lossy(cell.name), cell.kind);
            match cell.kind {
                CellKind::Item => self.doubt(Trouble::ListOfObjects, &member, b""),
                _ if member.meaning == Meaning::MemberOfTags => self.add_member_of_tags(&member, cell.value),
                _ => {}
            }
        }
    }

    fn add_start(&mut self) {
        let row = self.row;
        let rank = |column: &MappedColumn| if let Meaning::Start(rank) = column.meaning { Some(rank) } else { None };
        let mut starts = Vec::from_iter(row.filled_cells().filter(|(column, _)| rank(column).is_some()));
        starts.sort_by_key(|(column, _)| rank(column));
        for (column, value) in starts {
            // In some tables `start` is when the game began.
            let is_time = value[0].is_ascii_digit() && !value.iter().any(|byte| b"kK".contains(byte));
            let is_of_another_game = self.starts_at_its_position() && !column.holds_positions;
            if is_time && column.name.eq_ignore_ascii_case("start") || is_of_another_game {
                self.add_under_own_name(column, value);
            } else if !is_null(value) && value != b"startpos" && !sites::is_read(row.origin, column, value) {
                self.add_fen(column, value);
            }
        }
    }

    /// Whether the row is sure to start at its own position. Without a `ply`, a row with one move may be a whole game
    /// that ends there.
    fn starts_at_its_position(&self) -> bool {
        self.row.is_position && (self.moves.is_empty() || self.row.get("ply").is_some())
    }

    /// The value that the row has for a tag. Its column may not have been given that tag yet.
    fn value_of(&self, known: KnownTag) -> Option<&[u8]> {
        let gives = |column: &MappedColumn| matches!(column.meaning, Meaning::Known(own) | Meaning::Synonym(own) if own == known);
        self.tags.get(known.name()).or_else(|| Some(self.row.filled_cells().find(|(column, _)| gives(column))?.1))
    }

    fn variant(&self) -> VariantTag {
        VariantTag::named(self.value_of(KnownTag::Variant).unwrap_or_default())
    }

    fn rules(&self) -> Rules {
        self.variant().rules(self.columns.rules).unwrap_or_default()
    }

    /// The result that a lone score such as `1` stands for, if the opponent is a bye.
    fn result_of_bye(&self, cell: &[u8]) -> Option<GameResult> {
        let half_points = match cell {
            b"1" | b"1.0" | b"1,0" | b"+" => 2,
            b"0.5" | b"0,5" => 1,
            _ => return None,
        };
        let is_bye = |side| self.value_of(side).is_some_and(|name| means_bye(name, !self.moves.is_empty()));
        let player = Color::ALL.into_iter().find(|color| is_bye(color.pick(KnownTag::Black, KnownTag::White)))?;
        Some(if half_points == 2 { GameResult::Win(player) } else { GameResult::Draw })
    }

    /// Names Chess960 if a position's castling rights need it. A line of FEN keeps such rights, but a FEN tag alone
    /// would lose them.
    fn name_chess960(&mut self, fen: &[u8]) {
        let has_rights = fen.split(|&byte| byte == b' ').nth(2).is_some_and(|rights| rights != b"-");
        let is_chess960 = || {
            let position = read_epd(fen, Rules::Chess).and_then(|epd| epd.fen.position());
            position.is_ok_and(|position| position.is_chess960())
        };
        if has_rights && self.columns.rules == Rules::Chess && self.variant() == VariantTag::Silent && is_chess960() {
            let _ = self.tags.add(KnownTag::Variant.name(), b"Chess960");
        }
    }

    /// Adds the position of a cell that may be EPD, and a tag for each of its opcodes.
    fn add_epd(&mut self, column: &MappedColumn, cell: &[u8]) {
        let line = PositionLine::read(cell, Span::new(0, cell.len()), self.rules());
        let Some(position) = line.playable().filter(|_| line.fields_end < line.span.end) else {
            return self.add_fen(column, &cell[..line.fields_end]);
        };
        self.add_fen(column, position.fen().as_bytes());
        for tag in line.tags(cell) {
            if self.tags.add(&String::from_utf8_lossy(tag.name_in(cell)), &tag.unescaped(cell)).is_err() {
                self.doubt(Trouble::Outranked, column, tag.span.of(cell));
            }
        }
    }

    fn add_fen(&mut self, column: &MappedColumn, fen: &[u8]) {
        let _ = self.tags.add(KnownTag::SetUp.name(), b"1");
        let is_repeated = self.row.origin == Origin::Chesstool || self.is_named_by_user(KnownTag::Fen.name());
        if self.tags.add(KnownTag::Fen.name(), fen).is_err() && !is_repeated {
            self.doubt(Trouble::Outranked, column, fen);
        }
    }

    fn add_position(&mut self, column: &MappedColumn, fen: &[u8]) {
        if self.starts_at_its_position() {
            // Most cells are a FEN alone, which has at most five spaces.
            let may_have_more = fen.contains(&b';') || memchr::memchr_iter(b' ', fen).count() > 5;
            if may_have_more {
                self.add_epd(column, fen)
            } else {
                self.add_fen(column, fen)
            }
            return self.name_chess960(fen);
        }
        let has_start_column = self.row.cells().any(|(column, value)| column.name == "start" && value.is_empty());
        let start = self.tags.get(KnownTag::Fen.name()).or(has_start_column.then_some(b""));
        match self.position_finder.place(fen, start, self.moves, self.rules()) {
            PlaceOfPosition::Start => self.add_fen(column, fen),
            PlaceOfPosition::End => {}
            PlaceOfPosition::Elsewhere if start == Some(fen) => {}
            // A tag named `fen` would be taken for the start.
            PlaceOfPosition::Elsewhere => {
                self.tags.add("Position", fen).unwrap_or_else(|_| self.doubt(Trouble::Outranked, column, fen))
            }
        }
    }

    fn add_cell(&mut self, column: &MappedColumn, value: &'a [u8]) {
        let origin = self.row.origin;
        let is_our_own = origin == Origin::Chesstool && column.is_computed;
        let is_annotations = ["comments", "nags", "variations"].contains(&column.name.split('.').next().unwrap_or(""));
        match column.meaning {
            _ if self.moves_column.is_some_and(|chosen| chosen.name == column.name) => {}
            _ if move_notes::is_read(origin, &column.name) => {}
            _ if origin == Origin::Chesstool && is_annotations => {
                let lacks_movetext = self.moves_column.is_some_and(|chosen| chosen.name != "movetext");
                if column.is_computed && lacks_movetext {
                    self.doubt(Trouble::Annotations, column, value);
                }
            }
            Meaning::Known(KnownTag::Variant)
                if value.eq_ignore_ascii_case(b"standard") && self.columns.rules == Rules::Chess => {}
            Meaning::Known(known) => self.add_known(known, column, value),
            // This column was computed from the moves by `convert`, so it adds nothing.
            _ if is_our_own => {}
            Meaning::Moves(_) | Meaning::UnwantedMoves if is_null(value) => {}
            Meaning::Moves(_) | Meaning::UnwantedMoves if holds_nothing(value) => {
                self.add_under_own_name(column, value)
            }
            Meaning::Moves(_) | Meaning::UnwantedMoves if self.moves_column.is_none() => {}
            // A table of positions often gives its move in both notations.
            Meaning::Moves(_) if self.row.is_position => self.add_under_own_name(column, value),
            Meaning::Moves(_) => self.doubt(Trouble::OtherMoves, column, value),
            Meaning::Position if !is_null(value) => self.add_position(column, value),
            Meaning::Other if column.kind == CellKind::Item => self.doubt(Trouble::ListOfObjects, column, value),
            Meaning::Other if column.kind == CellKind::InItem => {}
            Meaning::Other | Meaning::Winner => self.add_under_own_name(column, value),
            _ => {}
        }
    }

    /// Adds a known tag. If that tag already has another value, the cell is kept under the column's own name.
    fn add_known(&mut self, known: KnownTag, column: &MappedColumn, cell: &'a [u8]) {
        let tag = known.name();
        let has_other_name = column.own_tag.as_deref() != Some(tag);
        if !self.is_named_by_user(tag) {
            let value = self.value_for(tag, column, cell);
            if self.tags.get(tag) == Some(cell) || self.tags.add(tag, &value.text).is_ok() {
                return;
            }
        }
        if has_other_name {
            self.add_under_own_name(column, cell);
        } else if known == KnownTag::Result && !self.is_named_by_user(tag) {
            self.doubt(Trouble::ContradictedResult, column, cell);
        } else if !(self.is_named_by_user(tag) || self.row.origin == Origin::Chesstool && column.is_computed) {
            self.doubt(Trouble::Outranked, column, cell);
        }
    }

    fn add_under_own_name(&mut self, column: &MappedColumn, cell: &'a [u8]) {
        let Some(tag) = &column.own_tag else {
            // The first column of a data frame has no name, and only numbers the rows.
            let is_index = column.name.is_empty() && cell.iter().all(u8::is_ascii_digit);
            if !is_index && self.columns.named.iter().all(|named| named.column != column.name) {
                self.doubt(Trouble::Nameless, column, cell);
            }
            return;
        };
        if column.states_integers && !is_null(cell) && integer(cell).is_none() {
            let is_fraction =
                str::from_utf8(cell).is_ok_and(|cell| cell.parse().is_ok_and(|n: f64| n.fract().abs() > 0.0));
            let is_score = self.row.is_position && Field::named(&column.name).has(Property::Score);
            let trouble = if is_fraction && is_score { Trouble::FractionalScore } else { Trouble::HiddenByField };
            self.doubt(trouble, column, cell);
        }
        if self.row.is_position
            && matches!(cell, [b'1', b'.', b' ' | b'a'..=b'h' | b'N', .., _])
            && cell.contains(&b' ')
        {
            self.doubt(Trouble::UnknownMoves, column, cell);
        }
        let value = self.value_for(tag, column, cell);
        if self.tags.add(tag, &value.text).is_err() && !self.is_named_by_user(tag) {
            self.doubt(Trouble::Outranked, column, cell);
        }
    }

    /// Derives the result from the `winner` column, which names a side or a player.
    fn add_result_of_winner(&mut self) {
        let winner = self.row.filled_cells().find(|(column, _)| column.meaning == Meaning::Winner);
        let Some((column, winner)) = winner.filter(|(_, winner)| !is_null(winner)) else { return };
        let sides = Color::ALL.map(|color| self.tags.get(color.pick("White", "Black")) == Some(winner));
        let result = result_of_winner(winner).or(match sides {
            [true, false] => Some(GameResult::Win(Color::White)),
            [false, true] => Some(GameResult::Win(Color::Black)),
            _ => GameResult::from_tag(winner),
        });
        let known = self.tags.result().filter(|&known| known != GameResult::Unknown);
        match (result, known) {
            _ if self.is_named_by_user("Result") => {}
            (None, None) => self.doubt(Trouble::UnreadableResult, column, winner),
            (Some(result), None) => {
                if self.moves_contradict(result) {
                    self.doubt(Trouble::ContradictedResult, column, winner);
                }
                // A `result` column may say how the game ended, such as `resign`.
                if let Some(words) =
                    self.tags.get("Result").filter(|_| self.tags.result().is_none()).map(<[u8]>::to_vec)
                {
                    let _ = self.tags.add("ResultText", &words);
                }
                self.tags.replace("Result", result.name().as_bytes());
            }
            (Some(result), Some(known)) if result != known => self.doubt(Trouble::Outranked, column, winner),
            (_, Some(_)) => {}
        }
    }
}
