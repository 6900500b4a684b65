//! Counting what was played from a position, and how it went.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::score::Score;
use crate::chess::notation::san;
use crate::chess::rules::{Color, Move, Position};
use crate::pgn::replay::{Item, Visit};
use crate::pgn::syntax::GameResult;
use crate::presentation::game_display::Heading;
use crate::query::{GameFacts, Lines, PlaceInFile};

/// The settings with which an opening tree is built.
#[derive(Debug, Clone, Copy)]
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
}

/// A tree for each colour that `--player` had, since games as White and as Black must never be pooled. If no player is
/// given, all games go into White's tree.
#[derive(Debug, Default)]
pub(crate) struct OpeningTrees([OpeningTree; 2]);

impl OpeningTrees {
    /// Adds the games of `other`, whose game numbers must be raised by `number_base`.
    pub fn merge(&mut self, other: Self, number_base: u64) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| own.merge(other, number_base));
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
        let by_placement = || FixedState::default().hash_one((position.board, position.turn()));
        let hash = match self {
            Self { is_book: true, .. } => position.key(),
            Self { ignores_rights: true, .. } => by_placement(),
            _ => position.repetition_key(),
        };
        [hash as u32, (hash >> 32) as u32]
    }

    fn is_root(&self, position: &Position) -> bool {
        let root = &self.root;
        if self.ignores_rights {
            position.board == root.board && position.turn() == root.turn()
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

#[derive(Debug, Clone, Copy)]
struct OneGame {
    outcome: GameResult,
    side: Option<Color>,
    /// The rating of the player who made the move, or 0 if it is unknown.
    rating: u16,
    /// The year of the game, or 0 if it is unknown.
    year: u16,
}

/// What is known of the games that played a move.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BranchTally {
    pub score: Score,
    rating_sum: u64,
    rated: u64,
    last_year: u16,
}

impl BranchTally {
    fn of(OneGame { outcome, side, rating, year }: OneGame) -> Self {
        let score = Score::of(outcome, side);
        Self { score, rating_sum: rating.into(), rated: (rating > 0).into(), last_year: year }
    }

    fn add(&mut self, other: Self) {
        self.score += other.score;
        self.rating_sum += other.rating_sum;
        self.rated += other.rated;
        self.last_year = self.last_year.max(other.last_year);
    }

    /// The mean rating of the players who made the move.
    pub fn mean_rating(self) -> Option<u64> {
        (2 * self.rating_sum + self.rated).checked_div(2 * self.rated)
    }

    pub fn last_year(self) -> Option<u16> {
        Some(self.last_year).filter(|&year| year > 0)
    }
}

/// The report lists the games that reach the root, provided that there are no more than this many.
const MAX_NAMED: usize = 5;

#[derive(Debug, Clone)]
pub(super) struct NamedGame {
    pub file: String,
    pub number: u64,
    pub heading: Heading,
}

#[derive(Debug, Default)]
pub(crate) struct OpeningTree {
    /// The games that reach the root.
    pub(super) reached: Score,
    edges: HashMap<Edge, Games>,
    tallies: Vec<BranchTally>,
    /// The first games that reach the root.
    named: Vec<NamedGame>,
    /// Whether any game was looked at for this tree, even one that does not reach the root.
    has_selected_game: bool,
}

/// A move of the tree. In a list of branches, each is followed by the branches that continue it, most played first.
#[derive(Debug, Clone, Copy)]
pub(super) struct Branch {
    /// The number of plies from the root to the position in which the move is played.
    pub depth: u8,
    pub played: Move,
    games: Games,
}

impl OpeningTree {
    fn merge(&mut self, other: Self, number_base: u64) {
        self.has_selected_game |= other.has_selected_game;
        self.reached += other.reached;
        for (&edge, &games) in &other.edges {
            self.add(edge, games, other.tally(games));
        }
        let named = other.named.into_iter().map(|game| NamedGame { number: number_base + game.number, ..game });
        self.named.extend(named.take(MAX_NAMED - self.named.len()));
    }

    /// All the games that reach the root, or none if there are too many to list.
    pub(super) fn named_games(&self) -> &[NamedGame] {
        if self.reached.games > MAX_NAMED as u64 { &[] } else { &self.named }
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

impl EdgeCollector<'_> {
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
        if let Some(played) = played.filter(|played| !played.is_null()) {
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
    pub fn add(&self, trees: &mut OpeningTrees, facts: &GameFacts<'_>) {
        let game = &facts.game;
        let has_player = !facts.players.is_empty();
        let side = match self.side.filter(|_| has_player) {
            Some(wanted) => facts.name(wanted).is_some_and(|name| facts.players.contains(&name)).then_some(wanted),
            None => facts.side(),
        };
        if game.last().is_none() || has_player && side.is_none() {
            return;
        }
        let tree = &mut trees.0[side.unwrap_or(Color::White) as usize];
        tree.has_selected_game = true;
        let mut collector =
            EdgeCollector { explorer: self, root_ply: None, keys: Vec::new(), has_reached: false, edges: Vec::new() };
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
            for (ply, (position, played)) in game.history.positions().enumerate() {
                if !collector.visit(&position, ply, played) {
                    break;
                }
            }
        }
        let EdgeCollector { has_reached, edges, .. } = collector;
        if !has_reached {
            return;
        }
        let outcome = facts.scored_result();
        let year = facts.date().and_then(|date| date.year).unwrap_or(0);
        let by_mover =
            Color::ALL.map(|color| OneGame { outcome, side, rating: facts.rating(color).unwrap_or(0) as u16, year });
        tree.reached += Score::of(outcome, side);
        if tree.named.len() < MAX_NAMED {
            let PlaceInFile { file, number, .. } = facts.place_in_file;
            tree.named.push(NamedGame { file: file.to_owned(), number, heading: Heading::of_view(game) });
        }
        for (edge, mover) in edges {
            tree.add(edge, Games::One(by_mover[mover as usize]), BranchTally::of(by_mover[mover as usize]));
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
        let branch = |played| Some(Branch { depth, played, games: *tree.edges.get(&(key, played))? });
        let mut next: Vec<Branch> = from.legal_moves().into_iter().filter_map(branch).collect();
        next.retain(|&branch| tree.score_of(branch).games >= self.min_games);
        next.sort_by_cached_key(|&branch| (Reverse(tree.score_of(branch).games), san(from, branch.played)));
        for branch in next {
            branches.push(branch);
            self.grow(tree, &from.after(branch.played), depth + 1, grown, branches);
        }
    }
}
