//! From the items of movetext to a tree, and back.

use super::tree::{Note, Tree};
use super::{NodeId, Tags};
use crate::chess::rules::{History, Position};
use crate::pgn::replay::Item;
use crate::pgn::syntax::{Measures, TimingTags, WrittenMeasures};

/// A variation that is being read.
struct OpenVariation {
    /// The last node of the line that it leaves.
    outer: NodeId,
    /// The node that its first move is played from, until there is that move.
    fork: Option<NodeId>,
    leading_notes: Vec<Note>,
}

impl Tree {
    /// `last` is the position at the end of the game's main line.
    pub fn of(history: &History, last: Position, give_items: impl FnOnce(&mut dyn FnMut(Item<&[u8]>))) -> Self {
        let mut tree = Self::of_main_line(*history.start(), history.moves().collect(), last);
        tree.annotate(give_items);
        tree
    }

    /// Adds the notes and variations to a tree of the main line.
    fn annotate(&mut self, give_items: impl FnOnce(&mut dyn FnMut(Item<&[u8]>))) {
        let mut current = NodeId::ROOT;
        let mut open: Vec<OpenVariation> = Vec::new();
        give_items(&mut |item| {
            match (item, open.last_mut()) {
                (Item::Move(_), None) => current = Self::original_main_node(self.slot(current).ply as usize + 1),
                (Item::Move(played), Some(variation)) => {
                    current = self.attach(current, played);
                    if variation.fork.take().is_some() && !variation.leading_notes.is_empty() {
                        self.notes_mut(current).before = std::mem::take(&mut variation.leading_notes);
                    }
                }
                (Item::Open { replaces_move }, _) => {
                    let fork = self.parent(current).filter(|_| replaces_move).unwrap_or(current);
                    open.push(OpenVariation { outer: current, fork: Some(fork), leading_notes: Vec::new() });
                    current = fork;
                }
                (Item::Close, _) => {
                    let Some(closed) = open.pop() else { return };
                    current = closed.outer;
                    // A variation without a move is a remark.
                    for note in closed.leading_notes.into_iter().filter(|note| !matches!(note, Note::Nag(_))) {
                        self.notes_mut(current).after.push(note);
                    }
                }
                (_, variation) => {
                    let note = self.note(item);
                    match variation.filter(|variation| variation.fork.is_some()) {
                        Some(variation) => variation.leading_notes.extend(note),
                        None => self.notes_mut(current).after.extend(note),
                    }
                }
            }
        });
        // With no move to be an alternative to, a variation would pass for the game.
        if self.main_line.is_empty() {
            self.set_children(NodeId::ROOT, &[]);
        }
    }

    /// Gives the items from `first` on in the order of PGN, its variations included, each with its node.
    pub fn each_item<'a>(&'a self, first: NodeId, mut take: impl FnMut(NodeId, Item<&'a [u8]>)) {
        enum Task {
            /// A node that its line goes on with.
            Continuation(NodeId),
            /// A node that starts a variation, and those after it that do.
            Alternatives(NodeId),
            Close(NodeId),
        }
        let mut tasks = vec![Task::Continuation(first)];
        while let Some(task) = tasks.pop() {
            let (id, starts_variation) = match task {
                Task::Continuation(id) => (id, false),
                Task::Alternatives(id) => (id, true),
                Task::Close(id) => {
                    take(id, Item::Close);
                    continue;
                }
            };
            let (slot, notes) = (self.slot(id), self.notes(id));
            let (alternatives, continuation) =
                (slot.next_sibling.map(Task::Alternatives), slot.first_child.map(Task::Continuation));
            if starts_variation {
                take(id, Item::Open { replaces_move: true });
                tasks.extend([alternatives, Some(Task::Close(id)), continuation].into_iter().flatten());
            } else {
                tasks.extend([continuation, alternatives].into_iter().flatten());
            }
            notes.before.iter().for_each(|&note| take(id, self.item(note)));
            self.played(id).into_iter().for_each(|played| take(id, Item::Move(played)));
            notes.after.iter().for_each(|&note| take(id, self.item(note)));
        }
    }

    /// By the index of each node.
    pub fn measures(&self, tags: &Tags) -> Vec<Measures> {
        let comments = self.descendants(NodeId::ROOT).flat_map(|id| {
            let mover = if self.slot(id).ply % 2 == 1 { self.start.turn() } else { !self.start.turn() };
            self.notes(id).after.iter().filter_map(move |note| match note {
                Note::Comment(span) => Some((id.index(), mover, span.of(&self.text))),
                Note::Nag(_) | Note::Escape(_) => None,
            })
        });
        // A node of the main line has its ply for an index only up to the first edit of that line.
        let main_line = std::iter::successors(Some(NodeId::ROOT), |&id| self.slot(id).first_child);
        let main_places = main_line.enumerate().take_while(|(ply, id)| id.index() == *ply).count();
        let written = WrittenMeasures::read(self.len(), main_places, comments);
        let mut measures = written.measures(written.views());
        tags.discard_impossible_times(&mut measures, main_places, &self.start);
        measures
    }
}
