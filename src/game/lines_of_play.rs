//! Games made from a game: its variations played out, or its first moves alone.

use super::{GameView, Node, Tree, Verdict};
use crate::rules::{History, Position};

/// Moves and annotations that stand in for a game's own.
#[derive(Debug, Clone, Default)]
pub(crate) struct LineOfPlay {
    history: History,
    tree: Tree,
    verdict: Option<Verdict>,
    /// For a variation: the plies that it shares with the line that it leaves.
    pub branch: Option<usize>,
}

impl LineOfPlay {
    /// The game with these nodes, which must be legal from its start.
    pub fn of(game: &GameView<'_>, nodes: impl IntoIterator<Item = Node>) -> Self {
        let mut line = Self::default();
        let mut position: Position = *game.history.start();
        line.history.restart(position);
        nodes.into_iter().for_each(|node| line.tree.push(node));
        for node in line.tree.main_line() {
            if let Node::Move(played) = node {
                line.history.push(&position, played);
                position = position.after(played);
            }
        }
        let ending = line.history.ending(&position);
        line.verdict = game.verdict.map(|verdict| Verdict { last: Some(position), ending, ..*verdict });
        line
    }

    /// The game up to a ply, in its variations too.
    pub fn first_plies(game: &GameView<'_>, plies: usize) -> Self {
        if game.tree.nodes().is_empty() {
            return Self::of(game, game.history.moves().take(plies).map(Node::Move));
        }
        let mut kept_brackets = Vec::new();
        let kept = game.tree.walk(game.history.start()).filter(|visit| {
            let is_inside = kept_brackets.last() != Some(&false);
            match visit.node {
                Node::Open { .. } => *kept_brackets.push_mut(is_inside && visit.ply < plies),
                Node::Close => kept_brackets.pop() == Some(true),
                Node::Move(_) => is_inside && visit.ply < plies,
                Node::Comment(_) | Node::Nag(_) | Node::Escape(_) => is_inside && visit.ply <= plies,
            }
        });
        Self::of(game, kept.map(|visit| visit.node))
    }

    /// The main line, then each variation from the start of the game, in the order in which they close.
    pub fn each(game: &GameView<'_>, mut take: impl FnMut(&Self)) {
        take(&Self::of(game, game.tree.main_line()));
        let is_move = |node: &Node| matches!(node, Node::Move(_));
        // For each open variation: where it leaves the path, and what it has set aside from there.
        let (mut path, mut outer): (Vec<Node>, Vec<(usize, Vec<Node>)>) = Default::default();
        for &node in game.tree.nodes() {
            match node {
                Node::Open { replaces_move } => {
                    let fork = path.iter().rposition(is_move).filter(|_| replaces_move).unwrap_or(path.len());
                    outer.push((fork, path.split_off(fork)));
                }
                Node::Close => {
                    let (fork, set_aside) = outer.pop().unwrap_or_default();
                    if path[fork..].iter().any(is_move) {
                        let branch = Some(path[..fork].iter().filter(|node| is_move(node)).count());
                        take(&Self { branch, ..Self::of(game, path.iter().copied()) });
                    }
                    path.splice(fork.., set_aside);
                }
                _ => path.push(node),
            }
        }
    }

    /// `game`, with this in place of its moves.
    pub fn view<'a>(&'a self, game: &GameView<'a>) -> GameView<'a> {
        let is_sideline = game.is_sideline || self.branch.is_some();
        GameView { history: &self.history, tree: &self.tree, verdict: self.verdict.as_ref(), is_sideline, ..*game }
    }
}
