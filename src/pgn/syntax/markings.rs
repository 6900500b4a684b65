//! The arrows and marked squares in a comment.

use super::commands::commands;
use crate::chess::rules::Square;

/// An arrow that a comment draws with `%cal`, or a square that it marks with `%csl`.
/// [`Game::set_markings`](crate::Game::set_markings) has an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marking {
    /// The colour's letter, which is usually `R`, `G`, `Y` or `B`.
    pub(crate) color: u8,
    pub(crate) from: Square,
    pub(crate) to: Option<Square>,
}

/// The colours of arrows and marked squares that all programs know.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum MarkingColor {
    Red,
    Green,
    Yellow,
    Blue,
}

impl MarkingColor {
    const fn letter(self) -> u8 {
        b"RGYB"[self as usize]
    }
}

impl Marking {
    /// An arrow between two squares.
    pub const fn arrow(color: MarkingColor, from: Square, to: Square) -> Self {
        Self { color: color.letter(), from, to: Some(to) }
    }

    /// A marked square.
    pub const fn square(color: MarkingColor, square: Square) -> Self {
        Self { color: color.letter(), from: square, to: None }
    }

    /// The colour, or `None` if it is one of ChessBase's additional colours.
    pub fn color(self) -> Option<MarkingColor> {
        use MarkingColor::{Blue, Green, Red, Yellow};
        [Red, Green, Yellow, Blue].into_iter().find(|color| color.letter() == self.color)
    }

    /// The marked square, or the square at which the arrow starts.
    pub const fn from(self) -> Square {
        self.from
    }

    /// The square at which the arrow points, if this is an arrow.
    pub const fn to(self) -> Option<Square> {
        self.to
    }
}

/// The `%csl` and `%cal` commands that draw these markings. The string is empty if there are no markings.
pub(crate) fn marking_commands(markings: &[Marking]) -> String {
    let command = |name: &str, is_arrow: bool| {
        let of_kind = markings.iter().filter(|marking| marking.to.is_some() == is_arrow);
        let items = Vec::from_iter(of_kind.map(|marking| {
            let to = marking.to.map(|to| to.to_string()).unwrap_or_default();
            format!("{}{}{to}", char::from(marking.color), marking.from)
        }));
        (!items.is_empty()).then(|| format!("[%{name} {}]", items.join(",")))
    };
    Vec::from_iter(command("csl", false).into_iter().chain(command("cal", true))).join(" ")
}

pub(crate) fn markings(comment: &[u8]) -> impl Iterator<Item = Marking> {
    let drawings = commands(comment).filter(|command| matches!(command.name, b"cal" | b"csl"));
    drawings.flat_map(|command| command.operands.split(|&byte| byte == b',')).filter_map(|item| {
        let (&color, squares) = item.trim_ascii().split_first()?;
        Some(Marking { color, from: Square::from_name(squares.get(..2)?)?, to: Square::from_name(&squares[2..]) })
    })
}
