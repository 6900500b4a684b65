//! A segment of an index, as a job consults it.

use std::io;
use std::sync::Arc;

use crate::finding::Severity;
use crate::pgn::replay::{Depth, GameView, Options, Parser};
use crate::pgn::syntax::{LOOKAHEAD, MAX_GAME_BYTES};
use crate::runtime::index::{Damaged, GameId, Index, Run, SegmentSearch};
use crate::runtime::io::SourceInfo;

pub(crate) struct IndexedSegment<'a> {
    pub search: SegmentSearch<'a>,
    pub(super) index: &'a Arc<Index>,
    pub(super) source_info: &'a Arc<SourceInfo>,
}

impl IndexedSegment<'_> {
    /// A game that can be read later, if it turns out to be wanted.
    pub fn stored_game(&mut self, game: GameId) -> Result<StoredGame, Damaged> {
        let run = self.search.reader.run(game, game)?;
        Ok(StoredGame { index: self.index.clone(), source_info: self.source_info.clone(), run })
    }
}

/// A game of an indexed file.
pub(crate) struct StoredGame {
    index: Arc<Index>,
    source_info: Arc<SourceInfo>,
    run: Run,
}

impl StoredGame {
    /// Which of the sources holds the game, counted from 1 in the order of the input.
    pub fn source(&self) -> u32 {
        self.source_info.id
    }

    pub fn file(&self) -> &str {
        &self.source_info.name
    }

    pub fn number(&self) -> u64 {
        self.run.start.games_before + 1
    }

    pub fn read<T>(&self, depth: Depth, take: impl FnOnce(&GameView<'_>) -> T) -> io::Result<T> {
        let mut parser = Parser::new(Options::new(Severity::Error));
        let range = self.run.range();
        for lookahead in lookaheads() {
            let text = self.index.text.read(range.start..range.end + lookahead)?;
            let mut opened = parser.open(&text, 0);
            parser.finish(&mut opened, depth);
            if opened.is_certain() || range.end + lookahead >= self.index.text.len() {
                return Ok(take(&parser.view(&opened)));
            }
        }
        Err(changed_under_index())
    }
}

/// How many bytes to read after a game, on each try. The first is nearly always enough to be sure of how the game is
/// read, but not if it has a comment that is never closed, for example.
pub(super) fn lookaheads() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(LOOKAHEAD as u64), |len| Some(4 * len)).take_while(|&len| len <= MAX_GAME_BYTES as u64)
}

pub(super) fn changed_under_index() -> io::Error {
    io::Error::other("its games are not where its index has them; it may have changed while it was being read")
}
