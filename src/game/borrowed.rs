//! A game that is lent to a visitor, so that the library can read as fast as the command-line tool.

use std::borrow::Cow;
use std::fmt;

use super::source::GameLabel;
use crate::chess::rules::{Ending, Move, Position};
use crate::finding::Finding;
use crate::pgn::replay::{Depth, GameView, Status};
use crate::pgn::syntax::GameResult;

/// A game that has been checked and replayed, and that still lies in the reader's buffer. Nothing has been allocated
/// for it. [`Reader::visit`](crate::Reader::visit) has an example.
#[derive(Clone, Copy)]
pub struct BorrowedGame<'a> {
    pub(super) view: &'a GameView<'a>,
    pub(super) label: &'a GameLabel,
    pub(super) depth: Depth,
}

impl<'a> BorrowedGame<'a> {
    /// The game's number in the stream, from 1. Games that were skipped count too.
    pub fn number(self) -> u64 {
        self.label.number
    }

    /// The game's text, with the blank lines after it. If the game is too large to read, this is only its start.
    pub fn text(self) -> &'a [u8] {
        &self.view.text[self.view.start()..self.view.span.end]
    }

    /// The value of a tag, named in any letter case. Bytes that are not UTF-8 show as U+FFFD.
    pub fn tag(self, name: &str) -> Option<Cow<'a, str>> {
        let tag = self.view.header.find(self.view.text, name.as_bytes())?;
        Some(as_text(tag.unescaped(self.view.text)))
    }

    /// The tags' names and values, in the order of the file. If a name is repeated, only its last tag is given.
    pub fn tags(self) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> {
        let text = self.view.text;
        self.view.header.effective().map(|tag| (as_text(tag.name_in(text).into()), as_text(tag.unescaped(text))))
    }

    /// The starting position, unless the game is unsupported or its FEN is invalid.
    pub fn start(self) -> Option<Position> {
        self.view.last().map(|_| *self.view.history.start())
    }

    /// The main line, as far as it is legal.
    pub fn moves(self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator + Clone {
        self.view.history.moves()
    }

    /// Each move of the main line, with the position that it is played in.
    pub fn plies(self) -> impl Iterator<Item = (Position, Move)> {
        self.view.history.positions().map_while(|(position, played)| Some((position, played?)))
    }

    /// The position after [`Self::moves`], if there is a [start](Self::start). This does not replay the game.
    pub fn final_position(self) -> Option<Position> {
        self.view.last().copied()
    }

    /// The comments of the main line, each with the number of plies before it, and with its
    /// white space as it is written. This is `None` unless the game comes
    /// from [`Reader::visit_with_comments`](crate::Reader::visit_with_comments).
    pub fn comments(self) -> Option<impl Iterator<Item = (usize, Cow<'a, str>)>> {
        let text = self.view.text;
        let comments = self.view.movetext.main_comments().map(|(ply, span)| (ply, as_text(span.of(text).into())));
        (self.depth == Depth::Annotations).then_some(comments)
    }

    /// The Result tag, or else the marker after the moves.
    pub fn game_result(self) -> GameResult {
        self.view.outcome()
    }

    /// The ending that the final position shows, such as checkmate or a repetition, if there is one.
    pub fn ending(self) -> Option<Ending> {
        self.view.ending()
    }

    /// Whether the game is valid.
    pub fn status(self) -> Status {
        self.view.status().unwrap_or(Status::Invalid)
    }

    /// The errors and warnings of the game's text, and of the text before it, in the order of the file.
    pub fn findings(self) -> Vec<Finding> {
        [self.label.earlier_findings.clone(), self.view.findings(self.label.origin)].concat()
    }
}

fn as_text(bytes: Cow<'_, [u8]>) -> Cow<'_, str> {
    match bytes {
        Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

impl fmt::Debug for BorrowedGame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BorrowedGame").field("number", &self.number()).finish_non_exhaustive()
    }
}
