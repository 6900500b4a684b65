//! What a worker is given to read, and what it makes of that.

use super::any_job::AnyBatch;
use super::rows::RowFinder;
use super::{GameTrouble, Totals};
use crate::finding::Location;
use crate::formats::export::CopiedGames;
use crate::pgn::checks::Fault;
use crate::pgn::replay::{OpenGame, Parser};
use crate::pgn::syntax::{Locator, RowFrame};
use crate::runtime::io::{Framing, SourceInfo};

/// The text that a worker reads at one go. It is assumed to start at a game.
#[derive(Clone, Copy)]
pub(super) struct WorkItem<'a> {
    pub source_info: &'a SourceInfo,
    pub text: &'a [u8],
    /// Games that end past this offset are left for the next work item.
    pub own_len: usize,
    pub offset: u64,
    pub is_last: bool,
}

impl<'t> WorkItem<'t> {
    pub fn locate(&self, offset: usize) -> Location {
        Locator::new(self.text).locate(offset)
    }
    pub fn rows(&self) -> Option<RowFinder<'t>> {
        (self.source_info.framing == Framing::Rows).then(|| RowFinder::new(self.text))
    }

    /// Opens the game at `at`. In a table the parser sees nothing past the end of the row, so that a damaged cell
    /// cannot swallow the next row's game.
    #[inline]
    pub fn open(&self, parser: &mut Parser, row: Option<RowFrame>, at: usize) -> OpenGame<'t> {
        let (text, at) = row.map_or((self.text, at), |row| (&self.text[..row.pgn.end], at.max(row.pgn.start)));
        parser.open(text, at)
    }

    /// Whether a game lies within this work item's own text, and no further text could change how it is read.
    #[inline]
    pub fn holds_whole(&self, opened: &OpenGame<'_>, row: Option<RowFrame>) -> bool {
        match row {
            Some(row) => row.pgn.end <= self.own_len && (self.is_last || row.pgn.end < self.text.len()),
            None => opened.end() <= self.own_len && (self.is_last || opened.is_certain()),
        }
    }
}

/// What a worker must take on trust about the input before its chunk.
#[derive(Debug, Clone, Copy)]
pub(super) struct Assumptions {
    pub games_before: Option<u64>,
    /// How many more games `--limit` allows.
    pub allowance: u64,
    pub has_found_player: bool,
}

/// A game that is to be reported to the user, with the reason.
pub(super) struct NamedGame {
    pub number: u64,
    pub location: Location,
    pub trouble: GameTrouble,
    pub reason: String,
}

/// Everything that a worker made of one work item. Locations count from the start of that item.
pub(super) struct ChunkResult {
    pub batch: AnyBatch,
    pub totals: Totals,
    pub named_games: Vec<NamedGame>,
    pub rejects: CopiedGames,
    pub first_not_utf8: Option<Location>,
    pub first_stray: Option<Location>,
    /// The fault to report if the source is not PGN at all.
    pub not_pgn: Option<Fault>,
    /// Where the last whole game ends.
    pub end: Option<Location>,
}
