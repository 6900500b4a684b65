//! Copying games to an output.

use std::fs::File;
use std::io::{self, Read};

use super::Output;
use crate::formats::export::{CopiedGames, Joiner, Provenance, TextEnd};

/// A file of games that are copied as they were.
pub(crate) struct GameWriter {
    pub output: Output,
    joiner: Joiner,
    /// Whether the file is for lines of FEN or EPD, once its name or its first record has settled that.
    holds_positions: Option<bool>,
    is_named: bool,
}

impl GameWriter {
    pub fn new(output: Output) -> Self {
        Self::named(output, None)
    }

    /// A writer for a file with this extension, which takes only what the extension promises.
    pub fn named(output: Output, extension: Option<&str>) -> Self {
        let holds_positions = match extension {
            Some("epd" | "fen") => Some(true),
            Some("pgn") => Some(false),
            _ => None,
        };
        Self { output, joiner: Joiner::default(), holds_positions, is_named: holds_positions.is_some() }
    }

    /// Fails if games and lines of positions would share the file, since no program could read both back.
    fn admit(&mut self, text: &[u8], provenance: Provenance) -> io::Result<()> {
        let is_position = provenance.finish == TextEnd::Position;
        let is_neutral = provenance.finish == TextEnd::Line || text.trim_ascii_start().is_empty();
        if is_neutral || *self.holds_positions.get_or_insert(is_position) == is_position {
            return Ok(());
        }
        Err(io::Error::other(match (self.is_named, is_position) {
            (false, _) => {
                "games and lines of FEN or EPD cannot be copied to one file; `chesstool convert --to pgn` joins them"
            }
            (true, true) => {
                "lines of FEN or EPD are copied as they are, so not to a .pgn file; `chesstool convert` makes PGN of them"
            }
            (true, false) => {
                "this command writes PGN, not epd or fen; `chesstool positions` takes the same selection and writes those"
            }
        }))
    }

    /// `overflow` holds the rest of the last game, if that game was too large to keep in memory.
    pub fn write(&mut self, games: &CopiedGames, overflow: Option<File>) -> io::Result<()> {
        games.first().map(|(text, provenance)| self.admit(text, provenance)).transpose()?;
        self.joiner.write_all(&mut self.output, games)?;
        self.continue_with(overflow)
    }

    pub fn write_one(&mut self, text: &[u8], provenance: Provenance, overflow: Option<impl Read>) -> io::Result<()> {
        self.admit(text, provenance)?;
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
