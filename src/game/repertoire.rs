//! Merging many games into one tree for each starting position.

use foldhash::HashMap;

use super::editing::HeldComments;
use super::tree::{Note, Tree};
use super::{Game, Node, NodeId};
use crate::finding::{Edit, Span, apply_edits};
use crate::pgn::syntax::{KnownTag, profile_span};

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
        game.spell_out_profile();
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

    /// Replaces ChessBase's `%evp` by an evaluation on each move. `%evp` lists the scores of the main line, so after a
    /// merge it would be taken for the scores of a different main line.
    fn spell_out_profile(&mut self) {
        if !self.root().comments().any(|comment| profile_span(comment.as_bytes()).is_some()) {
            return;
        }
        let scores = Vec::from_iter(self.main_line().map(Node::evaluation));
        self.tree.forget_profile();
        self.measures = Default::default();
        let unscored = self.main_line().zip(scores).filter(|(node, _)| node.evaluation().is_none());
        for (id, command) in Vec::from_iter(unscored.filter_map(|(node, score)| Some((node.id(), score?.command()?)))) {
            let note = self.tree.comment(command.as_bytes());
            self.tree.notes_mut(id).after.push(note);
        }
    }
}

impl Tree {
    fn forget_profile(&mut self) {
        let mut kept = Vec::new();
        for note in std::mem::take(&mut self.notes_mut(NodeId::ROOT).after) {
            let comment = if let Note::Comment(span) = note { span.of(&self.text) } else { &[] };
            match profile_span(comment) {
                None => kept.push(note),
                Some(profile) => {
                    let rest = apply_edits(comment, Span::new(0, comment.len()), &[Edit::delete(profile)]);
                    kept.extend((!rest.trim_ascii().is_empty()).then(|| self.comment(&rest)));
                }
            }
        }
        self.notes_mut(NodeId::ROOT).after = kept;
    }
}
