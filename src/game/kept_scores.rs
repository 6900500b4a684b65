//! Keeping engines' scores right while a game's tree changes.
//!
//! Programs differ on whose advantage a positive score shows, so all the scores of a game are read together. A new main
//! line, or the moves of another game, can therefore change how a comment that nobody has touched is read.

use super::tree::{Note, Tree};
use super::{Game, Node, NodeId};
use crate::pgn::replay::Item;
use crate::pgn::syntax::{Evaluation, Measures, needs_point_of_view};

/// Whether a move has a score that cannot be read without the rest of its game.
pub(super) fn has_engine_score(node: Node<'_>) -> bool {
    needs_point_of_view(node.comments())
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum KeptScore {
    Known(Evaluation),
    /// A score is written, but its game does not show whose advantage it gives.
    Doubtful,
}

/// The score that each node of a tree must keep, by the node's index.
#[derive(Debug, Default)]
pub(super) struct KeptScores(Vec<Option<KeptScore>>);

impl KeptScores {
    pub fn of(game: &Game) -> Self {
        if game.tree.text.is_empty() {
            return Self::default();
        }
        let kept = |(index, measures): (usize, Measures)| match measures.evaluation {
            Some(score) => Some(KeptScore::Known(score)),
            None => game.node(NodeId::at(index)).is_some_and(has_engine_score).then_some(KeptScore::Doubtful),
        };
        Self(game.tree.measures(&game.tags).into_iter().enumerate().map(kept).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn get(&self, id: NodeId) -> Option<KeptScore> {
        *self.0.get(id.index())?
    }

    /// Gives a node a score, unless it has a known one.
    pub fn offer(&mut self, id: NodeId, score: Option<KeptScore>) {
        if score.is_none() || matches!(self.get(id), Some(KeptScore::Known(_))) {
            return;
        }
        if self.0.len() <= id.index() {
            self.0.resize(id.index() + 1, None);
        }
        self.0[id.index()] = score;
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

    /// Gives each move its known score as an `%eval`, which comes first and so outranks the rest. A doubtful score that
    /// would then be given a value is marked as unclear.
    pub fn write(&self, game: &mut Game) {
        game.measures = Default::default();
        let mut doubtful = Vec::new();
        for (id, score) in Vec::from_iter(self.in_tree_of(game)) {
            match score {
                KeptScore::Known(score) => put_first(&mut game.tree, id, score),
                KeptScore::Doubtful => doubtful.push(id),
            }
        }
        if !doubtful.is_empty() {
            let now = Self::of(game);
            doubtful.retain(|&id| now.get(id) != Some(KeptScore::Doubtful));
            doubtful.into_iter().for_each(|id| mark_as_unclear(&mut game.tree, id));
        }
    }

    fn in_tree_of(&self, game: &Game) -> impl Iterator<Item = (NodeId, KeptScore)> {
        game.tree.descendants(NodeId::ROOT).filter_map(|id| Some((id, self.get(id)?)))
    }
}

/// Makes a score's `%eval` the first comment of a move, unless it is that already.
fn put_first(tree: &mut Tree, id: NodeId, score: Evaluation) {
    let Some(command) = score.command() else { return };
    let notes = &tree.notes(id).after;
    let place = notes.iter().take_while(|note| matches!(note, Note::Nag(_))).count();
    if notes.get(place).is_none_or(|&first| tree.item(first) != Item::Comment(command.as_bytes())) {
        let note = tree.comment(command.as_bytes());
        tree.notes_mut(id).after.insert(place, note);
    }
}

/// Turns a move's engine scores into plain text. A score is read only at the start of its comment, or in an `%eval`.
fn mark_as_unclear(tree: &mut Tree, id: NodeId) {
    for place in 0..tree.notes(id).after.len() {
        let Item::Comment(old) = tree.item(tree.notes(id).after[place]) else { continue };
        if needs_point_of_view(std::iter::once(String::from_utf8_lossy(old))) {
            let mut new = b"Unclear for which side: ".to_vec();
            new.extend((0..old.len()).filter(|&at| !old[at..].starts_with(b"%eval")).map(|at| old[at]));
            tree.notes_mut(id).after[place] = tree.comment(&new);
        }
    }
}
