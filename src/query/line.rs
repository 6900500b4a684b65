//! The lines of play of a game, as runs of positions.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::GameFacts;
use crate::processor::with_fastest_instructions;
use crate::replay::Depth;
use crate::rules::{Move, Position};

/// Which of a game's lines of play are looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Lines {
    #[default]
    Main,
    All,
}

impl Lines {
    /// How deep a game must be read for their moves.
    pub fn depth(self) -> Depth {
        if self == Self::All { Depth::Annotations } else { Depth::Replay }
    }
}

/// Where a variation's positions are taken from. To go back to the start costs its whole length.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    FromBranch,
    FromStart,
}

/// A position in a game, and the move played from it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Moment {
    pub position: Position,
    pub played: Option<Move>,
    pub place: PlaceInGame,
}

/// Earlier plies come first, and then the main line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlaceInGame {
    pub ply: usize,
    /// The line that has the move, as an index into [`Annotations::lines`](super::annotations::Annotations::lines).
    pub line: usize,
}

pub(crate) struct Line<'a> {
    pub facts: &'a GameFacts<'a>,
    /// One for each ply, to the last position.
    pub moments: Vec<Moment>,
    /// Colours are swapped and ranks mirrored.
    pub is_turned: bool,
    repeats: OnceCell<Vec<usize>>,
}

impl<'a> Line<'a> {
    fn new(facts: &'a GameFacts<'a>, moments: Vec<Moment>) -> Self {
        Self { facts, moments, is_turned: false, repeats: OnceCell::new() }
    }

    pub fn turned(&self) -> Self {
        let mut moments = Vec::with_capacity(self.moments.len());
        with_fastest_instructions(
            #[inline(always)]
            || {
                for &Moment { ref position, played, place } in &self.moments {
                    moments.push(Moment { position: position.turned(), played: played.map(Move::turned), place });
                }
            },
        );
        Self { is_turned: !self.is_turned, ..Self::new(self.facts, moments) }
    }

    /// How often a moment's position has stood so far, if the line is [from the start](Reach::FromStart).
    pub fn repeats(&self, index: usize) -> usize {
        let count = || {
            let mut counts = HashMap::default();
            let count = |moment: &Moment| {
                *counts.entry(moment.position.identity()).and_modify(|count| *count += 1).or_insert(1)
            };
            self.moments.iter().map(count).collect()
        };
        self.repeats.get_or_init(count)[index]
    }
}

/// Adds the moments of some moves, and of the position that they reach.
fn extend(
    moments: &mut Vec<Moment>,
    mut position: Position,
    moves: impl ExactSizeIterator<Item = Move>,
    mut place: PlaceInGame,
) {
    moments.reserve(moves.len() + 1);
    with_fastest_instructions(
        #[inline(always)]
        || {
            for played in moves {
                moments.push(Moment { position, played: Some(played), place });
                (position, place.ply) = (position.after(played), place.ply + 1);
            }
            moments.push(Moment { position, played: None, place });
        },
    );
}

impl GameFacts<'_> {
    /// The main line, then each variation as it closes. A game without a board has none.
    pub fn each_line(&self, lines: Lines, reach: Reach, mut take: impl FnMut(&Line<'_>)) {
        if self.game.last().is_none() {
            return;
        }
        let mut main = Line::new(self, Vec::new());
        extend(
            &mut main.moments,
            *self.game.history.start(),
            self.game.history.moves(),
            PlaceInGame { ply: 0, line: 0 },
        );
        take(&main);
        if lines == Lines::Main {
            return;
        }
        let annotations = self.annotations();
        for &last in annotations.closing_order.iter().filter(|&&line| !annotations.lines[line].moves.is_empty()) {
            let mut moments = Vec::new();
            for (line, moves) in annotations.path(last, reach) {
                let own = &annotations.lines[line];
                moments.pop();
                extend(&mut moments, own.start, moves.iter().copied(), PlaceInGame { ply: own.first_ply, line });
            }
            take(&Line::new(self, moments));
        }
    }

    /// The moves from the start to a place.
    pub fn moves_to(&self, place: PlaceInGame) -> Vec<Move> {
        if place.line == 0 {
            return self.game.history.moves().take(place.ply).collect();
        }
        let path = self.annotations().path(place.line, Reach::FromStart);
        path.into_iter().flat_map(|(_, moves)| moves).copied().take(place.ply).collect()
    }
}
