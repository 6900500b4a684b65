//! Merging many games into one tree for each starting position.

use foldhash::HashMap;

use super::Game;
use super::editing::HeldComments;
use crate::pgn::syntax::KnownTag;

#[derive(Debug, Default)]
pub(crate) struct Repertoire {
    /// The trees, in the order in which their starting positions first appeared.
    trees: Vec<Game>,
    /// The index of each tree, by the key of its starting position and whether it is Chess960.
    places: HashMap<(u64, bool), usize>,
    /// The notes held by each tree that a game has been merged into, by the tree's index.
    held_comments: HashMap<usize, HeldComments>,
}

impl Repertoire {
    /// Merges a game into the tree of its starting position. A tree keeps the tags on which all its games agree, so a
    /// game that is alone in its tree keeps them all.
    pub fn add(&mut self, mut game: Game) {
        let start = game.tree.start;
        let place = *self.places.entry((start.repetition_key(), start.is_chess960())).or_insert(self.trees.len());
        let Some(joined) = self.trees.get_mut(place) else { return self.trees.push(game) };
        let differs = |&(name, value): &(&str, &str)| {
            let tells_start = matches!(KnownTag::from_name(name.as_bytes()), Some(KnownTag::Fen | KnownTag::Variant));
            !tells_start && game.tag(name) != Some(value)
        };
        for name in Vec::from_iter(joined.tags().filter(differs).map(|(name, _)| name.to_owned())) {
            joined.tags.set(&name, None);
        }
        // These fail only for a game without a start, which has no moves to score.
        let _ = game.spread_score_list();
        if !self.held_comments.contains_key(&place) {
            let _ = joined.spread_score_list();
        }
        joined.tree.absorb(&game.tree, self.held_comments.entry(place).or_default());
        joined.forget_end();
    }

    /// Makes each position go on in one place only. No game may be added after this.
    pub fn join_transpositions(&mut self) {
        self.trees = super::transpositions::with_transpositions_joined(&self.trees);
    }

    pub fn trees(&self) -> &[Game] {
        &self.trees
    }
}

impl Game {
    /// Removes the result, and the tags that tell how and when the game ended.
    pub(crate) fn forget_end(&mut self) {
        self.marker = None;
        for name in ["Result", "PlyCount", "Termination"] {
            if self.tag(name).is_some() {
                self.tags.set(name, None);
            }
        }
    }
}
