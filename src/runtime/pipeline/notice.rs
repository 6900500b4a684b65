//! The notices that the pipeline gives while it runs, and the totals that it returns at the end.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use crate::finding::{Code, Location};
use crate::formats::export::CopiedGames;
use crate::formats::import::TableDoubt;
use crate::pgn::replay::{GameView, Status};
use crate::query::Hints;
use crate::runtime::index::IndexFault;

/// A message for the user that is not part of the command's output.
pub(crate) enum Notice<'a> {
    Unreadable {
        file: &'a str,
        error: &'a io::Error,
    },
    NotPgn {
        file: &'a str,
        help: Option<&'a str>,
    },
    Game {
        file: &'a str,
        game: u64,
        location: Location,
        trouble: GameTrouble,
        reason: &'a str,
    },
    /// Each doubt about the tables is reported once.
    Table {
        file: &'a str,
        doubt: &'a TableDoubt,
    },
    /// The index of this file would have been of use, and is ignored.
    Index {
        file: &'a str,
        fault: &'a IndexFault,
    },
    /// Text that is not UTF-8. Only the first case in each file is reported.
    NotUtf8 {
        file: &'a str,
        line: u64,
    },
    /// Text that belongs to no game. Only the first case in the whole input is reported.
    StrayText {
        file: &'a str,
        line: u64,
    },
}

/// Why a game is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameTrouble {
    Skipped(SkipReason),
    /// The job asked for the game's result, but the final position contradicts it.
    DisprovedResult,
    /// The job has erased the trace of a wrong or missing move.
    ErasedTrace,
}

/// Why a job cannot take a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SkipReason {
    Error(Code),
    UnsupportedVariant,
    /// The output holds one variant, and the game is of another.
    OtherVariant,
    NotUtf8,
}

impl SkipReason {
    /// The reason for a game that is not legal.
    pub fn of(game: &GameView<'_>) -> Self {
        let error = game.faults.iter().find(|fault| fault.is_error());
        error.map_or(Self::UnsupportedVariant, |fault| Self::Error(fault.code))
    }
}

/// Receives the pipeline's notices, its progress, and the games that it skips.
pub(crate) trait Listener {
    fn notice(&mut self, notice: Notice<'_>);
    fn progress(&mut self, stored_bytes: u64, games: u64);
    fn reject(&mut self, games: &CopiedGames, overflow: Option<File>) -> io::Result<()>;
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Totals {
    pub games: u64,
    pub selected: u64,
    /// `invalid` and `unsupported` count only the selected games that were replayed.
    pub invalid: u64,
    pub unsupported: u64,
    pub skipped: u64,
    pub disproved_results: u64,
    pub erased_traces: u64,
    /// Text that is not UTF-8 was searched, grouped or sorted, so the answer may be wrong.
    pub compared_other_encoding: bool,
    pub unreadable_files: u64,
    pub not_pgn_files: u64,
    pub hints: Hints,
    /// The files that have no index, if one would have saved reading.
    pub files_without_index: Vec<PathBuf>,
}

impl Totals {
    pub fn valid(&self) -> u64 {
        self.selected - self.invalid - self.unsupported
    }

    pub(super) fn count(&mut self, status: Option<Status>) {
        self.selected += 1;
        self.invalid += u64::from(status == Some(Status::Invalid));
        self.unsupported += u64::from(status == Some(Status::Unsupported));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.selected += other.selected;
        self.invalid += other.invalid;
        self.unsupported += other.unsupported;
        self.skipped += other.skipped;
        self.disproved_results += other.disproved_results;
        self.erased_traces += other.erased_traces;
        self.compared_other_encoding |= other.compared_other_encoding;
        self.not_pgn_files += other.not_pgn_files;
        self.hints.merge(other.hints);
    }
}
