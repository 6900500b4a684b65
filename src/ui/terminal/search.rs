//! Looking through a collection for words, a little at a time.

use std::io;

use memchr::memmem;

use super::{Collection, Edits};
use crate::presentation::game_display::{Run, ShownGame};
use crate::query::folded;

/// Searching this many games takes a few hundredths of a second, after which the viewer checks for input again.
const GAMES_AT_A_TIME: usize = 4000;

#[derive(Debug)]
pub(super) struct WordSearch {
    words: Vec<String>,
    /// The search starts after this game, and wraps round to end with it.
    origin: u64,
    pub next: u64,
    has_gone_round: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum SearchProgress {
    Found(u64),
    NotFound,
    Unfinished,
}

impl WordSearch {
    pub fn new(query: &str, origin: u64) -> Self {
        let words = query.split_whitespace().map(folded).collect();
        Self { words, origin, next: origin + 1, has_gone_round: false }
    }

    fn is_met_by(&self, text: &[u8]) -> bool {
        let text = folded(&String::from_utf8_lossy(text));
        self.words.iter().all(|word| memmem::find(text.as_bytes(), word.as_bytes()).is_some())
    }

    pub fn advance(&mut self, games: &mut dyn Collection, edits: &Edits) -> io::Result<SearchProgress> {
        let extent = games.extent();
        for _ in 0..GAMES_AT_A_TIME {
            if self.has_gone_round && self.next > self.origin {
                return Ok(SearchProgress::NotFound);
            }
            if self.next >= extent.count && extent.is_growing {
                break;
            }
            if self.next >= extent.count {
                self.next = 0;
                self.has_gone_round = true;
            }
            let edited = edits.get(self.next).map(|game| Ok(game.to_string().into_bytes()));
            if self.is_met_by(&edited.unwrap_or_else(|| games.text(self.next))?) {
                return Ok(SearchProgress::Found(self.next));
            }
            self.next += 1;
        }
        Ok(SearchProgress::Unfinished)
    }

    /// The move before the first comment that has all the words.
    pub fn step_in(&self, game: &ShownGame) -> Option<usize> {
        let mut last = 0;
        for run in game.paragraphs.iter().flat_map(|paragraph| &paragraph.runs) {
            match run {
                Run::Move { step, .. } => last = *step,
                Run::Comment(text) if self.is_met_by(text.as_bytes()) => return Some(last),
                _ => {}
            }
        }
        None
    }
}
