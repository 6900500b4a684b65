//! Finding where a condition holds along one line. Each part of the condition is tested only at the moments that can
//! still affect the answer.

use super::comparison::{Comparison, Operand, Test};
use super::condition::{Answer, Condition, ReadSoFar};
use super::number::{Number, Relation};
use super::plies::Plies;
use super::squares::Squares;
use crate::chess::notation::{Action, Language, whole_move};
use crate::chess::rules::{Move, Role, Rules};
use crate::query::facts::Line;
use crate::query::fields::{Computed, Field, Scope, Value};

impl Condition {
    /// The moments among `wanted` at which the condition holds.
    pub fn holds_among(&self, line: &Line<'_>, wanted: Plies) -> Plies {
        let len = line.len();
        let Some(first) = wanted.first() else { return wanted };
        match self {
            Self::All(parts) => parts.iter().fold(wanted, |left, part| part.holds_among(line, left)),
            Self::Any(parts) => {
                let failed =
                    parts.iter().fold(wanted.clone(), |left, part| left.clone().without(&part.holds_among(line, left)));
                wanted.without(&failed)
            }
            Self::Not(inner) => wanted.clone().without(&inner.holds_among(line, wanted)),
            Self::Test(field, test) => {
                let passes = |index| {
                    let value = line.value(field, index);
                    if let (Field::Computed(Computed::Annotation), Value::Text(words)) = (field, &value) {
                        line.facts.to_be_compared(words);
                    }
                    test.passes_for(field, &value)
                };
                match san_filter(field, test) {
                    _ if field.scope() == Scope::Game => wanted.only_if(passes(first)),
                    Some(may_be) => wanted.keeping(|index| line.played(index).is_some_and(&may_be) && passes(index)),
                    None => wanted.keeping(passes),
                }
            }
            Self::Relation(relation) => holds_among(relation, line, wanted),
            Self::Occupied(Squares::Pieces(pieces)) => pieces.counted_among(line, |count| count > 0, wanted),
            Self::Occupied(squares) => wanted.keeping(|index| squares.at(line, index).any()),
            Self::Is(sought) => wanted.keeping(|index| sought.is(&line.board(index), line.turn(index))),
            Self::HasRules(_) | Self::Starts(_) => {
                wanted.only_if(self.test(line.facts, ReadSoFar::Moves) == Answer::Yes)
            }
            Self::For(inner, count) | Self::Lasts(inner, count) => {
                let holds = inner.holds_among(line, Plies::starting_at(first, len));
                let mut run_end = 0;
                wanted.keeping(|index| {
                    run_end = run_end.max(index);
                    while run_end < len && holds.contains(run_end) {
                        run_end += 1;
                    }
                    match self {
                        Self::Lasts(..) => run_end - index > *count || run_end == len,
                        _ => run_end - index >= *count,
                    }
                })
            }
            Self::Then(pair) => {
                pair[1].holds_among(line, pair[0].holds_among(line, wanted).successors()).predecessors()
            }
            Self::Later(pair) => {
                let here = pair[0].holds_among(line, wanted);
                let after = Plies::starting_at(here.first().map_or(len, |first| first + 1), len);
                here.without(&Plies::starting_at(pair[1].holds_among(line, after).last().unwrap_or(0), len))
            }
            Self::Ever(inner) => wanted.only_if(!inner.holds_among(line, Plies::all(len)).is_empty()),
            // In these variants the two sides do not mirror each other.
            Self::Either(inner) if matches!(line.rules(), Rules::Horde | Rules::RacingKings) => {
                inner.holds_among(line, wanted)
            }
            Self::Either(inner) => {
                let left = wanted.clone().without(&inner.holds_among(line, wanted.clone()));
                let failed = left.clone().without(&inner.holds_among(&line.flipped(), left));
                wanted.without(&failed)
            }
        }
    }
}

fn holds_among(relation: &Relation, line: &Line<'_>, wanted: Plies) -> Plies {
    match (&relation.left, &relation.right) {
        _ if relation.scope == Scope::Game => wanted.only_if(relation.holds_of_game(line.facts)),
        (Number::Size(Squares::Pieces(pieces)), Number::Constant(given)) => {
            let accepts = |count| relation.comparison.accepts(f64::from(count).total_cmp(&(given + 0.0)));
            pieces.counted_among(line, accepts, wanted)
        }
        _ => wanted.keeping(|index| relation.holds_at(line, index)),
    }
}

/// A quick filter for a test such as `san = Bxh7+`. The filter checks the piece and its target square, so that hardly
/// any move needs to be written in SAN.
fn san_filter(field: &Field, test: &Test) -> Option<impl Fn(Move) -> bool> {
    let (Field::Computed(Computed::San), Test::Compare(Comparison::Equal, Operand::Text(san))) = (field, test) else {
        return None;
    };
    let Action::PieceMove { role, to, .. } = whole_move(san.as_bytes(), &Language::ENGLISH)?.action else {
        return None;
    };
    Some(move |played: Move| played.to == to && played.role() == role.unwrap_or(Role::Pawn))
}
