//! Recognising which program wrote a table, so that its columns are read as that program means them.

use super::row::Row;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// A reply of Lichess's API.
    Lichess,
    /// Lichess's table of puzzles, which have neither players nor results.
    Puzzles,
    /// A reply of chess.com's API.
    ChessCom,
    /// The rows of `convert`, some of whose columns only repeat what the moves give.
    Chesstool,
    Unknown,
}

impl Origin {
    pub fn of(row: &Row) -> Self {
        Self::of_names(|| row.cells().map(|cell| cell.name))
    }

    pub fn of_names<'a, Names: Iterator<Item = &'a [u8]>>(names: impl Fn() -> Names) -> Self {
        let has = |wanted: &[&str]| names().any(|name| wanted.iter().any(|wanted| wanted.as_bytes() == name));
        let has_tags = || names().any(|name| name == b"tags" || name.starts_with(b"tags."));
        let has_own_columns = || has(&["start"]) || has(&["clocks", "evals", "mates"]) && has_tags();
        if names().any(|name| name.starts_with(b"players.white")) && has(&["status", "createdAt", "clock.initial"]) {
            Self::Lichess
        } else if has_own_columns() && has(&["san", "uci", "movetext"]) && !has(&["ply"]) {
            Self::Chesstool
        } else if has(&["white.username"]) && has(&["pgn", "time_class"]) {
            Self::ChessCom
        } else if has(&["PuzzleId"]) {
            Self::Puzzles
        } else {
            Self::Unknown
        }
    }
}
