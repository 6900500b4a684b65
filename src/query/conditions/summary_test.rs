//! Testing a condition on the summaries of many games at once, without their text.

use std::sync::atomic::{AtomicU8, Ordering};

use super::condition::Condition;
use super::number::{Number, Relation};
use crate::query::fields::{Field, GameSummary, Scope, SummaryField};

/// Each field that is tested takes a table of 32 KiB, so a condition that names more is tested on the games' text.
const MAX_FIELDS: usize = 256;

/// A condition that names only fields which a [`GameSummary`] gives.
#[derive(Debug)]
pub(crate) enum SummaryTest {
    All(Vec<SummaryTest>),
    Any(Vec<SummaryTest>),
    Not(Box<SummaryTest>),
    /// A comparison that names one field, with the answers that are known so far, by the field's code.
    OfOneField {
        field: SummaryField,
        comparison: Condition,
        answers: Box<[AtomicU8]>,
    },
    OfSeveralFields(Relation),
}

const UNTESTED: u8 = 0;
const FAILS: u8 = 1;
const PASSES: u8 = 2;

impl SummaryTest {
    pub fn of(condition: &Condition) -> Option<Self> {
        let fields = condition.fields();
        let is_summarised = fields.iter().all(|field| SummaryField::of(field).is_some());
        if !is_summarised || fields.len() > MAX_FIELDS || condition.scope() != Scope::Game {
            return None;
        }
        let each = |parts: &[Condition]| parts.iter().map(Self::of).collect::<Option<Vec<_>>>();
        Some(match (condition, &fields[..]) {
            (Condition::All(parts), _) => Self::All(each(parts)?),
            (Condition::Any(parts), _) => Self::Any(each(parts)?),
            (Condition::Not(inner), _) => Self::Not(Box::new(Self::of(inner)?)),
            (Condition::Test(..) | Condition::Relation(_), [field]) => Self::OfOneField {
                field: SummaryField::of(field)?,
                comparison: condition.clone(),
                answers: (0..SummaryField::CODES).map(|_| AtomicU8::new(UNTESTED)).collect(),
            },
            (Condition::Relation(relation), _) => Self::OfSeveralFields(relation.clone()),
            _ => return None,
        })
    }

    /// Whether each of the games meets the condition.
    pub fn passes(&self, games: &[GameSummary]) -> Vec<bool> {
        let combined = |parts: &[Self], neutral: bool, join: fn(&mut [bool], &[bool])| {
            let mut whole = vec![neutral; games.len()];
            parts.iter().for_each(|part| join(&mut whole, &part.passes(games)));
            whole
        };
        match self {
            Self::All(parts) => combined(parts, true, |all, one| all.iter_mut().zip(one).for_each(|(a, b)| *a &= b)),
            Self::Any(parts) => combined(parts, false, |any, one| any.iter_mut().zip(one).for_each(|(a, b)| *a |= b)),
            Self::Not(inner) => inner.passes(games).into_iter().map(|passes| !passes).collect(),
            Self::OfOneField { field, comparison, answers } => {
                let passes = |&game: &GameSummary| {
                    let answer = &answers[field.code(game)];
                    let mut known = answer.load(Ordering::Relaxed);
                    if known == UNTESTED {
                        known = if compares(comparison, game) { PASSES } else { FAILS };
                        answer.store(known, Ordering::Relaxed);
                    }
                    known == PASSES
                };
                games.iter().map(passes).collect()
            }
            Self::OfSeveralFields(relation) => games.iter().map(|&game| holds(relation, game)).collect(),
        }
    }
}

#[cold]
fn compares(comparison: &Condition, game: GameSummary) -> bool {
    match comparison {
        Condition::Test(field, test) => {
            SummaryField::of(field).is_some_and(|own| test.passes_for(field, &own.value(game)))
        }
        Condition::Relation(relation) => holds(relation, game),
        _ => false,
    }
}

fn holds(relation: &Relation, game: GameSummary) -> bool {
    let number = |field: &Field| SummaryField::of(field)?.value(game).as_number();
    relation.holds(|leaf| if let Number::Field(field) = leaf { number(field) } else { None })
}
