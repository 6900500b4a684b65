//! Parsing one game from a string, and displaying a game as PGN.

use std::fmt;
use std::str::FromStr;

use super::owned::Completeness;
use super::{Game, Reader};
use crate::chess::notation::{Error, ErrorKind};
use crate::finding::{Code, Severity};
use crate::pgn::replay::Status;
use crate::pgn::syntax::GameResult;

/// Reads a text that holds exactly one game, and refuses it unless the game is valid. A [`Reader`] gives
/// damaged games too.
///
/// ```
/// use chesstool::{ErrorKind, Game};
///
/// let game: Game = "1. e4 e5 *".parse()?;
/// assert!(game.to_string().ends_with("1. e4 e5 *\n\n"));
/// assert_eq!("1. e4 e4 *".parse::<Game>().unwrap_err().kind(), ErrorKind::IllegalMove);
/// # Ok::<(), chesstool::Error>(())
/// ```
impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut games = Reader::new(text.as_bytes());
        let game = match games.next() {
            Some(read) => read.map_err(|error| Error::new(ErrorKind::Syntax, error.to_string()))?,
            None => return Err(Error::new(ErrorKind::Syntax, "the text holds no game")),
        };
        if games.next().is_some() {
            return Err(Error::new(ErrorKind::Syntax, "the text holds more than one game; a Reader gives them all"));
        }
        if game.status() == Status::Unsupported {
            return Err(Error::new(ErrorKind::IncompleteGame, "the game is of a variant that is not supported"));
        }
        let Some(error) = game.findings().iter().find(|finding| finding.severity() == Severity::Error) else {
            return Ok(game);
        };
        let kind = match error.kind() {
            Code::IllegalMove => ErrorKind::IllegalMove,
            Code::AmbiguousMove => ErrorKind::AmbiguousMove,
            _ => ErrorKind::Syntax,
        };
        Err(Error::new(kind, error.message()))
    }
}

/// Writes what [`Game::to_pgn`] gives. If `to_pgn` refuses the game, this writes the moves that could be read, with the
/// result `*` and a comment which says that the rest is missing.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Ok(whole) = self.to_pgn() {
            return f.write_str(&whole);
        }
        let mut part = self.clone();
        if self.start().is_none() {
            // The writer would give these tags the usual start.
            part.forget_tag(b"FEN");
            part.forget_tag(b"SetUp");
        }
        part.completeness = Completeness::Whole;
        part.plies_as_read = None;
        part.set_result(GameResult::Unknown);
        part.add_comment(part.tree.tip.0, "Not all of this game could be read.").map_err(|_| fmt::Error)?;
        f.write_str(&part.to_pgn().map_err(|_| fmt::Error)?)
    }
}
