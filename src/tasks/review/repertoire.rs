//! Where a game leaves a repertoire.

use foldhash::HashMap;

use crate::chess::notation::{Language, numbered, san, whole_move};
use crate::chess::rules::{History, Move, Position};
use crate::finding::listed;
use crate::game::{Opening, opening_of};
use crate::pgn::replay::{GameView, Item, Visit};

/// Each position of a repertoire, by its key, with the moves that go on from it.
#[derive(Debug, Default)]
pub(crate) struct RepertoireLines(HashMap<u64, Vec<Move>>);

/// The move with which a game leaves the repertoire.
#[derive(Debug, Clone)]
pub(crate) struct Deviation {
    /// The move's ply, counted from 1.
    pub ply: usize,
    pub position: Position,
    pub played: Move,
    /// The moves that the repertoire has in this position, in SAN.
    pub book: Vec<String>,
    /// The last named opening before the move.
    pub opening: Option<Opening>,
}

impl RepertoireLines {
    /// Adds the moves of a game, including its variations.
    pub fn add(&mut self, game: &GameView<'_>) {
        for Visit { item, position, .. } in game.movetext.walk(game.history.start()) {
            if let Item::Move(played) = item {
                self.learn(position.repetition_key(), Some(played).filter(|played| !played.is_null()));
                self.learn(position.after(played).repetition_key(), None);
            }
        }
    }

    fn learn(&mut self, key: u64, moves: impl IntoIterator<Item = Move>) {
        let known = self.0.entry(key).or_default();
        for played in moves {
            if !known.contains(&played) {
                known.push(played);
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, moves)| self.learn(key, moves));
    }

    /// The key of each position.
    pub fn into_positions(self) -> foldhash::HashSet<u64> {
        self.0.into_keys().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Finds the move played from the game's last position that is in the repertoire, by any move order. There is no
    /// deviation if the repertoire or the game ends in that position.
    pub(super) fn deviation(&self, history: &History) -> Option<Deviation> {
        let known = |(ply, (position, played)): (usize, (Position, _))| {
            Some((ply, position, played, self.0.get(&position.repetition_key())?))
        };
        let (ply, position, played, book) = history.positions().enumerate().filter_map(known).last()?;
        let book = Vec::from_iter(book.iter().map(|&known| san(&position, known)));
        let opening = opening_of(&History::of(*history.start(), history.moves().take(ply)).0, &position);
        played.filter(|_| !book.is_empty()).map(|played| Deviation { ply: ply + 1, position, played, book, opening })
    }
}

impl Deviation {
    pub fn label(&self) -> String {
        numbered(&self.position, self.played)
    }

    /// Whether a comment is a [`Self::sentence`] to which nobody has added a word.
    pub(super) fn is_sentence(comment: &[u8]) -> bool {
        let words = Vec::from_iter(str::from_utf8(comment).unwrap_or_default().split_ascii_whitespace());
        let ["White" | "Black", "left", "the", "repertoire", "with", _, "it", "has", book @ ..] = &words[..] else {
            return false;
        };
        let is_move =
            |word: &str| whole_move(word.trim_end_matches([',', '.']).as_bytes(), &Language::ENGLISH).is_some();
        book.iter().all(|&word| word == "or" || is_move(word))
    }

    pub fn sentence(&self) -> String {
        format!(
            "{} left the repertoire with {}; it has {}.",
            self.position.turn(),
            self.label(),
            listed(&self.book, "or")
        )
    }
}
