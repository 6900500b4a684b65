//! A game with its annotations, flat and in the order of the text, so that depth never recurses.

use super::replay::Visitor;
use crate::finding::Span;
use crate::rules::{Move, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Node {
    Move(Move),
    Comment(Span),
    Nag(u8),
    /// A line that `%` hides, with the `%`.
    Escape(Span),
    /// A variation, which replaces the move before it unless its line has had none.
    Open {
        replaces_move: bool,
    },
    Close,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
}

/// A node, and where in the game it stands.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Visit {
    pub node: Node,
    /// The position before a move; at a bracket, that of the line entered; else the current one.
    pub position: Position,
    /// The plies from the start of the game to `position`.
    pub ply: usize,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    pub fn push(&mut self, node: Node) {
        self.nodes.push(node);
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn walk(&self, start: &Position) -> impl Iterator<Item = Visit> {
        // The positions before and after the last move, and the ply of the second.
        let mut line = (*start, *start, 0_usize);
        let mut outer = Vec::new();
        self.nodes.iter().map(move |&node| {
            match node {
                Node::Move(played) => {
                    line = (line.1, line.1.after(played), line.2 + 1);
                    return Visit { node, position: line.0, ply: line.2 - 1 };
                }
                Node::Open { replaces_move } => {
                    outer.push(line);
                    if replaces_move {
                        line = (line.0, line.0, line.2 - 1);
                    }
                }
                Node::Close => line = outer.pop().unwrap_or(line),
                Node::Comment(_) | Node::Nag(_) | Node::Escape(_) => {}
            }
            Visit { node, position: line.1, ply: line.2 }
        })
    }

    /// The nodes outside all variations.
    pub fn main_line(&self) -> impl Iterator<Item = Node> {
        let mut depth = 0_usize;
        self.nodes.iter().copied().filter(move |node| {
            depth += usize::from(matches!(node, Node::Open { .. }));
            let is_outside = depth == 0;
            depth -= usize::from(*node == Node::Close);
            is_outside
        })
    }

    /// The comments of the main line, each with the number of plies before it.
    pub fn main_comments(&self) -> impl Iterator<Item = (usize, Span)> {
        let mut ply = 0;
        self.main_line().filter_map(move |node| {
            ply += usize::from(matches!(node, Node::Move(_)));
            if let Node::Comment(span) = node { Some((ply, span)) } else { None }
        })
    }
}

impl Visitor for Tree {
    #[inline(always)]
    fn visit(&mut self, node: Node) {
        self.push(node);
    }
}
