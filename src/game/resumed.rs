//! A saved game in which play goes on, and may be taken back.

use super::{Game, Node, NodeId};
use crate::chess::notation::Error;
use crate::chess::rules::Move;

impl Game {
    /// Makes these moves the main line. A line that they leave becomes a variation if it has any annotation, and
    /// is otherwise removed, so that taking a move back never deletes what somebody wrote.
    pub(crate) fn replace_main_line(&mut self, moves: impl IntoIterator<Item = Move>) -> Result<(), Error> {
        let mut current = NodeId::ROOT;
        // Only the old main line may go. A variation is an annotation in itself.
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

    /// Ends the main line at a node. PGN has no place for a variation after the last move, so what followed
    /// becomes a variation that repeats that move. The start has no move to repeat, and keeps what follows it.
    fn set_continuation_aside(&mut self, last: NodeId) {
        let children = Vec::from_iter(self.tree.children(last));
        let (Some(parent), Some(played), false) = (self.tree.parent(last), self.tree.played(last), children.is_empty())
        else {
            return;
        };
        // The old node keeps its children, and its notes go to the new one, which takes its place in the main line.
        let twin = self.tree.attach(parent, played);
        *self.tree.notes_mut(twin) = std::mem::take(self.tree.notes_mut(last));
        let others = Vec::from_iter(self.tree.children(parent).filter(|&sibling| sibling != twin));
        self.tree.set_children(parent, &[&[twin], &others[..]].concat());
        self.measures = Default::default();
        self.ending = Default::default();
    }
}
