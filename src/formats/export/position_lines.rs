//! Positions as lines of FEN or EPD.

use crate::chess::notation::FenWriter;
use crate::processor::with_fastest_instructions;
use crate::query::Line;

pub(crate) fn write_position_lines(out: &mut Vec<u8>, line: &Line<'_>, moments: &[usize], has_counters: bool) {
    let positions = line.real_positions();
    let mut writer = FenWriter::default();
    with_fastest_instructions(
        #[inline(always)]
        || {
            for position in moments.iter().map(|&index| &positions[index]) {
                if has_counters {
                    writer.write_fen(out, position)
                } else {
                    writer.write_epd(out, position)
                }
                out.push(b'\n');
            }
        },
    );
}
