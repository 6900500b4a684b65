//! Building a tree from the items of movetext, and turning a tree back into items.

use super::tree::{Note, Tree};
use super::{NodeId, Tags};
use crate::chess::rules::{History, Position};
use crate::pgn::replay::Item;
use crate::pgn::syntax::{Measures, TimingTags, WrittenMeasures};

/// A variation that is being read.
struct OpenVariation {
    /// The node of the enclosing line at which reading resumes when the variation closes.
    outer: NodeId,
    /// The node that the variation's first move is played from. This becomes `None` once that move is read.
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
                    // A variation without a move is treated as a comment on the enclosing line.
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
        // If the main line has no move, a variation would be taken for the main line, so it is dropped.
        if self.main_line.is_empty() {
            self.set_children(NodeId::ROOT, &[]);
        }
    }

    /// Calls `take` with each item and its node, from `first` onwards and in the order of PGN, variations included.
    pub fn each_item<'a>(&'a self, first: NodeId, mut take: impl FnMut(NodeId, Item<&'a [u8]>)) {
        enum Visit {
            /// A node that continues its line.
            Continuation(NodeId),
            /// A node that starts a variation. Its later siblings follow as further variations.
            Alternatives(NodeId),
            Close(NodeId),
        }
        let mut stack = vec![Visit::Continuation(first)];
        while let Some(visit) = stack.pop() {
            let (id, starts_variation) = match visit {
                Visit::Continuation(id) => (id, false),
                Visit::Alternatives(id) => (id, true),
                Visit::Close(id) => {
                    take(id, Item::Close);
                    continue;
                }
            };
            let slot = self.slot(id);
            let notes = self.notes(id);
            let alternatives = slot.next_sibling.map(Visit::Alternatives);
            let continuation = slot.first_child.map(Visit::Continuation);
            if starts_variation {
                take(id, Item::Open { replaces_move: true });
                stack.extend([alternatives, Some(Visit::Close(id)), continuation].into_iter().flatten());
            } else {
                stack.extend([continuation, alternatives].into_iter().flatten());
            }
            notes.before.iter().for_each(|&note| take(id, self.item(note)));
            self.played(id).into_iter().for_each(|played| take(id, Item::Move(played)));
            notes.after.iter().for_each(|&note| take(id, self.item(note)));
        }
    }

    /// The clocks and evaluations in the comments, by node index.
    pub fn measures(&self, tags: &Tags) -> Vec<Measures> {
        // The scores are read with the main line's first, which an edit may have left anywhere among the nodes.
        let mut places = vec![None; self.len()];
        let mut count = 0;
        let main_line = || std::iter::successors(Some(NodeId::ROOT), |&id| self.slot(id).first_child);
        for id in main_line().chain(self.descendants(NodeId::ROOT)) {
            places[id.index()].get_or_insert_with(|| {
                count += 1;
                count - 1
            });
        }
        let places = &places;
        let comments = self.descendants(NodeId::ROOT).flat_map(|id| {
            let mover = if self.slot(id).ply % 2 == 1 { self.start.turn() } else { !self.start.turn() };
            self.notes(id).after.iter().filter_map(move |note| match note {
                Note::Comment(span) => Some((places[id.index()]?, mover, span.of(&self.text))),
                Note::Nag(_) | Note::Escape(_) => None,
            })
        });
        let main_places = main_line().count();
        let written = WrittenMeasures::read(count, main_places, comments);
        let mut measures = written.measures(written.views());
        tags.discard_impossible_times(&mut measures, main_places, &self.start);
        places.iter().map(|place| place.map_or_else(Measures::default, |place| measures[place])).collect()
    }
}
