//! The lines of play of a game, as runs of positions.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::game_facts::GameFacts;
use super::place::{PlaceInGame, Reach};
use crate::chess::rules::{Board, Color, History, Move, Position, Rules, boards_along, positions_along};
use crate::pgn::replay::Depth;

/// Which of a game's lines of play are looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Lines {
    #[default]
    Main,
    All,
}

impl Lines {
    /// How deep a game must be read to have the moves of these lines.
    pub fn depth(self) -> Depth {
        if self == Self::All { Depth::Annotations } else { Depth::Replay }
    }
}

/// The moves of a line, with its boards, positions and repetition counts, each worked out when first needed.
struct LineData {
    start: Position,
    moves: Vec<Move>,
    /// The places at which the moves enter the main line or a variation, outermost first.
    entries: Vec<PlaceInGame>,
    /// Most conditions need only the boards, which cost a fraction of what whole positions do.
    boards: OnceCell<Vec<Board>>,
    positions: OnceCell<Vec<Position>>,
    repeats: OnceCell<Vec<usize>>,
}

impl LineData {
    fn new(start: Position, moves: Vec<Move>, entries: Vec<PlaceInGame>) -> Self {
        Self { start, moves, entries, boards: OnceCell::new(), positions: OnceCell::new(), repeats: OnceCell::new() }
    }

    #[inline(always)]
    fn boards(&self) -> &[Board] {
        self.boards.get_or_init(|| boards_along(&self.start, &self.moves))
    }

    /// `history` is used only for the main line, which is faster to replay because its checks are already known.
    #[inline]
    fn positions(&self, history: &History) -> &[Position] {
        self.positions.get_or_init(|| {
            if self.entries[self.entries.len() - 1].line > 0 {
                return positions_along(self.start, self.moves.iter().copied()).map(|(position, _)| position).collect();
            }
            history.all_positions()
        })
    }
}

/// A line of play, as a sequence of moments indexed from 0. A moment is a position with the move played from it, if
/// there is one.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub facts: &'a GameFacts<'a>,
    data: &'a LineData,
    /// Whether the line is seen with its colours swapped and its ranks mirrored, as `either` needs.
    pub is_flipped: bool,
}

impl Line<'_> {
    pub fn flipped(&self) -> Self {
        Self { is_flipped: !self.is_flipped, ..*self }
    }

    pub fn rules(&self) -> Rules {
        self.data.start.rules()
    }

    /// The number of moments, which is one more than the number of moves.
    pub fn len(&self) -> usize {
        self.data.moves.len() + 1
    }

    pub fn place(&self, index: usize) -> PlaceInGame {
        let entries = &self.data.entries;
        let ply = entries[0].ply + index;
        PlaceInGame { ply, line: entries[entries.partition_point(|entry| entry.ply <= ply) - 1].line }
    }

    #[inline(always)]
    pub fn played(&self, index: usize) -> Option<Move> {
        self.data.moves.get(index).map(|&played| if self.is_flipped { played.flipped() } else { played })
    }

    pub fn turn(&self, index: usize) -> Color {
        let first = self.data.start.turn();
        if index.is_multiple_of(2) == self.is_flipped { !first } else { first }
    }

    /// The boards as they stood in the game, even if the line is turned.
    #[inline(always)]
    pub fn real_boards(&self) -> &[Board] {
        self.data.boards()
    }

    /// The positions as they stood in the game, even if the line is turned.
    #[inline]
    pub fn real_positions(&self) -> &[Position] {
        self.data.positions(self.facts.game.history)
    }

    #[inline]
    pub fn board(&self, index: usize) -> Board {
        let board = &self.real_boards()[index];
        if self.is_flipped { board.flipped() } else { *board }
    }

    #[inline]
    pub fn position(&self, index: usize) -> Position {
        let position = &self.real_positions()[index];
        if self.is_flipped { position.flipped() } else { *position }
    }

    /// How often a moment's position has stood so far, if the line is [from the start](Reach::FromStart).
    pub fn repeats(&self, index: usize) -> usize {
        let count = || {
            let mut counts = HashMap::default();
            let count =
                |position: &Position| *counts.entry(position.identity()).and_modify(|count| *count += 1).or_insert(1);
            self.real_positions().iter().map(count).collect()
        };
        self.data.repeats.get_or_init(count)[index]
    }
}

impl GameFacts<'_> {
    /// Calls `take` with the main line and then, for `Lines::All`, with each variation in the order in which they
    /// close. A game that cannot be replayed has no lines.
    pub fn each_line(&self, lines: Lines, reach: Reach, mut take: impl FnMut(&Line<'_>)) {
        if self.game.last().is_none() {
            return;
        }
        self.with_line(0, reach, &mut take);
        if lines == Lines::All {
            self.annotations().closing_order.iter().for_each(|&line| self.with_line(line, reach, &mut take));
        }
    }

    /// Calls `take` with one line. `line` is an index into the annotations' lines.
    pub fn with_line<T>(&self, line: usize, reach: Reach, take: impl FnOnce(&Line<'_>) -> T) -> T {
        let data = if line == 0 {
            let history = self.game.history;
            LineData::new(*history.start(), history.moves().collect(), vec![PlaceInGame { ply: 0, line: 0 }])
        } else {
            let annotations = self.annotations();
            let mut path = annotations.path(line, reach);
            path.retain(|(_, moves)| !moves.is_empty());
            let entry = |&(line, _): &(usize, _)| PlaceInGame { ply: annotations.lines[line].first_ply, line };
            let moves = path.iter().flat_map(|&(_, moves)| moves).copied().collect();
            LineData::new(annotations.lines[path[0].0].start, moves, path.iter().map(entry).collect())
        };
        take(&Line { facts: self, data: &data, is_flipped: false })
    }

    /// Calls `take` with the line that leads from the start through a place, and with the index of that place in it.
    pub fn at_place<T>(&self, place: PlaceInGame, take: impl FnOnce(&Line<'_>, usize) -> T) -> T {
        self.with_line(place.line, Reach::FromStart, |line| take(line, place.ply))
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
