//! An answer as a record of JSON, and as a row of a table.

use foldhash::HashMap;
use serde_json::{Map, json};

use super::Answer;
use crate::chess::notation::{read_fen, san};
use crate::chess::rules::{Position, positions_along};
use crate::formats::table_cell::TableCell;
use crate::query::{Advantage, FieldType, Value};
use crate::tasks::review::PositionAnalysis;

/// The columns with which every row ends.
pub(crate) const ENGINE_COLUMNS: [(&str, FieldType); 5] = [
    ("fen", FieldType::Text),
    ("engine_eval", FieldType::Integer),
    ("engine_mate", FieldType::Integer),
    ("engine_move", FieldType::Text),
    ("engine_depth", FieldType::Integer),
];

/// The cells of a row that stand before the engine's columns, each under a name of its own. An earlier engine's
/// columns are replaced. So is `fen`, unless it is another position than the one that is analysed.
pub(crate) fn kept_cells(mut cells: Vec<TableCell>, analysed: &Position) -> Vec<TableCell> {
    let is_analysed = |fen: &str| {
        let position = read_fen(fen.as_bytes(), analysed.rules()).and_then(|fen| fen.position());
        position.is_ok_and(|position| position.fen() == analysed.fen())
    };
    let mut counts = HashMap::default();
    cells.retain_mut(|cell| {
        if cell.name.eq_ignore_ascii_case("fen") && !cell.value.as_str().is_some_and(is_analysed) {
            cell.name = "input_fen".to_owned();
        }
        if let count @ 2.. = *counts.entry(cell.name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            cell.name = format!("{}_{count}", cell.name);
        }
        ENGINE_COLUMNS.iter().all(|(name, _)| !cell.name.eq_ignore_ascii_case(name))
    });
    cells
}

/// A line's score in centipawns and in moves to mate, both from White's side. At most one of them has a value.
fn scores(line: &PositionAnalysis) -> (Option<i32>, Option<i32>) {
    match line.advantage {
        Some(Advantage::Centipawns(score)) => (Some(score), None),
        Some(Advantage::Mate(winner, moves)) => (None, Some(winner.pick(1, -1) * moves.cast_signed())),
        None => (None, None),
    }
}

impl Answer<'_> {
    /// The values of [`ENGINE_COLUMNS`].
    pub fn engine_values(&self) -> [Value<'static>; 5] {
        let best = self.found.lines.first();
        let (centipawns, mate) = best.map(scores).unwrap_or_default();
        [
            Value::bytes(self.position.fen().into_bytes()),
            centipawns.into(),
            mate.into(),
            best.map(|best| Value::bytes(self.position.uci(best.line[0]).into_bytes())).into(),
            self.found.depth.map(|depth| Value::Integer(depth.into())).into(),
        ]
    }

    /// The keys of the record that follow its place in the input.
    pub fn json(&self) -> Map<String, serde_json::Value> {
        let lines = self.found.lines.iter().map(|line| {
            let (centipawns, mate) = scores(line);
            let along = positions_along(self.position, line.line.iter().copied());
            let spelt = along.filter_map(|(before, played)| Some((san(&before, played?), before.uci(played?))));
            let (in_san, in_uci): (Vec<_>, Vec<_>) = spelt.unzip();
            json!({ "eval": centipawns, "mate": mate, "san": in_san, "uci": in_uci })
        });
        let own = [
            ("id", json!(self.question.id)),
            ("fen", json!(self.position.fen())),
            ("depth", json!(self.found.depth)),
            ("nodes", json!(self.found.nodes)),
            ("solved", json!(self.is_solved)),
            ("lines", lines.collect()),
        ];
        let named = self.question.cells.iter().map(|cell| (cell.name.clone(), cell.value.clone()));
        named.chain(own.map(|(key, value)| (key.to_owned(), value))).collect()
    }
}
