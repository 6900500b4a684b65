//! One game's review in words, a table and a graph.

use super::GameReview;
use super::tally::MoveTally;
use crate::chess::rules::Color;
use crate::query::Advantage;
use crate::tasks::report::{Cell, ReportRow, Table};

/// The length at which a player's name is cut off in a table.
const MAX_NAME_BYTES: usize = 36;
const GRAPH_COLUMNS: usize = 72;
/// The height of each side's half of the graph.
const GRAPH_ROWS: usize = 3;

/// Rounds a number without `f64::round`, which is a call into the C library.
fn nearest_whole(number: f64) -> isize {
    (number + 0.5_f64.copysign(number)) as isize
}

/// The characters for a bar that fills from 0 to 8 eighths of a cell.
const RISING: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HANGING: [char; 9] = [' ', '▔', '▔', '▀', '▀', '▀', '▀', '█', '█'];

pub(super) fn percentage(value: Option<f64>) -> Cell {
    Cell::Number(value.map_or(String::new(), |value| {
        let tenths = nearest_whole(10.0 * value);
        format!("{}.{}%", tenths / 10, tenths % 10)
    }))
}

impl GameReview {
    /// The table of each side's figures, and the table of their errors by phase. `names` are White's and Black's.
    pub fn tables(&self, names: &[String; 2]) -> [Table<'static>; 2] {
        let has_clocks = self.tallies.iter().any(|tallies| MoveTally::sum(&tallies.by_time).moves > 0);
        let name = |color: Color| {
            let name = &names[color as usize];
            Cell::Text(name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned())
        };
        let figures = |color: Color| -> ReportRow {
            let whole = self.tallies[color as usize].whole();
            let accuracy = self.accuracies[color as usize];
            let acpl = whole.acpl().map_or(Cell::Number(String::new()), Cell::Count);
            [name(color), percentage(accuracy), acpl].into_iter().chain(whole.errors.map(Cell::Count)).collect()
        };
        let errors = |color: Color| -> ReportRow {
            let tallies = &self.tallies[color as usize];
            let parts = tallies.by_phase.into_iter().chain(has_clocks.then(|| tallies.by_time_trouble()[0]));
            let count = |tally: MoveTally| match tally.moves {
                0 => Cell::Number(String::new()),
                _ => Cell::Count(tally.errors.iter().sum()),
            };
            [name(color)].into_iter().chain(parts.map(count)).collect()
        };
        let parts =
            ["Errors of", "Opening", "Middlegame", "Endgame"].into_iter().chain(has_clocks.then_some("Under 30 s"));
        [
            Table::of_rows(["Player", "Accuracy", "ACPL", " ?!", "  ?", " ??"], Color::ALL.map(figures)),
            Table::of_rows(parts, Color::ALL.map(errors)),
        ]
    }

    /// White's win percentage after each ply. A ply without an evaluation repeats the previous value.
    pub fn curve(&self) -> Vec<f64> {
        let mut last = 50.0;
        let known = self.eval_graph.iter().flat_map(|eval_graph| &eval_graph.advantages);
        let filled = |advantage: &Option<Advantage>| {
            last = advantage.map_or(last, Advantage::win_percent);
            last
        };
        known.map(filled).collect()
    }

    /// Draws the evaluation graph as text. White's advantage rises from the middle and Black's hangs below it, above an
    /// axis of move numbers. `first_ply` is the number of plies before the game's starting position.
    pub fn graph(&self, first_ply: usize) -> String {
        let curve = self.curve();
        let plies = curve.len() - 1;
        let columns = GRAPH_COLUMNS.min(3 * plies);
        let lead = |column: usize| curve[((column + 1) * plies).div_ceil(columns)] / 50.0 - 1.0;
        let eighths = Vec::from_iter((0..columns).map(|column| nearest_whole(lead(column) * (8 * GRAPH_ROWS) as f64)));
        let mut graph = String::with_capacity(1500);
        for row in (-(GRAPH_ROWS as isize)..GRAPH_ROWS as isize).rev() {
            let cell = |&height: &isize| match row {
                0.. => RISING[(height - 8 * row).clamp(0, 8) as usize],
                _ => HANGING[(-height + 8 * (row + 1)).clamp(0, 8) as usize],
            };
            let drawn = eighths.iter().rposition(|height| cell(height) != ' ').map_or(0, |last| last + 1);
            graph += match row {
                0 => "White │",
                -1 => "Black │",
                _ => "      │",
            };
            eighths[..drawn].iter().for_each(|height| graph.push(cell(height)));
            graph.push('\n');
        }
        let mut axis = String::new();
        let step = if plies > 60 { 20 * plies.div_ceil(240) } else { 10 };
        for ply in (0..plies).filter(|ply| *ply == 0 || (first_ply + ply + 2).is_multiple_of(step)) {
            let column = ply * columns / plies;
            if ply == 0 || column > axis.len() {
                axis.extend(std::iter::repeat_n(' ', column - axis.len()));
                axis += &((first_ply + ply) / 2 + 1).to_string();
            }
        }
        graph + "       " + &axis + "\n"
    }
}
