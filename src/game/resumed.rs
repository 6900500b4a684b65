//! Updating a saved game when play is resumed, or moves are taken back.

use super::{Game, Node, NodeId};
use crate::chess::notation::Error;
use crate::chess::rules::Move;

impl Game {
    /// Makes these moves the main line. Where they depart from the old main line, the rest of that line becomes a
    /// variation if it has any annotation, and is otherwise removed. So taking a move back never deletes what somebody
    /// wrote.
    pub(crate) fn replace_main_line(&mut self, moves: impl IntoIterator<Item = Move>) -> Result<(), Error> {
        let mut current = NodeId::ROOT;
        // Only moves of the old main line may be removed, since a variation counts as an annotation.
        let mut is_in_old_line = true;
        for played in moves {
            let next = self.tree.slot(current).first_child;
            if is_in_old_line && next.and_then(|next| self.tree.played(next)) != Some(played) {
                self.remove_if_bare(next)?;
                is_in_old_line = false;
            }
            let child = self.add_move(current, played)?;
            if self.tree.slot(current).first_child != Some(child) {
                self.promote(child)?;
            }
            current = child;
        }
        if is_in_old_line && self.tree.children(current).count() == 1 {
            self.remove_if_bare(self.tree.slot(current).first_child)?;
        }
        self.set_continuation_aside(current);
        Ok(())
    }

    fn remove_if_bare(&mut self, first: Option<NodeId>) -> Result<(), Error> {
        let is_bare = |node: Node<'_>| {
            let notes = self.tree.notes(node.id());
            notes.before.is_empty() && notes.after.is_empty() && node.children().count() <= 1
        };
        let line = || std::iter::successors(self.node(first?), |node| node.next()).all(is_bare).then_some(first?);
        line().map_or(Ok(()), |first| self.remove(first))
    }

    /// Ends the main line at a node. PGN cannot hold a variation after the last move, so the moves that followed become
    /// a variation that repeats that move. The root has no move to repeat, so its children stay as they are.
    fn set_continuation_aside(&mut self, last: NodeId) {
        let children = Vec::from_iter(self.tree.children(last));
        let (Some(parent), Some(played), false) = (self.tree.parent(last), self.tree.played(last), children.is_empty())
        else {
            return;
        };
        // The old node keeps its children, and its notes go to the new one, which takes its place in the main line.
        let copy = self.tree.attach(parent, played);
        *self.tree.notes_mut(copy) = std::mem::take(self.tree.notes_mut(last));
        let others = Vec::from_iter(self.tree.children(parent).filter(|&sibling| sibling != copy));
        self.tree.set_children(parent, &[&[copy], &others[..]].concat());
        self.measures = Default::default();
        self.ending = Default::default();
    }
}
