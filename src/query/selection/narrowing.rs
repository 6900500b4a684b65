//! The part of a selection that an index can test.

use super::criteria::Selection;
use super::ranges::Ranges;
use crate::chess::rules::{Move, Position, Rules};
use crate::query::conditions::{Condition, Sought, SummaryTest};
use crate::query::facts::{Lines, Players};
use crate::query::fields::{Computed, Field};

/// What every selected game must meet. A game that fails any of it need not be read.
#[derive(Debug, Default)]
pub(crate) struct Narrowing {
    /// The main line reaches these pieces, with this side to move.
    pub placement: Option<Position>,
    /// The game opens with these moves, of which there is at least one.
    pub first_moves: Option<Vec<Move>>,
    /// The rules that the game is played by. An index lists only the positions of chess.
    pub rules: Option<Rules>,
    pub players: Players,
    pub games: Option<Ranges>,
    pub tests: Vec<SummaryTest>,
    /// Whether a game that meets all of this is certainly selected.
    pub is_exact: bool,
    /// Whether the selection compares text. If so, a game that is not UTF-8 must be read, since it casts doubt on the
    /// answer even if it is not selected.
    pub compares_text: bool,
}

impl Narrowing {
    pub fn of(selection: &Selection) -> Self {
        let is_annotation = |field: &Field| *field == Field::Computed(Computed::Annotation);
        let mut narrowing = Self {
            players: selection.players.clone(),
            games: selection.games.clone(),
            is_exact: selection.limit.is_none() && selection.sample.is_none(),
            compares_text: !selection.searched_text().is_empty() || selection.fields().into_iter().any(is_annotation),
            ..Self::default()
        };
        selection.searches.0.iter().for_each(|search| narrowing.require(&search.condition, search.lines));
        // A game that an index has listed under a position is known to be chess.
        narrowing.is_exact &=
            narrowing.rules.is_none() || narrowing.placement.is_some() || narrowing.first_moves.is_some();
        narrowing
    }

    fn require(&mut self, condition: &Condition, lines: Lines) {
        match condition {
            Condition::All(parts) => parts.iter().for_each(|part| self.require(part, lines)),
            Condition::Starts(moves) if !moves.is_empty() => self.first_moves = Some(moves.clone()),
            Condition::Is(Sought::Placement(board, turn)) if lines == Lines::Main => {
                self.placement = Some(Position::of_board(*board, *turn));
            }
            Condition::HasRules(rules) if self.rules.is_none_or(|own| own == *rules) => self.rules = Some(*rules),
            Condition::Lasts(inner, _) => {
                self.require(inner, lines);
                self.is_exact = false;
            }
            _ => match SummaryTest::of(condition) {
                Some(test) => self.tests.push(test),
                None => self.is_exact = false,
            },
        }
    }

    /// Whether only games of a variant are selected.
    pub fn excludes_chess(&self) -> bool {
        self.rules.is_some_and(|rules| rules != Rules::Chess)
    }

    /// Whether any game could be ruled out.
    pub fn is_partial(&self) -> bool {
        self.excludes_chess()
            || self.placement.is_some()
            || self.first_moves.is_some()
            || !self.players.is_empty()
            || self.games.is_some()
            || !self.tests.is_empty()
    }
}
