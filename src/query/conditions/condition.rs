//! The typed tree of a condition, and what can be said of it for a game as a whole.

use foldhash::HashSet;

use super::comparison::{Operand, Test, number_key};
use super::material::Material;
use super::number::Relation;
use super::squares::Squares;
use crate::chess::rules::{Board, Color, Move, Position, Rules};
use crate::pgn::checks::names_its_variant;
use crate::pgn::replay::Depth;
use crate::query::facts::{GameFacts, Reach};
use crate::query::fields::{Computed, Field, Property, Scope};

#[derive(Debug, Clone)]
pub(crate) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Test(Field, Test),
    Relation(Relation),
    /// The set is not empty.
    Occupied(Squares),
    Is(Sought),
    /// The game is played by these rules.
    HasRules(Rules),
    /// The game's first moves, from the usual start.
    Starts(Vec<Move>),
    /// The inner condition holds at this many positions in a row.
    For(Box<Condition>, usize),
    /// The inner condition holds, and goes on holding for this many plies or until the line ends.
    Lasts(Box<Condition>, usize),
    /// The first condition holds here, and the second at the next position.
    Then(Box<[Condition; 2]>),
    /// The first condition holds here, and the second at some later position.
    Later(Box<[Condition; 2]>),
    /// The inner condition holds somewhere in the line.
    Ever(Box<Condition>),
    /// The inner condition holds as it is, or with the colours swapped and the ranks mirrored.
    Either(Box<Condition>),
}

/// A position or a balance of material that is searched for.
#[derive(Debug, Clone)]
pub(crate) enum Sought {
    /// A placement of the pieces, with the side to move.
    Placement(Board, Color),
    Material(Material),
}

impl Sought {
    pub fn is(&self, board: &Board, turn: Color) -> bool {
        match self {
            Self::Placement(sought, to_move) => (board, turn) == (sought, *to_move),
            Self::Material(material) => material.matches(board),
        }
    }
}

/// Whether a game meets a condition, as far as can be told without looking at its positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    No,
    NeedsMoves,
    Yes,
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// How much of a game has been read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReadSoFar {
    Tags,
    Moves,
}

impl Condition {
    /// A condition that holds if any of `choices` does. Each choice must test `field` for equality.
    pub(super) fn any_equality(field: &Field, mut choices: Vec<Self>) -> Self {
        let mut texts = HashSet::default();
        let mut numbers = HashSet::default();
        // A few tests are as fast one by one as with a hash set, and a test of `san` can then skip most moves without
        // writing their SAN.
        if choices.len() > 8 {
            choices.retain(|choice| {
                match choice {
                    Self::Test(_, Test::Compare(_, Operand::Text(text))) => texts.insert(text.clone().into_bytes()),
                    Self::Test(_, Test::Compare(_, Operand::Number(number))) => numbers.insert(number_key(*number)),
                    _ => return true,
                };
                false
            });
            choices.push(Self::Test(field.clone(), Test::Among { texts, numbers }));
        }
        Self::Any(choices)
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Then(pair) | Self::Later(pair) => &pair[..],
            Self::Not(inner)
            | Self::For(inner, _)
            | Self::Lasts(inner, _)
            | Self::Ever(inner)
            | Self::Either(inner) => std::slice::from_ref(inner),
            Self::Test(..)
            | Self::Relation(_)
            | Self::Occupied(_)
            | Self::Is(_)
            | Self::HasRules(_)
            | Self::Starts(_) => &[],
        }
    }

    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Test(field, _) => vec![field],
            Self::Relation(relation) => relation.fields.iter().collect(),
            _ => self.parts().iter().flat_map(Self::fields).collect(),
        }
    }

    /// What the condition is tested on: a game, a position, or a position with the move played from it.
    pub fn scope(&self) -> Scope {
        let own = match self {
            Self::Test(field, _) => field.scope(),
            Self::Relation(relation) => relation.scope,
            Self::Occupied(squares) => squares.scope(),
            Self::All(_) | Self::Any(_) | Self::Not(_) | Self::HasRules(_) | Self::Starts(_) => Scope::Game,
            Self::Is(_) | Self::Either(_) => Scope::Position,
            Self::For(..) | Self::Lasts(..) | Self::Then(_) | Self::Later(_) | Self::Ever(_) => Scope::Move,
        };
        self.parts().iter().map(Self::scope).fold(own, Scope::max)
    }

    /// Whether testing the condition in a variation needs the positions from before the variation starts.
    pub fn reach(&self) -> Reach {
        let own = match self {
            Self::For(..) | Self::Lasts(..) | Self::Then(_) | Self::Later(_) | Self::Ever(_) => Reach::FromStart,
            _ => self.fields().into_iter().map(Field::reach).fold(Reach::FromBranch, Reach::max),
        };
        self.parts().iter().map(Self::reach).fold(own, Reach::max)
    }

    /// How deeply `either` is nested. Each level doubles the work.
    pub fn either_nesting(&self) -> usize {
        usize::from(matches!(self, Self::Either(_))) + self.parts().iter().map(Self::either_nesting).max().unwrap_or(0)
    }

    /// How deep to read a game if its tags do not decide the condition.
    pub fn depth(&self) -> Depth {
        let own =
            if self.scope() > Scope::Game || matches!(self, Self::Starts(_)) { Depth::Replay } else { Depth::Skim };
        self.fields().into_iter().map(Field::depth).fold(own, Depth::max)
    }

    /// Tests the condition without looking at positions. `Yes` means that it holds at every position of the game, and
    /// `No` that it holds at none.
    pub fn test(&self, facts: &GameFacts<'_>, read_so_far: ReadSoFar) -> Answer {
        let combine = |parts: &[Self], decisive: bool| {
            let mut answer = Answer::from(!decisive);
            for part in parts {
                match part.test(facts, read_so_far) {
                    Answer::NeedsMoves => answer = Answer::NeedsMoves,
                    found if found == decisive.into() => return found,
                    _ => {}
                }
            }
            answer
        };
        let is_known = |field: &Field| {
            field.scope() == Scope::Game && (read_so_far == ReadSoFar::Moves || is_in_tags(field, facts))
        };
        match self {
            Self::All(parts) => combine(parts, false),
            Self::Any(parts) => combine(parts, true),
            Self::Not(inner) => match inner.test(facts, read_so_far) {
                Answer::NeedsMoves => Answer::NeedsMoves,
                found => (found == Answer::No).into(),
            },
            Self::Test(field, test) if is_known(field) => test.passes_for(field, &facts.value(field)).into(),
            Self::Relation(relation) if relation.scope == Scope::Game && relation.fields.iter().all(is_known) => {
                relation.holds_of_game(facts).into()
            }
            Self::HasRules(rules)
                if read_so_far == ReadSoFar::Moves || names_its_variant(facts.game.text, facts.game.header) =>
            {
                (facts.game.rules() == Some(*rules)).into()
            }
            Self::Starts(moves) if read_so_far == ReadSoFar::Moves => {
                let history = facts.game.history;
                let is_usual = facts.game.last().is_some()
                    && history.start().board == Position::start_of(history.start().rules()).board;
                (is_usual && history.moves().take(moves.len()).eq(moves.iter().copied())).into()
            }
            Self::For(..) | Self::Lasts(..) | Self::Then(_) | Self::Later(_) | Self::Ever(_) => {
                combine(self.parts(), false).min(Answer::NeedsMoves)
            }
            _ => Answer::NeedsMoves,
        }
    }
}

fn is_in_tags(field: &Field, facts: &GameFacts<'_>) -> bool {
    let reads_marker = || facts.game.header.outcome(facts.game.text).is_none();
    // Without a Variant tag, only the moves show whether there are drops.
    let reads_moves = || {
        matches!(field, Field::Computed(Computed::Variant)) && !names_its_variant(facts.game.text, facts.game.header)
    };
    let needs_more =
        || field.has(Property::Random) || reads_moves() || field.has(Property::GivesResult) && reads_marker();
    field.depth() == Depth::Skim && !needs_more()
}
