//! The point in a game that `--ply` names.

use std::str::FromStr;

use crate::chess::rules::{Color, Position};
use crate::query::facts::{GameFacts, PlaceInGame};

/// A point in a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlyChoice {
    /// The place where the selection first holds.
    Match,
    Ply(usize),
    AfterMove(u32, Color),
}

impl FromStr for PlyChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let after = |color: Color| {
            Some(Self::AfterMove(text.strip_suffix(color.pick(['w', 'W'], ['b', 'B']))?.parse().ok()?, color))
        };
        text.parse()
            .ok()
            .map(Self::Ply)
            .or_else(|| Color::ALL.into_iter().find_map(after))
            .or((text == "match").then_some(Self::Match))
            .ok_or("give a number of plies, a move such as 12w or 12b, or match")
    }
}

impl PlyChoice {
    /// The place that this choice names in a game, or `None` if the game does not reach it.
    pub fn in_game(self, facts: &GameFacts<'_>) -> Option<PlaceInGame> {
        let history = facts.game.history;
        let in_main_line = |ply| PlaceInGame { ply, line: 0 };
        match self {
            Self::Match => facts.first_match(),
            Self::Ply(ply) => (ply <= history.len()).then_some(in_main_line(ply)),
            Self::AfterMove(number, color) => {
                let is_it = |(position, played): (Position, Option<_>)| {
                    played.is_some() && (position.move_number(), position.turn()) == (number, color)
                };
                history.positions().position(is_it).map(|before| in_main_line(before + 1))
            }
        }
    }
}
