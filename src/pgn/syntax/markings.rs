//! The arrows and marked squares in a comment.

use super::commands::commands;
use crate::chess::rules::Square;

/// An arrow from `%cal`, or with no target a square from `%csl`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Marking {
    /// `R`, `G`, `Y` or `B`.
    pub color: u8,
    pub from: Square,
    pub to: Option<Square>,
}

pub(crate) fn markings(comment: &[u8]) -> impl Iterator<Item = Marking> {
    let drawings = commands(comment).filter(|command| matches!(command.name, b"cal" | b"csl"));
    drawings.flat_map(|command| command.operands.split(|&byte| byte == b',')).filter_map(|item| {
        let (&color, squares) = item.trim_ascii().split_first()?;
        Some(Marking { color, from: Square::from_name(squares.get(..2)?)?, to: Square::from_name(&squares[2..]) })
    })
}
