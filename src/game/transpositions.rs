//! Rebuilding trees of moves so that each position is continued in one place only.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::kept_scores::KeptScores;
use super::merging::HeldComments;
use super::tree::Tree;
use super::{Game, Node, NodeId};
use crate::chess::notation::numbered_line;
use crate::chess::rules::{Identity, Move, Position};
use crate::sorting::SharedSort;

/// What makes two positions the same. Chess960 is kept apart, since it writes castling differently.
type Key = (Identity, bool);

fn key(position: &Position) -> Key {
    (position.identity(), position.is_chess960())
}

/// A node of one of the old trees. The order is that in which the moves were read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    tree: usize,
    node: usize,
}

/// The moves from a position, each with every node that has it.
type Continuations = Vec<(Move, Vec<Source>)>;

struct Rebuilder<'a> {
    old: &'a [&'a Game],
    old_scores: Vec<KeptScores>,
    continuations: HashMap<Key, Continuations>,
    new: Vec<(Game, HeldComments, KeptScores)>,
    /// The new tree and the node at which each position is continued.
    homes: HashMap<Key, (usize, NodeId)>,
}

/// The trees in their order, but with those last that start from a position of another. Such a tree's moves then do not
/// displace the lines of the one that it joins.
fn hosts_first(trees: &[Game]) -> Vec<&Game> {
    let roots: HashMap<Key, usize> = trees.iter().zip(0..).map(|(game, tree)| (key(&game.tree.start), tree)).collect();
    let mut is_held_elsewhere = vec![false; trees.len()];
    for (tree, game) in trees.iter().enumerate() {
        let held = game.nodes_with_positions().filter_map(|(_, position)| roots.get(&key(&position)));
        held.filter(|&&own| own != tree).for_each(|&own| is_held_elsewhere[own] = true);
    }
    let mut order = Vec::from_iter(trees.iter().zip(is_held_elsewhere));
    order.shared_sort_by_key(|&(game, is_held)| is_held && !game.tree.start.is_usual_start());
    order.into_iter().map(|(game, _)| game).collect()
}

/// A tree that starts from a position of another tree becomes part of that one.
pub(crate) fn with_transpositions_joined(trees: &[Game]) -> Vec<Game> {
    let old = &hosts_first(trees);
    let mut continuations: HashMap<Key, Continuations> = HashMap::default();
    for (tree, game) in old.iter().enumerate() {
        let main_line = Vec::from_iter([NodeId::ROOT].into_iter().chain(game.main_line().map(Node::id)));
        let mut nodes = Vec::from_iter(game.nodes_with_positions());
        nodes.shared_sort_by_key(|(node, _)| node.id().index());
        for (node, position) in nodes {
            let known = continuations.entry(key(&position)).or_default();
            for (played, child) in node.children().filter_map(|child| Some((child.played()?, child))) {
                let source = Source { tree, node: child.id().index() };
                match known.iter_mut().find(|(own, _)| *own == played) {
                    Some((_, sources)) => sources.push(source),
                    None => known.push((played, vec![source])),
                }
            }
            // A main line that comes back to a position goes on with the move that it played there last.
            let is_main = main_line.get(node.ply()) == Some(&node.id()) && node.next().is_some();
            let own = known.iter().position(|(played, _)| is_main && *played == game.moves()[node.ply()]);
            own.filter(|_| known[0].1[0].tree == tree).inspect(|&place| known[..=place].rotate_right(1));
        }
    }
    let old_scores = Vec::from_iter(old.iter().map(|game| KeptScores::of(game)));
    let mut rebuilder = Rebuilder { old, old_scores, continuations, new: Vec::new(), homes: HashMap::default() };
    old.iter().for_each(|tree| rebuilder.add_tree(tree));
    for (game, _, scores) in &mut rebuilder.new {
        scores.restore(game);
    }
    rebuilder.new.into_iter().map(|(game, ..)| game).collect()
}

impl Rebuilder<'_> {
    fn add_tree(&mut self, old: &Game) {
        let start = old.tree.start;
        let is_new = !self.homes.contains_key(&key(&start));
        if is_new {
            self.homes.insert(key(&start), (self.new.len(), NodeId::ROOT));
            let mut game = old.clone();
            game.tree = Tree::new(start);
            game.measures = Default::default();
            game.ending = Default::default();
            self.new.push((game, HeldComments::default(), KeptScores::default()));
        }
        let (tree, home) = self.homes[&key(&start)];
        let (game, held, _) = &mut self.new[tree];
        game.tree.absorb_notes(home, &old.tree, NodeId::ROOT, held);
        if is_new {
            self.grow(start);
            let game = &mut self.new[tree].0;
            if game.moves() != old.moves() {
                game.forget_end();
            }
        }
    }

    /// Fills the latest tree: first its main line, and then the other moves in the order in which they were read.
    fn grow(&mut self, start: Position) {
        let mut homes = vec![(NodeId::ROOT, start)];
        // For each home that has moves left: whether it is off the main line, the next of those moves, and its place.
        let mut waiting = BinaryHeap::new();
        waiting.extend(self.first_source(&start, 0).map(|source| Reverse((false, source, 0, 0))));
        while let Some(Reverse((is_variation, _, home, place))) = waiting.pop() {
            let (parent, position) = homes[home];
            waiting.extend(self.first_source(&position, place + 1).map(|next| Reverse((true, next, home, place + 1))));
            if let Some((child, after)) = self.add_move(parent, &position, place) {
                waiting.extend(self.first_source(&after, 0).map(|next| Reverse((is_variation, next, homes.len(), 0))));
                homes.push((child, after));
            }
        }
    }

    fn first_source(&self, position: &Position, place: usize) -> Option<Source> {
        Some(self.continuations.get(&key(position))?.get(place)?.1[0])
    }

    /// Adds one of a position's moves with all its notes. Returns the new node, if the position is continued there.
    fn add_move(&mut self, parent: NodeId, position: &Position, place: usize) -> Option<(NodeId, Position)> {
        let (played, sources) = &self.continuations[&key(position)][place];
        let after = position.after(*played);
        let tree = self.new.len() - 1;
        let pointer = self.homes.get(&key(&after)).map(|&home| self.pointer_to(home, tree));
        let (game, held, scores) = &mut self.new[tree];
        let child = game.tree.child(parent, position, *played);
        for source in sources {
            game.tree.absorb_notes(child, &self.old[source.tree].tree, NodeId::at(source.node), held);
            scores.offer(child, self.old_scores[source.tree].get(NodeId::at(source.node)));
        }
        let Some(pointer) = pointer else {
            self.homes.insert(key(&after), (tree, child));
            return Some((child, after));
        };
        // A file that was merged before has the comment already.
        let is_pointer = |comment: &str| comment.split_ascii_whitespace().eq(pointer.split(' '));
        if !game.node(child)?.comments().any(|comment| is_pointer(&comment)) {
            game.add_comment(child, &pointer).ok()?;
        }
        None
    }

    fn pointer_to(&self, (tree, home): (usize, NodeId), from_tree: usize) -> String {
        let game = &self.new[tree].0;
        let nodes = std::iter::successors(game.node(home), |node| node.parent());
        let mut line = Vec::from_iter(nodes.filter_map(Node::played));
        line.reverse();
        let place = if line.is_empty() { "the start".to_owned() } else { numbered_line(&game.tree.start, &line) };
        let elsewhere = if tree == from_tree { String::new() } else { format!(" of game {}", tree + 1) };
        format!("Transposes to {place}{elsewhere}.")
    }
}
