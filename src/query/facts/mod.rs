//! What can be known of a game beyond its moves: its clocks, its evaluations, its players and how it ended.

mod annotations;
mod folding;
mod game_facts;
mod judging;
mod line;
mod phase;
mod place;
mod players;
mod termination;
mod time_spent;

pub(crate) use annotations::{LineOfPlay, measures_without_board};
pub(crate) use folding::{folded, without_accents};
pub(crate) use game_facts::{Derivation, GameFacts, MatchFinder, PlaceInFile, RandomBasis, trimmed};
pub(crate) use judging::{Advantage, EvalGraph, Swing, Verdict, move_accuracy, tenths};
pub(crate) use line::{Line, Lines};
pub(crate) use phase::Phase;
pub(crate) use place::{PlaceInGame, Reach};
pub(crate) use players::{NearNames, Players};
pub(crate) use termination::{Mishap, OFF_THE_BOARD};
