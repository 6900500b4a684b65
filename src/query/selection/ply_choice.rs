//! The point in a game that `--ply` names.

use std::str::FromStr;

use crate::chess::rules::{Color, Position};
use crate::query::facts::{GameFacts, PlaceInGame};

/// A point in a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlyChoice {
    /// The place that lies so many plies after the one where the selection first holds.
    Match(isize),
    Ply(usize),
    AfterMove(u32, Color),
}

impl FromStr for PlyChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let after = |color: Color| {
            Some(Self::AfterMove(text.strip_suffix(color.pick(['w', 'W'], ['b', 'B']))?.parse().ok()?, color))
        };
        let from_match = || match text.strip_prefix("match")? {
            "" => Some(0),
            plies => plies.parse().ok().filter(|_| plies.starts_with(['+', '-'])),
        };
        text.parse()
            .ok()
            .map(Self::Ply)
            .or_else(|| Color::ALL.into_iter().find_map(after))
            .or_else(|| from_match().map(Self::Match))
            .ok_or("give a number of plies, a move such as 12w or 12b, or match, match-1 or match+2")
    }
}

impl PlyChoice {
    /// The place that this choice names in a game, or `None` if the game does not reach it.
    pub fn in_game(self, facts: &GameFacts<'_>) -> Option<PlaceInGame> {
        let history = facts.game.history;
        let in_main_line = |ply| PlaceInGame { ply, line: 0 };
        match self {
            Self::Match(plies) => {
                let found = facts.first_match()?;
                let place = PlaceInGame { ply: found.ply.checked_add_signed(plies)?, ..found };
                let is_reached = facts.moves_to(place).len() == place.ply;
                if place.line == 0 || plies >= 0 {
                    return is_reached.then_some(place);
                }
                // Going back may lead out of the variation. The place then belongs to the line of its next move.
                let line = facts.annotations().origin(PlaceInGame { ply: place.ply + 1, ..place }).line;
                Some(PlaceInGame { line, ..place })
            }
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
