//! Copying games to an output.

use std::fs::File;
use std::io::{self, Read};

use super::Output;
use crate::formats::export::{CopiedGames, Joiner, Provenance};

/// A file of games that are copied as they were.
pub(crate) struct GameWriter {
    pub output: Output,
    joiner: Joiner,
}

impl GameWriter {
    pub fn new(output: Output) -> Self {
        Self { output, joiner: Joiner::default() }
    }

    /// `overflow` holds the rest of the last game, if that game was too large to keep in memory.
    pub fn write(&mut self, games: &CopiedGames, overflow: Option<File>) -> io::Result<()> {
        self.joiner.write_all(&mut self.output, games)?;
        self.continue_with(overflow)
    }

    pub fn write_one(&mut self, text: &[u8], provenance: Provenance, overflow: Option<impl Read>) -> io::Result<()> {
        self.joiner.write(&mut self.output, text, provenance)?;
        self.continue_with(overflow)
    }

    fn continue_with(&mut self, overflow: Option<impl Read>) -> io::Result<()> {
        if let Some(mut rest) = overflow {
            self.joiner.note_continuation(io::copy(&mut rest, &mut self.output)?);
        }
        Ok(())
    }
}
