//! The text into which a table is converted. Each row becomes a header line followed by PGN. The header line holds a
//! record separator, the row's line number in the table, and what is wrong with the row, if anything. After a tab it
//! may hold the row's cells as JSON. No cell can forge such a line.

use std::io::Write;

use memchr::{memchr, memrchr};

use super::LOOKAHEAD;
use crate::chess::notation::Parsed;
use crate::finding::{Span, printable};

pub(crate) const ROW_SEPARATOR: u8 = 0x1e;

pub(crate) fn write_row_start(out: &mut Vec<u8>, line: u64, fault: Option<&str>, cells: &str) {
    // Writing to memory cannot fail.
    let _ = writeln!(out, "{}{line} {}\t{cells}", char::from(ROW_SEPARATOR), printable(fault.unwrap_or_default()));
}

/// The parts of one row in the converted text.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RowFrame {
    pub line: u64,
    /// What is wrong with the row. The span is empty if nothing is.
    pub fault: Span,
    /// The row's cells as JSON. The span is empty unless the command copies them.
    pub cells: Span,
    pub pgn: Span,
}

impl RowFrame {
    /// The row that holds the byte at `at`.
    pub fn around(text: &[u8], at: usize) -> Self {
        let start = memrchr(ROW_SEPARATOR, &text[..text.len().min(at + 1)]).map_or(0, |separator| separator + 1);
        let end = memchr(ROW_SEPARATOR, &text[start..]).map_or(text.len(), |len| start + len);
        let number: Parsed<'_, u64> = nom::character::complete::u64(&text[start..end]);
        let (rest, line) = number.unwrap_or((&[], 1));
        let fault_start = end.min(end - rest.len() + 1);
        let line_end = memchr(b'\n', &text[fault_start..end]).map_or(end, |len| fault_start + len);
        let fault_end = memchr(b'\t', &text[fault_start..line_end]).map_or(line_end, |len| fault_start + len);
        Self {
            line,
            fault: Span::new(fault_start, fault_end),
            cells: Span::new(line_end.min(fault_end + 1), line_end),
            pgn: Span::new(end.min(line_end + 1), end),
        }
    }
}

pub(crate) fn row_cut(text: &[u8]) -> Option<usize> {
    memchr(ROW_SEPARATOR, text).filter(|cut| cut + LOOKAHEAD <= text.len())
}
