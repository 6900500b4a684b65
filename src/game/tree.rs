//! The moves of a game with their notes, in one flat arena. Nothing here recurses.

use std::num::NonZeroU32;
use std::sync::OnceLock;

use super::comment_words::comment_words;
use crate::chess::rules::{Move, Position};
use crate::finding::Span;
use crate::pgn::replay::Item;

/// Identifies a [`Node`](crate::Node) of one game, and stays valid through edits until that node is removed. An
/// identifier is only an index, so in another game it refers to some other node, or to none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// The start of any game, before its first move.
    pub const ROOT: Self = Self(NonZeroU32::MIN);

    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    pub(super) fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

/// One node of the tree, with its links to the others.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Slot {
    /// The parent, and the move played from it. This is `None` for the root, and for a node that was removed.
    pub link: Option<(NodeId, Move)>,
    pub first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    pub next_sibling: Option<NodeId>,
    pub ply: u32,
    /// An index into the tree's notes, counted from 1.
    notes: Option<NonZeroU32>,
}

/// The annotations of a move.
#[derive(Debug, Clone, Default)]
pub(super) struct Notes {
    /// The notes before the move. Only the first move of a variation has any.
    pub before: Vec<Note>,
    pub after: Vec<Note>,
}

/// A comment, a NAG or a `%` escape line. The spans point into the tree's text.
#[derive(Debug, Clone, Copy)]
pub(super) enum Note {
    Comment(Span),
    Nag(u8),
    Escape(Span),
}

#[derive(Debug, Clone)]
pub(super) struct Tree {
    pub start: Position,
    /// The nodes. They are built from the main line when first needed, since many programs ask only for its moves.
    slots: OnceLock<Vec<Slot>>,
    notes: Vec<Notes>,
    /// The text of all the comments and escape lines.
    pub text: Vec<u8>,
    pub main_line: Vec<Move>,
    /// The last node of the main line, and its position.
    pub tip: (NodeId, Position),
    /// The node last added, and its position, so that a line is built in linear time.
    latest: (NodeId, Position),
}

static NO_NOTES: Notes = Notes { before: Vec::new(), after: Vec::new() };

impl Tree {
    pub fn new(start: Position) -> Self {
        Self::of_main_line(start, Vec::new(), start)
    }

    /// A tree with no notes or variations. `last` is the position that the moves reach.
    pub fn of_main_line(start: Position, main_line: Vec<Move>, last: Position) -> Self {
        let tip = (NodeId::at(main_line.len()), last);
        Self { start, slots: OnceLock::new(), notes: Vec::new(), text: Vec::new(), main_line, tip, latest: tip }
    }

    fn slots(&self) -> &[Slot] {
        let plies = self.main_line.len();
        let slot = |ply: usize| {
            let child = (ply < plies).then(|| NodeId::at(ply + 1));
            let link = ply.checked_sub(1).map(|before| (NodeId::at(before), self.main_line[before]));
            Slot { link, first_child: child, last_child: child, next_sibling: None, ply: ply as u32, notes: None }
        };
        self.slots.get_or_init(|| (0..=plies).map(slot).collect())
    }

    fn slots_mut(&mut self) -> &mut Vec<Slot> {
        self.slots();
        self.slots.get_mut().expect("the slots have just been made")
    }

    /// The node after so many plies of the main line that the tree was made with.
    pub fn original_main_node(ply: usize) -> NodeId {
        NodeId::at(ply)
    }

    /// The number of nodes, including those that were removed.
    pub fn len(&self) -> usize {
        self.slots().len()
    }

    pub fn contains(&self, id: NodeId) -> bool {
        id == NodeId::ROOT || self.slots().get(id.index()).is_some_and(|slot| slot.link.is_some())
    }

    pub fn slot(&self, id: NodeId) -> &Slot {
        &self.slots()[id.index()]
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.slot(id).link.map(|(parent, _)| parent)
    }

    pub fn played(&self, id: NodeId) -> Option<Move> {
        self.slot(id).link.map(|(_, played)| played)
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.slot(id).first_child, |&child| self.slot(child).next_sibling)
    }

    /// A node and all that follow from it, each before its children.
    pub fn descendants(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(top), move |&id| {
            let ancestors = || std::iter::successors(Some(id), |&id| self.parent(id)).take_while(|&id| id != top);
            self.slot(id).first_child.or_else(|| ancestors().find_map(|id| self.slot(id).next_sibling))
        })
    }

    pub fn position(&self, mut id: NodeId) -> Position {
        let mut moves = Vec::new();
        let known = loop {
            match (self.slot(id).link, [self.tip, self.latest].into_iter().find(|known| known.0 == id)) {
                (_, Some((_, position))) => break position,
                (None, None) => break self.start,
                (Some((parent, played)), None) => {
                    moves.push(played);
                    id = parent;
                }
            }
        };
        moves.into_iter().rev().fold(known, |position, played| position.after(played))
    }

    pub fn notes(&self, id: NodeId) -> &Notes {
        self.slot(id).notes.map_or(&NO_NOTES, |index| &self.notes[index.get() as usize - 1])
    }

    pub fn notes_mut(&mut self, id: NodeId) -> &mut Notes {
        let unused = NonZeroU32::MIN.saturating_add(self.notes.len() as u32);
        let index = *self.slots_mut()[id.index()].notes.get_or_insert(unused);
        if index == unused {
            self.notes.push(Notes::default());
        }
        &mut self.notes[index.get() as usize - 1]
    }

    /// Adds a node as the last child of `parent`. This does not update `main_line` or `tip`.
    pub fn attach(&mut self, parent: NodeId, played: Move) -> NodeId {
        let id = NodeId::at(self.slots().len());
        let slot = Slot { link: Some((parent, played)), ply: self.slot(parent).ply + 1, ..Slot::default() };
        self.slots_mut().push(slot);
        match self.slots_mut()[parent.index()].last_child.replace(id) {
            Some(previous) => self.slots_mut()[previous.index()].next_sibling = Some(id),
            None => self.slots_mut()[parent.index()].first_child = Some(id),
        }
        id
    }

    /// The child that a legal move leads to, which is added if need be. `position` is the parent's.
    pub fn child(&mut self, parent: NodeId, position: &Position, played: Move) -> NodeId {
        let known = self.children(parent).find(|&child| self.played(child) == Some(played));
        self.latest = (known.unwrap_or_else(|| self.attach(parent, played)), position.after(played));
        if parent == self.tip.0 {
            self.main_line.push(played);
            self.tip = self.latest;
        }
        self.latest.0
    }

    /// Makes these the children of a node, in this order, and removes its others with all that follows them.
    pub fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        let old: Vec<NodeId> = self.children(parent).collect();
        let mut kept = children.to_vec();
        kept.sort_unstable();
        for &dropped in old.iter().filter(|child| kept.binary_search(child).is_err()) {
            for id in Vec::from_iter(self.descendants(dropped)) {
                self.slots_mut()[id.index()] = Slot::default();
            }
        }
        let slot = &mut self.slots_mut()[parent.index()];
        slot.first_child = children.first().copied();
        slot.last_child = children.last().copied();
        for (index, child) in children.iter().enumerate() {
            self.slots_mut()[child.index()].next_sibling = children.get(index + 1).copied();
        }
        self.settle_first_child(parent);
        self.retrace_main_line();
    }

    /// Moves the notes that stand before a node's first child, since PGN allows such notes only at the start of a
    /// variation. Comments and escape lines go after the parent, and NAGs after the child.
    pub fn settle_first_child(&mut self, parent: NodeId) {
        let Some(first) = self.slot(parent).first_child.filter(|&first| !self.notes(first).before.is_empty()) else {
            return;
        };
        for note in std::mem::take(&mut self.notes_mut(first).before) {
            self.notes_mut(if matches!(note, Note::Nag(_)) { first } else { parent }).after.push(note);
        }
    }

    fn retrace_main_line(&mut self) {
        self.main_line.clear();
        self.tip = (NodeId::ROOT, self.start);
        while let Some(next) = self.slot(self.tip.0).first_child
            && let Some(played) = self.played(next)
        {
            self.main_line.push(played);
            self.tip = (next, self.tip.1.after(played));
        }
        self.latest = self.tip;
    }

    /// Stores a comment in the tree's text, spaced as the writer would space it.
    pub fn comment(&mut self, comment: &[u8]) -> Note {
        let start = self.text.len();
        for (gap, word) in comment_words(comment) {
            self.text.extend_from_slice(gap.spelling());
            self.text.extend_from_slice(word);
        }
        Note::Comment(Span::new(start, self.text.len()))
    }

    pub fn escape(&mut self, line: &[u8]) -> Note {
        let start = self.text.len();
        self.text.extend_from_slice(line.trim_ascii_end());
        Note::Escape(Span::new(start, self.text.len()))
    }

    /// Stores an item as a note, unless it is a move or a bracket.
    pub fn note(&mut self, item: Item<&[u8]>) -> Option<Note> {
        match item {
            Item::Comment(comment) => Some(self.comment(comment)),
            Item::Escape(line) => Some(self.escape(line)),
            Item::Nag(nag) => Some(Note::Nag(nag)),
            Item::Move(_) | Item::Open { .. } | Item::Close => None,
        }
    }

    pub fn item(&self, note: Note) -> Item<&[u8]> {
        match note {
            Note::Comment(span) => Item::Comment(span.of(&self.text)),
            Note::Escape(span) => Item::Escape(span.of(&self.text)),
            Note::Nag(nag) => Item::Nag(nag),
        }
    }
}
