//! The games that the viewer goes through, which may still be arriving.

use std::io;

use crate::chess::rules::Color;
use crate::presentation::game_display::{Heading, ShownGame};

/// How many games a collection has, and whether more may arrive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GameCount {
    pub count: u64,
    pub is_growing: bool,
}

#[derive(Debug)]
pub(crate) struct OpenedGame {
    pub game: ShownGame,
    /// The step to show first.
    pub step: usize,
    /// The side to put at the bottom.
    pub viewer: Color,
    /// The game's file. `number` is the game's number in that file.
    pub file: String,
    pub number: u64,
}

/// The games that the viewer can show. Every index must be less than the extent's count.
pub(crate) trait Collection {
    fn extent(&self) -> GameCount;
    fn heading(&mut self, index: u64) -> io::Result<Heading>;
    fn open(&mut self, index: u64) -> io::Result<OpenedGame>;
    /// The game's text as it is in its file.
    fn text(&mut self, index: u64) -> io::Result<Vec<u8>>;
}
