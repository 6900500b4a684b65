//! Reading the surveyed games again.

use std::io;

use crate::formats::export::{Provenance, TextEnd};
use crate::pgn::checks::Usual;
use crate::pgn::replay::{Depth, GameView, Layout, Options, Parser};
use crate::runtime::io::{GameWriter, Store};

/// How much of a game is loaded to copy it. The rest of a larger game is streamed.
const BYTES_AT_ONCE: u64 = 1 << 20;

/// The surveyed games, by their index. Those of the input come first, and those of the reference after them.
pub(super) struct StoredGames {
    pub store: Store,
    pub provenances: Vec<Provenance>,
    pub input_len: usize,
    pub input_options: Options,
}

/// Loads and parses one stored game at a time.
pub(super) struct GameLoader<'a> {
    pub games: &'a StoredGames,
    input_parser: Parser,
    reference_parser: Parser,
    text: Vec<u8>,
}

impl StoredGames {
    pub fn is_reference(&self, index: usize) -> bool {
        index >= self.input_len
    }

    pub fn loader(&self) -> GameLoader<'_> {
        GameLoader {
            games: self,
            input_parser: Parser::new(self.input_options),
            reference_parser: Parser::new(Options {
                usual: Usual::playing(self.input_options.usual.rules),
                ..Options::new(self.input_options.least)
            }),
            text: Vec::new(),
        }
    }
}

impl GameLoader<'_> {
    pub fn read(&mut self, index: usize, depth: Depth) -> io::Result<GameView<'_>> {
        self.games.store.load(self.games.provenances[index], u64::MAX, &mut self.text)?;
        let parser = if self.games.is_reference(index) { &mut self.reference_parser } else { &mut self.input_parser };
        parser.options.layout = match self.games.provenances[index].finish {
            TextEnd::Line => Layout::MoveLines,
            TextEnd::Position => Layout::PositionLines,
            _ => Layout::Pgn,
        };
        Ok(parser.read(&self.text, 0, depth))
    }

    pub fn copy(&mut self, index: usize, writer: &mut GameWriter) -> io::Result<()> {
        let provenance = self.games.provenances[index];
        let rest = self.games.store.load(provenance, BYTES_AT_ONCE, &mut self.text)?;
        let loaded = Provenance { end: provenance.start + self.text.len() as u64, ..provenance };
        writer.write_one(&self.text, loaded, (loaded != provenance).then_some(rest))
    }
}
