//! Keeping engines' scores right while a game's tree changes.
//!
//! Programs differ on whose advantage a positive score shows, so all the scores of a game are read together. A new main
//! line, or the moves of another game, can therefore change how a comment that nobody has touched is read.

use super::tree::Note;
use super::{Game, Node, NodeId};
use crate::pgn::syntax::{Evaluation, needs_point_of_view};

/// Whether a move has a score that cannot be read without the rest of its game.
pub(super) fn has_engine_score(node: Node<'_>) -> bool {
    needs_point_of_view(node.comments())
}

/// The score that each node of a tree must keep, by the node's index.
#[derive(Debug, Default)]
pub(super) struct KeptScores(Vec<Option<Evaluation>>);

impl KeptScores {
    pub fn of(game: &Game) -> Self {
        if game.tree.text.is_empty() {
            return Self::default();
        }
        Self(game.tree.measures(&game.tags).into_iter().map(|measures| measures.evaluation).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn get(&self, id: NodeId) -> Option<Evaluation> {
        *self.0.get(id.index())?
    }

    /// Gives a node a score, unless it has one.
    pub fn offer(&mut self, id: NodeId, score: Option<Evaluation>) {
        let Some(score) = score else { return };
        if self.0.len() <= id.index() {
            self.0.resize(id.index() + 1, None);
        }
        self.0[id.index()].get_or_insert(score);
    }

    /// Writes the scores into the game, if it would now give any of them another value.
    pub fn restore(&self, game: &mut Game) {
        if self.is_empty() {
            return;
        }
        let now = Self::of(game);
        if self.in_tree_of(game).any(|(id, score)| now.get(id) != Some(score)) {
            self.write(game);
        }
    }

    /// Gives each move its score as an `%eval`, which comes first and so outranks the rest.
    pub fn write(&self, game: &mut Game) {
        game.measures = Default::default();
        for (id, score) in Vec::from_iter(self.in_tree_of(game)) {
            let Some(command) = score.command() else { continue };
            let note = game.tree.comment(command.as_bytes());
            let notes = &mut game.tree.notes_mut(id).after;
            notes.insert(notes.iter().take_while(|note| matches!(note, Note::Nag(_))).count(), note);
        }
    }

    fn in_tree_of(&self, game: &Game) -> impl Iterator<Item = (NodeId, Evaluation)> {
        game.tree.descendants(NodeId::ROOT).filter_map(|id| Some((id, self.get(id)?)))
    }
}
