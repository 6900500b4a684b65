//! A game's moves and annotations as a flat list in text order, so that nested variations need no recursion.

use crate::chess::rules::{Move, Position};
use crate::finding::Span;

/// One element of a game's movetext.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item<Text = Span> {
    Move(Move),
    Comment(Text),
    Nag(u8),
    /// An escape line, which starts with `%`. The text includes the `%`.
    Escape(Text),
    /// The start of a variation. It replaces the move before it, unless the enclosing line has no move yet.
    Open {
        replaces_move: bool,
    },
    Close,
}

impl Item {
    /// The same item, with its span replaced by the text that the span points to.
    pub fn within(self, text: &[u8]) -> Item<&[u8]> {
        match self {
            Self::Move(played) => Item::Move(played),
            Self::Comment(span) => Item::Comment(span.of(text)),
            Self::Nag(nag) => Item::Nag(nag),
            Self::Escape(span) => Item::Escape(span.of(text)),
            Self::Open { replaces_move } => Item::Open { replaces_move },
            Self::Close => Item::Close,
        }
    }
}

/// Keeps track of the position through the items of a game.
#[derive(Debug, Clone)]
pub(crate) struct Walk {
    /// The positions before and after the last move, and the number of plies up to the latter.
    line: (Position, Position, usize),
    outer: Vec<(Position, Position, usize)>,
}

impl Walk {
    pub fn new(start: &Position) -> Self {
        Self { line: (*start, *start, 0), outer: Vec::new() }
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.line.1
    }

    /// Steps over an item, and returns a position with its number of plies from the start of the game. That is the
    /// position before the item if it is a move, the position in the line being entered or resumed if it is a bracket,
    /// and otherwise the current position.
    #[inline]
    pub fn pass<Text>(&mut self, item: &Item<Text>) -> (Position, usize) {
        let line = &mut self.line;
        match *item {
            Item::Move(played) => {
                *line = (line.1, line.1.after(played), line.2 + 1);
                return (line.0, line.2 - 1);
            }
            Item::Open { replaces_move } => {
                self.outer.push(*line);
                if replaces_move {
                    *line = (line.0, line.0, line.2 - 1);
                }
            }
            Item::Close => *line = self.outer.pop().unwrap_or(*line),
            Item::Comment(_) | Item::Nag(_) | Item::Escape(_) => {}
        }
        (line.1, line.2)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Movetext {
    items: Vec<Item>,
}

/// An item, with the position and the ply that [`Walk::pass`] returns for it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Visit {
    pub item: Item,
    pub position: Position,
    pub ply: usize,
}

impl Movetext {
    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn push(&mut self, item: Item) {
        self.items.push(item);
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }
}

impl Movetext {
    pub fn walk(&self, start: &Position) -> impl Iterator<Item = Visit> {
        let mut walk = Walk::new(start);
        self.items.iter().map(move |&item| {
            let (position, ply) = walk.pass(&item);
            Visit { item, position, ply }
        })
    }

    /// The items outside all variations.
    pub fn main_line(&self) -> impl Iterator<Item = Item> {
        let mut depth = 0_usize;
        self.items.iter().copied().filter(move |item| {
            depth += usize::from(matches!(item, Item::Open { .. }));
            let is_outside = depth == 0;
            depth -= usize::from(*item == Item::Close);
            is_outside
        })
    }

    /// The comments of the main line, each with the number of plies before it.
    pub fn main_comments(&self) -> impl Iterator<Item = (usize, Span)> {
        let mut ply = 0;
        self.main_line().filter_map(move |item| {
            ply += usize::from(matches!(item, Item::Move(_)));
            if let Item::Comment(span) = item { Some((ply, span)) } else { None }
        })
    }
}

/// Receives each legal move and each annotation, in the order of the text.
pub(crate) trait Visitor {
    #[inline(always)]
    fn visit(&mut self, _item: Item) {}
}

impl Visitor for () {}

impl Visitor for Movetext {
    #[inline(always)]
    fn visit(&mut self, item: Item) {
        self.push(item);
    }
}
