//! Joining many games into a tree for each start.

use foldhash::HashMap;

use super::editing::HeldComments;
use super::tree::{Note, Tree};
use super::{Game, Node, NodeId};
use crate::finding::{Edit, Span, apply_edits};
use crate::pgn::syntax::{KnownTag, profile_span};

#[derive(Debug, Default)]
pub(crate) struct Repertoire {
    /// In the order in which their starts first came.
    trees: Vec<Game>,
    /// By the key of the start, and whether it is one of Chess960.
    places: HashMap<(u64, bool), usize>,
    /// For each tree that a game has joined.
    held_comments: HashMap<usize, HeldComments>,
}

impl Repertoire {
    /// A tree keeps the tags on which all its games agree. A game that is alone in its tree keeps them all.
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

    pub fn trees(&self) -> &[Game] {
        &self.trees
    }
}

impl Game {
    /// Removes what tells how and when it ended.
    pub(crate) fn forget_end(&mut self) {
        self.marker = None;
        for name in ["Result", "PlyCount", "Termination"] {
            if self.tag(name).is_some() {
                self.tags.set(name, None);
            }
        }
    }

    /// ChessBase's `%evp` scores the main line, and would pass for the scores of another. So each move gets its own.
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
