//! One position for an engine, with what its record says about it.

use super::{Expectation, Opcodes};
use crate::chess::rules::{Ending, History, Move, Position};
use crate::finding::printable;
use crate::formats::table_cell::TableCell;

#[derive(Debug, Default)]
pub(crate) struct Question {
    pub start: Position,
    /// The moves that lead to the position. The engine needs them to see repetitions.
    pub moves: Vec<Move>,
    pub id: Option<String>,
    /// The players of the game, as in "A - B".
    pub players: Option<String>,
    pub expectation: Option<Expectation>,
    /// The columns that go before the engine's own in a table, or the further keys in JSON.
    pub cells: Vec<TableCell>,
    pub opcodes: Opcodes,
}

impl Question {
    /// The record's id, or else its players, made safe to show.
    pub fn name(&self) -> Option<String> {
        self.id.as_ref().or(self.players.as_ref()).map(|name| printable(name))
    }

    /// How the game has ended, or the draw that may be claimed.
    pub fn ending(&self) -> Option<Ending> {
        let (mut history, last) = History::of(self.start, self.moves.iter().copied());
        history.ending(&last)
    }

    pub fn position(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &played| position.after(played))
    }

    /// How the game has ended, if it is over. A draw that may be claimed leaves a choice of moves.
    pub fn final_ending(&self) -> Option<Ending> {
        self.ending().filter(|ending| !ending.must_be_claimed())
    }
}
