//! Adding the moves and notes of one game to another.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};

use super::editing::{put_in_place, refusal};
use super::kept_scores::{KeptScores, has_engine_score};
use super::tree::{Note, Notes, Tree};
use super::{Game, NodeId};
use crate::chess::notation::Error;
use crate::pgn::replay::Item;

impl Game {
    /// Adds every move, comment and NAG of another game that this one lacks. This game's lines keep their order, and
    /// its tags stay as they are. If the other game has an error, the moves before that error are added. A variation
    /// that repeats a move joins that move, and so may lengthen its line.
    ///
    /// Programs differ on whose advantage a score such as `+0.57/12` shows. So if the other game has scores,
    /// those of this kind gain an `%eval` with their value, which is read alike in any game.
    ///
    /// ```
    /// let mut games = chesstool::Reader::new("1. e4 e5 *  1. e4 {Sharp.} c5 *".as_bytes());
    /// let mut merged = games.next().unwrap()?;
    /// merged.merge(&games.next().unwrap()?)?;
    /// assert!(merged.to_pgn()?.ends_with("1. e4 {Sharp.} 1... e5 (1... c5) *\n\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the two do not start from the same position.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        let tree = self.tree_with(NodeId::ROOT)?;
        if other.start().is_none_or(|start| !start.repeats(&tree.start)) {
            return Err(refusal("the games do not start from the same position"));
        }
        let mut other = Cow::Borrowed(other);
        if other.has_score_list() {
            other.to_mut().spread_score_list()?;
        }
        self.spread_score_list()?;
        // Checking afterwards, as a repertoire does, would read all of this game again for each game that is merged.
        let added = KeptScores::of(&other);
        // The last move may have given mate, for which there is no `%eval`.
        if !added.is_empty() && self.main_line().any(|node| node.next().is_some() && has_engine_score(node)) {
            KeptScores::of(self).write(self);
        }
        if !added.is_empty() && other.nodes_with_positions().any(|(node, _)| has_engine_score(node)) {
            added.write(other.to_mut());
        }
        self.tree_with(NodeId::ROOT)?.absorb(&other.tree, &mut HeldComments::default(), |_, _| {});
        Ok(())
    }
}

/// A hash set of the notes of each node that has many, so that a merge need not compare a new note with each in turn.
/// Every note that the tree gains must pass through [`Self::admit`].
#[derive(Debug, Default)]
pub(super) struct HeldComments(HashMap<NodeId, HashSet<Vec<u8>>>);

impl HeldComments {
    /// Whether a node lacks this note. If so, the caller must add the note, since it may have been recorded as held.
    fn admit(&mut self, tree: &Tree, node: NodeId, item: Item<&[u8]>) -> bool {
        const MAX_NOTES_COMPARED: usize = 16;
        let key = |item: Item<&[u8]>| match item {
            Item::Comment(text) => [b"{", text].concat(),
            Item::Escape(line) => [b"%", line].concat(),
            Item::Nag(nag) => vec![b'$', nag],
            _ => Vec::new(),
        };
        let Notes { before, after } = tree.notes(node);
        let mut items = before.iter().chain(after).map(|&note| tree.item(note));
        if before.len() + after.len() <= MAX_NOTES_COMPARED {
            return items.all(|held| held != item);
        }
        self.0.entry(node).or_insert_with(|| items.map(key).collect()).insert(key(item))
    }
}

impl Tree {
    /// Adds the moves and notes of another tree that this one lacks. Both trees must start from the same position.
    /// `pair` is given each node of the other tree, after the node of this one that it has joined.
    pub(super) fn absorb(&mut self, other: &Self, held: &mut HeldComments, mut pair: impl FnMut(NodeId, NodeId)) {
        let mut pending = vec![(NodeId::ROOT, NodeId::ROOT, self.start)];
        while let Some((own, theirs, position)) = pending.pop() {
            self.absorb_notes(own, other, theirs, held);
            pair(own, theirs);
            let first = pending.len();
            // Two variations may start with the same move. Each child in `other` is paired with a different child
            // here, as long as one with the same move is left.
            let mut unpaired =
                VecDeque::from_iter(self.children(own).filter_map(|child| Some((self.played(child)?, child))));
            for child in other.children(theirs) {
                let Some(played) = other.played(child) else { continue };
                let counterpart = unpaired
                    .iter()
                    .position(|candidate| candidate.0 == played)
                    .and_then(|index| unpaired.remove(index))
                    .map(|candidate| candidate.1);
                pending.push((
                    counterpart.unwrap_or_else(|| self.child(own, &position, played)),
                    child,
                    position.after(played),
                ));
            }
            pending[first..].reverse();
        }
    }

    pub(super) fn absorb_notes(&mut self, own: NodeId, other: &Self, theirs: NodeId, held: &mut HeldComments) {
        let Notes { before, after } = other.notes(theirs);
        // If the move continues its line in this tree, the comments that introduce it go after the move before.
        let fork = self.parent(own).filter(|&parent| self.slot(parent).first_child == Some(own));
        for (&note, is_before) in before.iter().map(|note| (note, true)).chain(after.iter().map(|note| (note, false))) {
            let item = other.item(note);
            let holder = fork.filter(|_| is_before && !matches!(note, Note::Nag(_))).unwrap_or(own);
            if held.admit(self, holder, item) {
                let Some(note) = self.note(item) else { continue };
                let notes = self.notes_mut(holder);
                put_in_place(if is_before && fork.is_none() { &mut notes.before } else { &mut notes.after }, note);
            }
        }
    }
}
