//! The library's public methods for reading and writing positions and moves as text.

use std::fmt;
use std::str::FromStr;

use super::fen_writer::write_fen;
use super::move_writer::write_uci;
use super::{Action, Error, ErrorKind, FileCapture, Language, Refusal, read_fen, resolve, san, text_of, whole_move};
use crate::chess::rules::{Move, Position, Rules, Square};

impl Position {
    /// Reads FEN, X-FEN or Shredder-FEN. Trailing fields may be missing. The position is Chess960
    /// if its castling rights need that; see also [`Self::into_chess960`].
    ///
    /// # Errors
    /// If the FEN is malformed or its position impossible.
    pub fn from_fen(fen: &str) -> Result<Self, Error> {
        let fen =
            read_fen(fen.as_bytes(), Rules::Chess).map_err(|fault| Error::new(ErrorKind::Syntax, fault.message))?;
        fen.position().map_err(|fault| Error::new(ErrorKind::ImpossiblePosition, fault.message))
    }

    /// The same position in a game of Chess960, where UCI castles by taking the rook.
    #[must_use]
    pub fn into_chess960(mut self) -> Self {
        self.chess960 = true;
        self
    }

    /// FEN with six fields, X-FEN castling, and an en passant square only if a capture is legal.
    pub fn fen(&self) -> String {
        text_of(|out| write_fen(out, self))
    }

    /// The legal move that `text` names in English SAN, or in a looser spelling such as `Ng1-f3`
    /// or `0-0`. Check and capture marks are not tested. `--` is the [null move](Move::is_null).
    ///
    /// ```
    /// let error = chesstool::Position::new().parse_san("Bc4").unwrap_err();
    /// assert_eq!(error.to_string(), "Bc4 is illegal: the bishop on f1 is blocked by the pawn on e2");
    /// ```
    ///
    /// # Errors
    /// If the move is unreadable, illegal or ambiguous.
    pub fn parse_san(&self, text: &str) -> Result<Move, Error> {
        let written = match FileCapture::read(text.as_bytes(), &Language::ENGLISH).map(|capture| capture.written(self))
        {
            Some(Ok(written)) => written,
            Some(Err(Some(refusal))) => return Err(Error::new(ErrorKind::AmbiguousMove, refusal.describe(self, text))),
            _ => whole_move(text.as_bytes(), &Language::ENGLISH).ok_or_else(|| Error::syntax(text, "a move"))?,
        };
        self.resolved(written.action, text)
    }

    /// The legal move that `text` names in UCI. Castling may be `e1g1` or `e1h1`; `0000` is the null move.
    ///
    /// ```
    /// let start = chesstool::Position::new();
    /// assert_eq!(start.san(start.parse_uci("g1f3")?)?, "Nf3");
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the move is not UCI, or is illegal.
    pub fn parse_uci(&self, text: &str) -> Result<Move, Error> {
        match whole_move(text.as_bytes(), &Language::ENGLISH).map(|written| written.action) {
            Some(
                action @ (Action::PieceMove { role: None, file: Some(_), rank: Some(_), .. }
                | Action::Pass
                | Action::Drop { .. }),
            ) => self.resolved(action, text),
            _ => Err(Error::syntax(text, "a UCI move")),
        }
    }

    /// A move in SAN, with its check mark.
    ///
    /// # Errors
    /// If the move came from another position and is not legal in this one.
    pub fn san(&self, played: Move) -> Result<String, Error> {
        self.require_legal(played).map(|()| san(self, played))
    }

    /// A move in UCI. Castling is `e1g1`, and in Chess960 the king takes its rook.
    pub fn uci(&self, played: Move) -> String {
        text_of(|out| write_uci(out, played, self.chess960))
    }

    /// The position after a move.
    ///
    /// # Errors
    /// If the move came from another position and is not legal in this one.
    pub fn play(&self, played: Move) -> Result<Self, Error> {
        self.require_legal(played).map(|()| self.after(played))
    }

    pub(crate) fn require_legal(&self, played: Move) -> Result<(), Error> {
        if self.is_legal(played) {
            return Ok(());
        }
        Err(Error::new(ErrorKind::IllegalMove, format!("{} is not a move of this position", self.uci(played))))
    }

    fn resolved(&self, action: Action, text: &str) -> Result<Move, Error> {
        resolve(self, action).map_err(|refusal| {
            Error::new(
                if matches!(refusal, Refusal::Ambiguous(_)) {
                    ErrorKind::AmbiguousMove
                } else {
                    ErrorKind::IllegalMove
                },
                refusal.describe(self, text),
            )
        })
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.fen()).finish()
    }
}

impl fmt::Display for Position {
    /// Writes the position's [FEN](Self::fen).
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.fen())
    }
}

impl FromStr for Position {
    type Err = Error;

    /// Reads a [FEN](Self::from_fen).
    fn from_str(fen: &str) -> Result<Self, Error> {
        Self::from_fen(fen)
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::from_name(name.as_bytes()).ok_or_else(|| Error::syntax(name, "a square"))
    }
}
