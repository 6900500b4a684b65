//! The library's only error type.

use std::fmt;

use crate::finding::excerpt;

/// Why a position, a move or an edit was refused. It prints as an explanation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not well formed.
    Syntax,
    /// The FEN is well formed, but its position cannot be played from.
    ImpossiblePosition,
    /// The rules do not allow the move.
    IllegalMove,
    /// More than one legal move fits.
    AmbiguousMove,
    /// The game has an error among its moves, or is of another variant, so only part of it was read.
    IncompleteGame,
    /// The edit names a node that the game does not have, or needs a different starting position.
    InvalidEdit,
}

impl Error {
    /// What kind of refusal this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn syntax(text: &str, expected: &str) -> Self {
        Self { kind: ErrorKind::Syntax, message: format!("`{}` is not {expected}", excerpt(text.as_bytes())) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
