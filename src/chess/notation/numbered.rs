//! Moves with their numbers, as a sentence quotes them.

use super::{move_label, san};
use crate::chess::rules::{Color, Move, Position, positions_along};

pub(crate) fn numbered(before: &Position, played: Move) -> String {
    move_label(before) + &san(before, played)
}

pub(crate) fn numbered_line(start: &Position, line: &[Move]) -> String {
    let words = positions_along(*start, line.iter().copied()).enumerate().filter_map(|(index, (before, played))| {
        let is_numbered = index == 0 || before.turn() == Color::White;
        played.map(|played| if is_numbered { numbered(&before, played) } else { san(&before, played) })
    });
    words.collect::<Vec<_>>().join(" ")
}
