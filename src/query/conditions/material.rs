//! Patterns of material, such as `KRP*vKRP*`.

use std::str::FromStr;

use crate::chess::rules::{Board, Color, Role};

/// A pattern of material. For each side and kind of piece, it holds the least number, and whether more are allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Material([[(u32, bool); 6]; 2]);

impl Material {
    /// Whether the board has this material, with either colour as the pattern's first side.
    pub fn matches(&self, board: &Board) -> bool {
        let fits = |side: usize, color| {
            Role::ALL.iter().zip(self.0[side]).all(|(&role, (least, is_open))| {
                let count = board.pieces(color, role).len();
                count == least || is_open && count > least
            })
        };
        Color::ALL.iter().any(|&color| fits(0, color) && fits(1, !color))
    }
}

impl FromStr for Material {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |letters: &str| {
            let mut counts = [(0, false); 6];
            let mut rest = letters.trim().as_bytes();
            while let [letter, after @ ..] = rest {
                let (least, is_open) = &mut counts[Role::from_letter(*letter)? as usize];
                rest = after.strip_prefix(b"*").unwrap_or(after);
                if rest.len() < after.len() { *is_open = true } else { *least += 1 }
            }
            counts[Role::King as usize] = (1, false);
            Some(counts)
        };
        let sides = text.split_once(['v', 'V']).and_then(|(first, second)| Some(Self([side(first)?, side(second)?])));
        sides.ok_or_else(|| {
            "write each side's pieces around a v, with * after a letter for any number: KRP*vKRP*".to_owned()
        })
    }
}
