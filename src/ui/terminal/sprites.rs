//! Pieces drawn in quarter-block characters, for squares that are too large for a figurine.

use crate::chess::rules::Role;

const QUARTERS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

/// The size of a square, in cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct SquareSize {
    pub columns: u16,
    pub rows: u16,
}

impl SquareSize {
    /// The sizes, from the largest to the smallest.
    pub const ALL: [Self; 8] = [
        Self { columns: 20, rows: 10 },
        Self { columns: 16, rows: 8 },
        Self { columns: 12, rows: 6 },
        Self { columns: 10, rows: 5 },
        Self { columns: 8, rows: 4 },
        Self { columns: 7, rows: 3 },
        Self { columns: 5, rows: 2 },
        Self { columns: 3, rows: 1 },
    ];
}

/// A picture with two by two pixels for each cell of its square.
pub(super) struct Sprite {
    rows: Vec<&'static [u8]>,
    scale: usize,
    size: SquareSize,
}

impl Sprite {
    pub fn of(role: Role, size: SquareSize) -> Option<Self> {
        let (set, scale) = match size.rows {
            ..3 => return None,
            3 => (0, 1),
            4 => (1, 1),
            5..8 => (2, 1),
            8..10 => (1, 2),
            10.. => (2, 2),
        };
        let lines = Vec::from_iter(include_str!("../../../data/sprites.txt").lines());
        let lines = lines.split(|line| line.is_empty()).nth(set)?;
        let rows = lines.iter().filter_map(|line| line.split_whitespace().nth(role as usize)).map(str::as_bytes);
        Some(Self { rows: rows.collect(), scale, size })
    }

    pub fn cell(&self, column: u16, row: u16) -> char {
        let left = usize::from(self.size.columns) - self.rows[0].len() * self.scale / 2;
        let top = usize::from(self.size.rows) - self.rows.len() * self.scale / 2;
        let pixel = |quarter: usize| {
            let x = 2 * usize::from(column) + quarter % 2;
            let y = 2 * usize::from(row) + quarter / 2;
            self.rows.get(y.checked_sub(top)? / self.scale)?.get(x.checked_sub(left)? / self.scale)
        };
        QUARTERS[(0..4).filter(|&quarter| pixel(quarter) == Some(&b'#')).map(|quarter| 1 << quarter).sum::<usize>()]
    }
}
