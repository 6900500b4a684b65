//! The conditions that select a game, each with what it takes to test it.

use crate::pgn::replay::Depth;
use crate::query::conditions::Condition;
use crate::query::facts::{Lines, Reach};
use crate::query::fields::{Field, Scope};

/// The searches that a game must all meet.
#[derive(Debug, Clone, Default)]
pub(crate) struct Searches(pub Vec<Search>);

/// One option's condition, which must hold somewhere in a game.
#[derive(Debug, Clone)]
pub(crate) struct Search {
    pub condition: Condition,
    pub effect: Effect,
    pub lines: Lines,
    pub scope: Scope,
    pub reach: Reach,
}

/// What a search selects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    SelectsGames,
    /// The search selects games, and also which of their positions are wanted.
    SelectsPositions,
}

impl Search {
    pub fn new(condition: Condition, effect: Effect, lines: Lines) -> Self {
        Self { effect, lines, scope: condition.scope(), reach: condition.reach(), condition }
    }

    pub fn fields(&self) -> Vec<&Field> {
        self.condition.fields()
    }

    pub fn is_about_positions(&self) -> bool {
        self.scope > Scope::Game
    }

    pub fn depth(&self) -> Depth {
        self.condition.depth().max(if self.is_about_positions() { self.lines.depth() } else { Depth::Skim })
    }
}
