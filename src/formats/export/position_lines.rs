//! Positions as lines of FEN or EPD.

use crate::chess::notation::{FenWriter, PositionForm};
use crate::processor::with_fastest_instructions;
use crate::query::Line;

/// Writes the position of each moment of a line.
pub(crate) fn write_position_lines(out: &mut Vec<u8>, line: &Line<'_>, moments: &[usize], form: PositionForm) {
    let positions = line.real_positions();
    let chosen = moments.iter().map(|&index| &positions[index]);
    with_fastest_instructions(
        #[inline(always)]
        || FenWriter::default().write_all(out, chosen, form, Some(b'\n'), |_| {}),
    );
}
