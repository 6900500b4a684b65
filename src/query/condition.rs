//! What a game must meet to be selected: `--where`, and the options about its moves.

use std::cmp::Ordering;

use regex::bytes::Regex;

use super::{Computed, Field, GameFacts, Lines, Material, Value, natural_key};
use crate::pgn::{Date, read_date};
use crate::replay::Depth;
use crate::rules::{Board, Color, Move, Position};

#[derive(Debug, Clone)]
pub(crate) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Test(Field, Test),
    /// Some position of these lines is such.
    Reaches(Sought, Lines),
    /// The first moves, from the usual start.
    Starts(Vec<Move>),
}

#[derive(Debug, Clone)]
pub(crate) enum Sought {
    /// With the side to move.
    Placement(Board, Color),
    Material(Material),
}

/// Whether a game meets a condition, as far as it has been read.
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

#[derive(Debug, Clone)]
pub(crate) enum Test {
    /// The field has a value, and it is not `false`.
    Holds,
    Matches {
        pattern: Regex,
        wanted: bool,
    },
    Compare(Comparison, Operand),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone)]
pub(crate) enum Operand {
    Number(f64),
    /// Compared only as far as it is given, so `Date = 2020.03` is all of March.
    Date(Date),
    /// A round's [`natural_key`], and how many runs of digits or signs it has. It too is compared only that far.
    Parts(Vec<u8>, usize),
    Text(String),
    Field(Field),
}

impl Comparison {
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl Condition {
    /// `None` if there is nothing to meet.
    pub fn all(mut conditions: Vec<Self>) -> Option<Self> {
        if conditions.len() > 1 { Some(Self::All(conditions)) } else { conditions.pop() }
    }

    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::fields).collect(),
            Self::Not(inner) => inner.fields(),
            Self::Test(field, Test::Compare(_, Operand::Field(other))) => vec![field, other],
            Self::Test(field, _) => vec![field],
            Self::Reaches(..) | Self::Starts(_) => Vec::new(),
        }
    }

    /// How deep to read a game that its tags do not settle.
    pub fn depth(&self) -> Depth {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::depth).fold(Depth::Skim, Depth::max),
            Self::Not(inner) => inner.depth(),
            Self::Test(..) => self.fields().into_iter().map(Field::depth).fold(Depth::Skim, Depth::max),
            Self::Reaches(_, lines) => lines.depth(),
            Self::Starts(_) => Depth::Replay,
        }
    }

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
        let (game, has_only_tags) = (&facts.game, known == Known::Tags);
        match self {
            Self::All(parts) => combine(parts, false),
            Self::Any(parts) => combine(parts, true),
            Self::Not(inner) => match inner.test(facts, known) {
                Answer::NeedsMoves => Answer::NeedsMoves,
                found => (found == Answer::No).into(),
            },
            Self::Test(_, Test::Compare(_, Operand::Field(other))) if has_only_tags && needs_moves(other, facts) => {
                Answer::NeedsMoves
            }
            Self::Test(field, _) if has_only_tags && needs_moves(field, facts) => Answer::NeedsMoves,
            Self::Test(field, test) => match facts.value(field) {
                Value::List(names) if names.is_empty() && field.is_player() => Answer::No,
                value => test.passes(&value, facts).into(),
            },
            _ if has_only_tags => Answer::NeedsMoves,
            _ if game.last().is_none() => Answer::No,
            Self::Starts(moves) => (game.history.start().board == Board::START
                && game.history.moves().take(moves.len()).eq(moves.iter().copied()))
            .into(),
            Self::Reaches(sought, lines) => {
                let mut is_reached = false;
                facts.each_moment(*lines, |moment| is_reached = is_reached || sought.is(&moment.position));
                is_reached.into()
            }
        }
    }
}

impl Sought {
    fn is(&self, position: &Position) -> bool {
        match self {
            Self::Placement(board, turn) => (position.board, position.turn()) == (*board, *turn),
            Self::Material(material) => material.matches(&position.board),
        }
    }
}

fn needs_moves(field: &Field, facts: &GameFacts<'_>) -> bool {
    let reads_marker = || facts.game.header.outcome(facts.game.text).is_none();
    field.depth() > Depth::Skim
        || matches!(field, Field::Computed(Computed::Result | Computed::Outcome)) && reads_marker()
}

impl Test {
    fn passes(&self, value: &Value<'_>, facts: &GameFacts<'_>) -> bool {
        match (self, value) {
            (_, Value::Missing) => false,
            // `player != X` means that neither is X.
            (Self::Compare(Comparison::NotEqual, _) | Self::Matches { wanted: false, .. }, Value::List(items)) => {
                items.iter().all(|item| self.passes(item, facts))
            }
            (_, Value::List(items)) => items.iter().any(|item| self.passes(item, facts)),
            (Self::Holds, _) => *value != Value::Bool(false),
            (Self::Matches { pattern, wanted }, _) => pattern.is_match(&value.to_bytes()) == *wanted,
            (Self::Compare(comparison, operand), _) => match operand.order_of(value, facts) {
                Some(order) => comparison.accepts(order),
                // Text that is no number still differs from one.
                None => *comparison == Comparison::NotEqual && matches!(operand, Operand::Number(_)),
            },
        }
    }
}

impl Operand {
    /// How `value` stands to this.
    fn order_of(&self, value: &Value<'_>, facts: &GameFacts<'_>) -> Option<Ordering> {
        match self {
            Self::Number(number) => value.as_number()?.partial_cmp(number),
            Self::Field(other) => value.as_number()?.partial_cmp(&facts.value(other).as_number()?),
            Self::Text(text) => Some(value.to_bytes().as_ref().cmp(text.as_bytes())),
            Self::Parts(parts, count) => {
                let (text, mut key) = (value.to_bytes(), Vec::new());
                let runs = text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
                natural_key(&mut key, &text[..runs.take(*count).map(<[u8]>::len).sum()]);
                text.first()?.is_ascii_digit().then(|| key.cmp(parts))
            }
            Self::Date(given) => {
                let parts = read_date(&value.to_bytes()).date()?.parts().into_iter().zip(given.parts());
                let orders = parts.map_while(|(own, given)| given.map(|given| own.map(|own| own.cmp(&given))));
                orders.into_iter().find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(Ordering::Equal))
            }
        }
    }
}
