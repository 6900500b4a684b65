//! The library's game, which owns what it holds.

use super::{GameView, Status};
use crate::finding::{Finding, Location};
use crate::pgn::{Locator, Outcome};
use crate::rules::{Ending, Move, Position};

/// A game that has been replayed: its tags, its main line, and what is wrong with it.
///
/// Variations are checked, but they and the comments are not kept.
///
/// ```
/// use chesstool::{Ending, Reader, Status};
///
/// let pgn = "[White \"Fool\"]\n\n1. f3 e5 2. g4 Qh4# 0-1";
/// let game = Reader::new(pgn.as_bytes()).next().unwrap()?;
/// assert_eq!(game.tag("white"), Some("Fool"));
/// assert_eq!((game.status(), game.moves().len(), game.result()), (Status::Valid, 4, "0-1"));
/// assert_eq!(game.ending(), Some(Ending::Checkmate));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Game {
    tags: Vec<(String, String)>,
    /// The first and the last position.
    ends: Option<(Position, Position)>,
    moves: Vec<Move>,
    outcome: Outcome,
    ending: Option<Ending>,
    status: Status,
    pub(super) findings: Vec<Finding>,
}

impl Game {
    /// `origin` is where the view's own span starts.
    pub(super) fn new(view: &GameView<'_>, origin: Location) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut locator = Locator::new(view.span.of(view.text));
        Self {
            tags: view
                .header
                .effective()
                .map(|tag| (text(tag.name.of(view.text)), text(&tag.unescaped(view.text))))
                .collect(),
            ends: view.last().map(|last| (*view.history.start(), *last)),
            moves: view.history.moves().collect(),
            outcome: view.outcome(),
            ending: view.ending(),
            status: view.status().unwrap_or(Status::Invalid),
            findings: view
                .faults
                .iter()
                .map(|fault| fault.finding(origin.plus(locator.locate(fault.span.start - view.span.start))))
                .collect(),
        }
    }

    /// The value of a tag, named in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Names and values, in the order of the file. Of tags with one name, only the last is here.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The starting position, unless the game is unsupported or its FEN is invalid.
    pub fn start(&self) -> Option<Position> {
        self.ends.map(|(start, _)| start)
    }

    /// The position after [`Self::moves`], if there is a [start](Self::start).
    pub fn final_position(&self) -> Option<Position> {
        self.ends.map(|(_, last)| last)
    }

    /// The main line, as far as it is legal.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The Result tag, else the closing marker: `1-0`, `0-1`, `1/2-1/2`, `*`, or `0-0` if both lost.
    pub fn result(&self) -> &str {
        self.outcome.name()
    }

    /// What the final position shows, repetitions included.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Whether the game is valid.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Its errors and warnings, and those of the text before it, in the order of the file.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}
