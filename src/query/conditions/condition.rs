//! The typed tree of a condition, and what can be said of it for a game as a whole.

use foldhash::HashSet;

use super::comparison::{Operand, Test, number_key};
use super::material::Material;
use super::number::Relation;
use super::squares::Squares;
use crate::chess::rules::{Board, Color, Move};
use crate::pgn::checks::names_its_variant;
use crate::pgn::replay::Depth;
use crate::query::facts::{GameFacts, Reach};
use crate::query::fields::Property;
use crate::query::fields::{Computed, Field, Scope};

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
    /// The game's first moves, from the usual start.
    Starts(Vec<Move>),
    /// It holds at so many positions in a row.
    For(Box<Condition>, usize),
    /// It goes on holding for so many plies, or until the line ends.
    Lasts(Box<Condition>, usize),
    Then(Box<[Condition; 2]>),
    Later(Box<[Condition; 2]>),
    Ever(Box<Condition>),
    Either(Box<Condition>),
}

#[derive(Debug, Clone)]
pub(crate) enum Sought {
    /// With the side to move.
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

/// Whether a game meets a condition, as far as its positions have not been looked at.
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
pub(crate) enum Known {
    Tags,
    Moves,
}

impl Condition {
    /// Holds if any of these tests of one field for equality does.
    pub(super) fn any_equality(field: &Field, mut choices: Vec<Self>) -> Self {
        let mut texts = HashSet::default();
        let mut numbers = HashSet::default();
        // A few tests are as fast in turn, and a move is then found without being spelt.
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
            Self::Test(..) | Self::Relation(_) | Self::Occupied(_) | Self::Is(_) | Self::Starts(_) => &[],
        }
    }

    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Test(field, _) => vec![field],
            Self::Relation(relation) => relation.fields.iter().collect(),
            _ => self.parts().iter().flat_map(Self::fields).collect(),
        }
    }

    /// What it takes to tell whether it holds: a game, a position, or also the move played there.
    pub fn scope(&self) -> Scope {
        let own = match self {
            Self::Test(field, _) => field.scope(),
            Self::Relation(relation) => relation.scope,
            Self::Occupied(squares) => squares.scope(),
            Self::All(_) | Self::Any(_) | Self::Not(_) | Self::Starts(_) => Scope::Game,
            Self::Is(_) | Self::Either(_) => Scope::Position,
            Self::For(..) | Self::Lasts(..) | Self::Then(_) | Self::Later(_) | Self::Ever(_) => Scope::Move,
        };
        self.parts().iter().map(Self::scope).fold(own, Scope::max)
    }

    /// Whether a position can bear on it from outside its own variation.
    pub fn reach(&self) -> Reach {
        let own = match self {
            Self::For(..) | Self::Lasts(..) | Self::Then(_) | Self::Later(_) | Self::Ever(_) => Reach::FromStart,
            _ => self.fields().into_iter().map(Field::reach).fold(Reach::FromBranch, Reach::max),
        };
        self.parts().iter().map(Self::reach).fold(own, Reach::max)
    }

    /// How many times `either` stands within itself. Each doubles the work.
    pub fn either_nesting(&self) -> usize {
        usize::from(matches!(self, Self::Either(_))) + self.parts().iter().map(Self::either_nesting).max().unwrap_or(0)
    }

    /// How deep to read a game that its tags do not settle.
    pub fn depth(&self) -> Depth {
        let own =
            if self.scope() > Scope::Game || matches!(self, Self::Starts(_)) { Depth::Replay } else { Depth::Skim };
        self.fields().into_iter().map(Field::depth).fold(own, Depth::max)
    }

    /// `Yes` if it holds at every position, and `No` if at none.
    pub fn test(&self, facts: &GameFacts<'_>, known: Known) -> Answer {
        let combine = |parts: &[Self], decisive: bool| {
            let mut answer = Answer::from(!decisive);
            for part in parts {
                match part.test(facts, known) {
                    Answer::NeedsMoves => answer = Answer::NeedsMoves,
                    found if found == decisive.into() => return found,
                    _ => {}
                }
            }
            answer
        };
        let is_known =
            |field: &Field| field.scope() == Scope::Game && (known == Known::Moves || is_in_tags(field, facts));
        match self {
            Self::All(parts) => combine(parts, false),
            Self::Any(parts) => combine(parts, true),
            Self::Not(inner) => match inner.test(facts, known) {
                Answer::NeedsMoves => Answer::NeedsMoves,
                found => (found == Answer::No).into(),
            },
            Self::Test(field, test) if is_known(field) => test.passes_for(field, &facts.value(field)).into(),
            Self::Relation(relation) if relation.scope == Scope::Game && relation.fields.iter().all(is_known) => {
                relation.holds_of_game(facts).into()
            }
            Self::Starts(moves) if known == Known::Moves => {
                let history = facts.game.history;
                let is_usual = facts.game.last().is_some() && history.start().board == Board::START;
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
    let reads_moves =
        || *field == Field::Computed(Computed::Variant) && !names_its_variant(facts.game.text, facts.game.header);
    let needs_more =
        || field.has(Property::Random) || reads_moves() || field.has(Property::GivesResult) && reads_marker();
    field.depth() == Depth::Skim && !needs_more()
}
