//! Merging many games into one tree for each starting position.

use foldhash::HashMap;

use super::Game;
use super::kept_scores::KeptScores;
use super::merging::HeldComments;
use crate::pgn::syntax::KnownTag;

#[derive(Debug, Default)]
pub(crate) struct Repertoire {
    /// The trees, in the order in which their starting positions first appeared.
    trees: Vec<Game>,
    /// The index of each tree, by the key of its starting position and whether it is Chess960.
    places: HashMap<(u64, bool), usize>,
    /// The notes and scores held by each tree that a game has been merged into, by the tree's index.
    held: HashMap<usize, (HeldComments, KeptScores)>,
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
        let (comments, scores) = self.held.entry(place).or_insert_with(|| {
            let _ = joined.spread_score_list();
            (HeldComments::default(), KeptScores::of(joined))
        });
        let added = KeptScores::of(&game);
        joined.tree.absorb(&game.tree, comments, |own, theirs| scores.offer(own, added.get(theirs)));
        joined.forget_end();
    }

    pub fn into_trees(mut self) -> Vec<Game> {
        for (place, (_, scores)) in self.held {
            scores.restore(&mut self.trees[place]);
        }
        self.trees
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
