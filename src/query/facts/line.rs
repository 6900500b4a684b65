//! The lines of play of a game, as runs of positions.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::game_facts::GameFacts;
use super::place::{PlaceInGame, Reach};
use crate::chess::rules::{Board, Color, History, Move, Position, boards_along, positions_along};
use crate::pgn::replay::Depth;
use crate::processor::with_fastest_instructions;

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

/// Moves from a position, and what follows from them, each thing worked out when it is first asked for.
struct Course {
    start: Position,
    moves: Vec<Move>,
    /// Where each of the lines that it runs through takes over.
    entries: Vec<PlaceInGame>,
    /// Most conditions need no more than these, which cost a fraction of whole positions.
    boards: OnceCell<Vec<Board>>,
    positions: OnceCell<Vec<Position>>,
    repeats: OnceCell<Vec<usize>>,
}

impl Course {
    fn new(start: Position, moves: Vec<Move>, entries: Vec<PlaceInGame>) -> Self {
        Self { start, moves, entries, boards: OnceCell::new(), positions: OnceCell::new(), repeats: OnceCell::new() }
    }

    #[inline(always)]
    fn boards(&self) -> &[Board] {
        self.boards.get_or_init(|| boards_along(&self.start, &self.moves))
    }

    /// The main line has a `history`, which knows its checks.
    #[inline]
    fn positions(&self, history: &History) -> &[Position] {
        self.positions.get_or_init(|| {
            if self.entries[self.entries.len() - 1].line > 0 {
                return positions_along(self.start, self.moves.iter().copied()).map(|(position, _)| position).collect();
            }
            let mut positions = Vec::with_capacity(self.moves.len() + 1);
            positions.push(self.start);
            with_fastest_instructions(
                #[inline(always)]
                || {
                    history.replay(
                        #[inline(always)]
                        |step| positions.push(*step.after),
                    )
                },
            );
            positions
        })
    }
}

/// A line of play. Its moments, each a position with the move played from it, are indexed from 0.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub facts: &'a GameFacts<'a>,
    course: &'a Course,
    /// Colours are swapped and ranks mirrored.
    pub is_turned: bool,
}

impl Line<'_> {
    pub fn turned(&self) -> Self {
        Self { is_turned: !self.is_turned, ..*self }
    }

    /// The number of moments, which is one more than that of moves.
    pub fn len(&self) -> usize {
        self.course.moves.len() + 1
    }

    pub fn place(&self, index: usize) -> PlaceInGame {
        let entries = &self.course.entries;
        let ply = entries[0].ply + index;
        PlaceInGame { ply, line: entries[entries.partition_point(|entry| entry.ply <= ply) - 1].line }
    }

    #[inline(always)]
    pub fn played(&self, index: usize) -> Option<Move> {
        self.course.moves.get(index).map(|&played| if self.is_turned { played.turned() } else { played })
    }

    pub fn turn(&self, index: usize) -> Color {
        let first = self.course.start.turn();
        if index.is_multiple_of(2) == self.is_turned { !first } else { first }
    }

    /// As they stood, even if the line is turned.
    #[inline(always)]
    pub fn real_boards(&self) -> &[Board] {
        self.course.boards()
    }

    /// As they stood, even if the line is turned.
    #[inline]
    pub fn real_positions(&self) -> &[Position] {
        self.course.positions(self.facts.game.history)
    }

    #[inline]
    pub fn board(&self, index: usize) -> Board {
        let board = &self.real_boards()[index];
        if self.is_turned { board.turned() } else { *board }
    }

    #[inline]
    pub fn position(&self, index: usize) -> Position {
        let position = &self.real_positions()[index];
        if self.is_turned { position.turned() } else { *position }
    }

    /// How often a moment's position has stood so far, if the line is [from the start](Reach::FromStart).
    pub fn repeats(&self, index: usize) -> usize {
        let count = || {
            let mut counts = HashMap::default();
            let count =
                |position: &Position| *counts.entry(position.identity()).and_modify(|count| *count += 1).or_insert(1);
            self.real_positions().iter().map(count).collect()
        };
        self.course.repeats.get_or_init(count)[index]
    }
}

impl GameFacts<'_> {
    /// The main line, then each variation as it closes. A game without a board has none.
    pub fn each_line(&self, lines: Lines, reach: Reach, mut take: impl FnMut(&Line<'_>)) {
        if self.game.last().is_none() {
            return;
        }
        self.with_line(0, reach, &mut take);
        if lines == Lines::All {
            self.annotations().closing_order.iter().for_each(|&line| self.with_line(line, reach, &mut take));
        }
    }

    /// `line` is an index into the annotations' lines.
    pub fn with_line<T>(&self, line: usize, reach: Reach, take: impl FnOnce(&Line<'_>) -> T) -> T {
        let course = if line == 0 {
            let history = self.game.history;
            Course::new(*history.start(), history.moves().collect(), vec![PlaceInGame { ply: 0, line: 0 }])
        } else {
            let annotations = self.annotations();
            let mut path = annotations.path(line, reach);
            path.retain(|(_, moves)| !moves.is_empty());
            let entry = |&(line, _): &(usize, _)| PlaceInGame { ply: annotations.lines[line].first_ply, line };
            let moves = path.iter().flat_map(|&(_, moves)| moves).copied().collect();
            Course::new(annotations.lines[path[0].0].start, moves, path.iter().map(entry).collect())
        };
        take(&Line { facts: self, course: &course, is_turned: false })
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
