//! Counting what was played from a position, and how it went.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::branch_tally::{BranchTally, MoveTallies, OneGame};
use super::examples::{Examples, MAX_NAMED, NamedGame, Rank, Shortlist};
use super::score::Score;
use crate::chess::notation::san;
use crate::chess::rules::{Color, Move, PackedMove, Position, positions_along};
use crate::pgn::replay::{Item, Visit};
use crate::sorting::SharedSort;

use crate::query::{GameFacts, GameSummary, Lines, PlaceInFile};

/// The settings with which an opening tree is built.
#[derive(Debug, Clone)]
pub(crate) struct Explorer {
    pub root: Position,
    /// How far the tree goes beyond the root, in plies.
    pub depth: u8,
    pub min_games: u64,
    pub lines: Lines,
    /// Restricts the tree to the games in which `--player` had this colour, and a book to this colour's moves.
    pub side: Option<Color>,
    /// Whether positions are compared only by their pieces and the side to move, as `--position` compares them.
    pub ignores_rights: bool,
    /// Whether the tree is for an opening book. A book also needs the moves played after a repetition, and it
    /// identifies positions by [`Position::key`].
    pub is_book: bool,
    pub examples: Examples,
    /// The positions of a repertoire, by [`Position::repetition_key`]. The tree then has only the moves from those.
    pub within: Option<Arc<HashSet<u64>>>,
}

/// A tree for each colour that `--player` had, since games as White and as Black must never be pooled. If no player is
/// given, all games go into White's tree.
#[derive(Debug, Default)]
pub(crate) struct OpeningTrees([OpeningTree; 2]);

impl OpeningTrees {
    /// Adds the games of `other`, whose game numbers must be raised by `number_base`.
    pub fn merge(&mut self, other: Self, number_base: u64, examples: Examples) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| own.merge(other, number_base, examples));
    }

    /// The tree for the games in which `--player` had this colour.
    pub fn of_side(&mut self, side: Option<Color>) -> &mut OpeningTree {
        &mut self.0[side.unwrap_or(Color::White) as usize]
    }

    /// The trees for which a game was selected, each with its colour. If there are none, this gives one empty tree.
    pub fn by_color(&self) -> Vec<(Option<Color>, &OpeningTree)> {
        let trees = Color::ALL.into_iter().map(Some).zip(&self.0);
        let used = Vec::from_iter(trees.filter(|(_, tree)| tree.has_selected_game));
        if used.is_empty() { vec![(None, &self.0[0])] } else { used }
    }
}

/// The hash of a position, and a move played from it. The hash is stored as two halves to avoid padding.
type Edge = ([u32; 2], Move);

impl Explorer {
    fn key(&self, position: &Position) -> [u32; 2] {
        let by_placement = || {
            // Pockets and checks decide which moves there are, so they count even where rights do not.
            let variant = position.is_variant().then(|| position.variant.words());
            FixedState::default().hash_one((position.board, position.turn(), variant))
        };
        let hash = match self {
            Self { is_book: true, .. } => position.key(),
            Self { ignores_rights: true, .. } => by_placement(),
            _ => position.repetition_key(),
        };
        [hash as u32, (hash >> 32) as u32]
    }

    pub(super) fn follows(&self, position: &Position) -> bool {
        self.within.as_ref().is_none_or(|known| known.contains(&position.repetition_key()))
    }

    fn is_root(&self, position: &Position) -> bool {
        let root = &self.root;
        if self.ignores_rights {
            position.board == root.board && position.turn() == root.turn() && position.variant == root.variant
        } else {
            position.repeats(root)
        }
    }
}

/// The games that played an edge's move. Past the first few moves, nearly every edge has just one game.
#[derive(Debug, Clone, Copy)]
enum Games {
    One(OneGame),
    /// An index into the tallies.
    Several(u32),
}

#[derive(Debug, Default)]
pub(crate) struct OpeningTree {
    /// The games that reach the root.
    pub(super) reached: Score,
    edges: HashMap<Edge, Games>,
    tallies: Vec<BranchTally>,
    /// The best of the games that reach the root.
    pub named: Shortlist<NamedGame>,
    /// Whether any game was looked at for this tree, even one that does not reach the root.
    has_selected_game: bool,
}

/// A move of the tree. In a list of branches, each is followed by the branches that continue it, most played first.
#[derive(Debug, Clone, Copy)]
pub(super) struct Branch {
    /// The number of plies from the root to the position in which the move is played.
    pub depth: u8,
    pub played: Move,
    /// Whether the position after the move has been continued in an earlier branch.
    pub transposes: bool,
    games: Games,
}

impl OpeningTree {
    fn merge(&mut self, other: Self, number_base: u64, examples: Examples) {
        self.has_selected_game |= other.has_selected_game;
        self.reached += other.reached;
        for (&edge, &games) in &other.edges {
            self.add(edge, games, other.tally(games));
        }
        self.named.merge(other.named, number_base, self.room(examples));
    }

    /// How many of the games that reach the root must be kept.
    pub fn room(&self, examples: Examples) -> usize {
        examples.room(self.reached.games)
    }

    /// All the games that reach the root in the order of the input, or none if there are too many to list.
    pub(super) fn named_games(&self) -> Vec<&(Rank, NamedGame)> {
        let mut all = Vec::from_iter(self.named.0.iter().filter(|_| self.reached.games <= MAX_NAMED as u64));
        all.shared_sort_by_key(|(rank, _)| (rank.source, rank.number));
        all
    }

    /// Notes that a game was selected for this tree, whether or not it reaches the root.
    pub fn note_selected_game(&mut self) {
        self.has_selected_game = true;
    }

    /// Adds a game that reaches the root, with the edges that it follows. `by_mover` gives it as White and as Black see
    /// it.
    fn add_game(&mut self, edges: &[(Edge, Color)], by_mover: [OneGame; 2]) {
        self.reached += Score::of(by_mover[0].outcome, by_mover[0].side);
        for &(edge, mover) in edges {
            self.add(edge, Games::One(by_mover[mover as usize]), BranchTally::of(by_mover[mover as usize]));
        }
    }

    fn tally(&self, games: Games) -> BranchTally {
        match games {
            Games::One(game) => BranchTally::of(game),
            Games::Several(index) => self.tallies[index as usize],
        }
    }

    pub(super) fn tally_of(&self, branch: Branch) -> BranchTally {
        self.tally(branch.games)
    }

    pub(super) fn score_of(&self, branch: Branch) -> Score {
        self.tally_of(branch).score
    }

    /// Adds games to an edge. The caller passes their tally too, because `games` may be an index into another tree.
    fn add(&mut self, edge: Edge, games: Games, mut tally: BranchTally) {
        match (self.edges.get(&edge).copied(), games) {
            (None, Games::One(_)) => _ = self.edges.insert(edge, games),
            (Some(Games::Several(index)), _) => self.tallies[index as usize].add(tally),
            (earlier, _) => {
                earlier.into_iter().for_each(|earlier| tally.add(self.tally(earlier)));
                self.edges.insert(edge, Games::Several(self.tallies.len() as u32));
                self.tallies.push(tally);
            }
        }
    }
}

/// Follows a game's lines and collects the edges that the game adds to the tree.
struct EdgeCollector<'a> {
    explorer: &'a Explorer,
    /// The ply at which the current line first reaches the root.
    root_ply: Option<usize>,
    /// The keys of the current line's positions, from the root on.
    keys: Vec<[u32; 2]>,
    has_reached: bool,
    /// The edges collected so far, each with the side that made the move.
    edges: Vec<(Edge, Color)>,
}

impl<'a> EdgeCollector<'a> {
    fn new(explorer: &'a Explorer) -> Self {
        Self { explorer, root_ply: None, keys: Vec::new(), has_reached: false, edges: Vec::new() }
    }

    fn follow_main_line(&mut self, positions: impl Iterator<Item = (Position, Option<Move>)>) {
        for (ply, (position, played)) in positions.enumerate() {
            if !self.visit(&position, ply, played) {
                break;
            }
        }
    }
    /// Visits the next position in the order of the movetext. Returns whether its line is still within the tree's
    /// depth.
    fn visit(&mut self, position: &Position, ply: usize, played: Option<Move>) -> bool {
        // If the root was found at this ply or later, that was in a line that the walk has since left.
        self.root_ply =
            self.root_ply.filter(|&root| root < ply).or_else(|| self.explorer.is_root(position).then_some(ply));
        let Some(depth) = self.root_ply.map(|root| ply - root) else { return true };
        self.has_reached = true;
        if depth >= self.explorer.depth.into() {
            return false;
        }
        let key = self.explorer.key(position);
        self.keys.truncate(depth);
        if let Some(played) = played.filter(|played| !played.is_null() && self.explorer.follows(position)) {
            let edge = ((key, played), position.turn());
            if !self.keys.contains(&key) || self.explorer.is_book && !self.edges.contains(&edge) {
                self.edges.push(edge);
            }
        }
        self.keys.push(key);
        true
    }
}

impl Explorer {
    /// Adds a game to the tree. If the game repeats a position, only the move from the first visit counts, except in a
    /// book.
    pub fn add(&self, trees: &mut OpeningTrees, facts: &GameFacts<'_>, source: u32) {
        let game = &facts.game;
        let has_player = !facts.players.is_empty();
        let side = match self.side.filter(|_| has_player) {
            Some(wanted) => facts.name(wanted).is_some_and(|name| facts.players.contains(&name)).then_some(wanted),
            None => facts.side(),
        };
        if game.last().is_none() || has_player && side.is_none() {
            return;
        }
        let tree = trees.of_side(side);
        tree.note_selected_game();
        let mut collector = EdgeCollector::new(self);
        if self.lines == Lines::All {
            collector.visit(game.history.start(), 0, None);
            for Visit { item, position, ply } in game.movetext.walk(game.history.start()) {
                if let Item::Move(played) = item {
                    collector.visit(&position, ply, Some(played));
                    collector.has_reached |= self.is_root(&position.after(played));
                }
            }
            let mut seen = HashSet::default();
            collector.edges.retain(|edge| seen.insert(*edge));
        } else {
            collector.follow_main_line(game.history.positions());
        }
        if !collector.has_reached {
            return;
        }
        let outcome = facts.scored_result();
        let year = facts.date().and_then(|date| date.year).unwrap_or(0);
        let by_mover =
            Color::ALL.map(|color| OneGame { outcome, side, rating: facts.rating(color).unwrap_or(0) as u16, year });
        tree.add_game(&collector.edges, by_mover);
        let PlaceInFile { file, number, .. } = facts.place_in_file;
        let merit = self.examples.merit(by_mover.map(|own| own.rating), facts.date().unwrap_or_default());
        tree.named.offer(Rank { merit, source, number }, tree.room(self.examples), || NamedGame::of(file, game));
    }

    /// The colour from which a game with `--player` in it is seen, or `None` if it belongs to no tree.
    #[inline]
    pub fn side_in(&self, summary: GameSummary) -> Option<Color> {
        self.side.map_or_else(|| summary.side(), |wanted| summary.has_player_as(wanted).then_some(wanted))
    }

    /// Whether the tree needs more of a game than the move that it plays from the root.
    pub fn needs_main_lines(&self) -> bool {
        self.depth > 1 || self.is_book || self.within.is_some()
    }

    /// Adds a game that reaches the root, by what an index knows of it.
    pub fn add_main_line(
        &self,
        trees: &mut OpeningTrees,
        (start, moves): (Position, impl Iterator<Item = Move>),
        summary: GameSummary,
        side: Option<Color>,
    ) {
        let mut collector = EdgeCollector::new(self);
        collector.follow_main_line(positions_along(start, moves));
        trees
            .of_side(side)
            .add_game(&collector.edges, Color::ALL.map(|mover| OneGame::of_summary(summary, side, mover)));
    }

    /// Adds games to a tree of one ply, each by its summary and the move that it plays from the root.
    pub fn add_next_moves(
        &self,
        trees: &mut OpeningTrees,
        side: Option<Color>,
        games: impl Iterator<Item = (GameSummary, PackedMove)>,
    ) {
        let mut tallies = MoveTallies::new();
        games.for_each(|(summary, next)| tallies.count(next, summary, self.root.turn()));
        let tree = trees.of_side(side);
        for (next, tally) in tallies.finish(side) {
            tree.reached += tally.score;
            if let Some(played) = next.unpacked().filter(|played| !played.is_null()) {
                tree.add((self.key(&self.root), played), Games::Several(0), tally);
            }
        }
    }

    pub(super) fn branches(&self, tree: &OpeningTree) -> Vec<Branch> {
        let mut branches = Vec::new();
        self.grow(tree, &self.root, 0, &mut HashMap::default(), &mut branches);
        branches
    }

    /// Appends the branches from a position, depth first. If several lines transpose into one position, only the first
    /// is continued, unless a later line gets there in fewer plies.
    fn grow(
        &self,
        tree: &OpeningTree,
        from: &Position,
        depth: u8,
        grown: &mut HashMap<[u32; 2], u8>,
        branches: &mut Vec<Branch>,
    ) {
        let key = self.key(from);
        if grown.get(&key).copied().unwrap_or(self.depth) <= depth {
            return;
        }
        grown.insert(key, depth);
        let branch =
            |played| Some(Branch { depth, played, transposes: false, games: *tree.edges.get(&(key, played))? });
        let mut next: Vec<Branch> = from.legal_moves().into_iter().filter_map(branch).collect();
        next.retain(|&branch| tree.score_of(branch).games >= self.min_games);
        next.shared_sort_by_key(|&branch| (Reverse(tree.score_of(branch).games), san(from, branch.played)));
        for branch in next {
            let to = from.after(branch.played);
            let transposes = grown.get(&self.key(&to)).is_some_and(|&earlier| earlier <= depth + 1);
            branches.push(Branch { transposes, ..branch });
            self.grow(tree, &to, depth + 1, grown, branches);
        }
    }
}
