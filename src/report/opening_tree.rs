//! Counting what was played from a position, and how it went.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::score::Score;
use crate::notation::san;
use crate::pgn::GameResult;
use crate::query::{GameFacts, Lines};
use crate::replay::{Item, Visit};
use crate::rules::{Color, Move, Position};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Explorer {
    pub root: Position,
    /// In plies.
    pub depth: u8,
    pub min_games: u64,
    pub lines: Lines,
}

/// A move from a position, which is known by its hash. In halves, so that nothing is padded.
type Step = ([u32; 2], Move);

fn key(position: &Position) -> [u32; 2] {
    let hash = position.repetition_key();
    [hash as u32, (hash >> 32) as u32]
}

/// The games that played a step. Past the first few moves, nearly every step has just one.
#[derive(Debug, Clone, Copy)]
enum Games {
    One(GameResult, Option<Color>),
    /// An index into the scores.
    Several(u32),
}

#[derive(Debug, Default)]
pub(crate) struct OpeningTree {
    /// The games that reach the root.
    pub(super) reached: Score,
    steps: HashMap<Step, Games>,
    scores: Vec<Score>,
}

/// A move of the tree. Each is followed by those that continue it, most played first.
#[derive(Debug, Clone, Copy)]
pub(super) struct Branch {
    /// The plies from the root to the position that it is played in.
    pub depth: u8,
    pub played: Move,
    games: Games,
}

impl OpeningTree {
    pub fn merge(&mut self, other: Self) {
        self.reached += other.reached;
        for (&step, &games) in &other.steps {
            self.add(step, games, other.score(games));
        }
    }

    fn score(&self, games: Games) -> Score {
        match games {
            Games::One(outcome, side) => Score::of(outcome, side),
            Games::Several(index) => self.scores[index as usize],
        }
    }

    pub(super) fn score_of(&self, branch: Branch) -> Score {
        self.score(branch.games)
    }

    /// `score` is that of `games`, which may be another tree's.
    fn add(&mut self, step: Step, games: Games, mut score: Score) {
        match (self.steps.get(&step).copied(), games) {
            (None, Games::One(..)) => _ = self.steps.insert(step, games),
            (Some(Games::Several(index)), _) => self.scores[index as usize] += score,
            (earlier, _) => {
                earlier.into_iter().for_each(|earlier| score += self.score(earlier));
                self.steps.insert(step, Games::Several(self.scores.len() as u32));
                self.scores.push(score);
            }
        }
    }
}

/// The way from the start of a game to the position that is being looked at, in any line.
struct Path<'a> {
    explorer: &'a Explorer,
    /// Where it first reaches the root.
    root_ply: Option<usize>,
    /// Of its positions from the root on.
    keys: Vec<[u32; 2]>,
    has_reached: bool,
    steps: Vec<Step>,
}

impl Path<'_> {
    /// Takes a position in the order of the text, and says whether its line is still within the depth.
    fn visit(&mut self, position: &Position, ply: usize, played: Option<Move>) -> bool {
        // A root at this ply or later was in a line that has been left.
        self.root_ply =
            self.root_ply.filter(|&root| root < ply).or_else(|| position.repeats(&self.explorer.root).then_some(ply));
        let Some(depth) = self.root_ply.map(|root| ply - root) else { return true };
        self.has_reached = true;
        if depth >= self.explorer.depth.into() {
            return false;
        }
        let key = key(position);
        self.keys.truncate(depth);
        if !self.keys.contains(&key) {
            self.steps.extend(played.filter(|played| !played.is_null()).map(|played| (key, played)));
        }
        self.keys.push(key);
        true
    }
}

impl Explorer {
    /// Counts a game once for each move that it plays on its first visit to a position.
    pub fn add(&self, tree: &mut OpeningTree, facts: &GameFacts<'_>) {
        let game = &facts.game;
        if game.last().is_none() {
            return;
        }
        let mut path = Path { explorer: self, root_ply: None, keys: Vec::new(), has_reached: false, steps: Vec::new() };
        if self.lines == Lines::All {
            path.visit(game.history.start(), 0, None);
            for Visit { item, position, ply } in game.movetext.walk(game.history.start()) {
                if let Item::Move(played) = item {
                    path.visit(&position, ply, Some(played));
                    path.has_reached |= position.after(played).repeats(&self.root);
                }
            }
            let mut seen = HashSet::default();
            path.steps.retain(|step| seen.insert(*step));
        } else {
            for (ply, (position, played)) in game.history.positions().enumerate() {
                if !path.visit(&position, ply, played) {
                    break;
                }
            }
        }
        let Path { has_reached, steps, .. } = path;
        let one = Games::One(game.outcome(), facts.side());
        let score = tree.score(one);
        if has_reached {
            tree.reached += score;
        }
        steps.into_iter().for_each(|step| tree.add(step, one, score));
    }

    pub(super) fn branches(&self, tree: &OpeningTree) -> Vec<Branch> {
        let mut branches = Vec::new();
        self.grow(tree, &self.root, 0, &mut HashMap::default(), &mut branches);
        branches
    }

    /// A position that several lines reach is continued under the first, unless a later has more depth left.
    fn grow(
        &self,
        tree: &OpeningTree,
        from: &Position,
        depth: u8,
        grown: &mut HashMap<[u32; 2], u8>,
        branches: &mut Vec<Branch>,
    ) {
        let key = key(from);
        if grown.get(&key).copied().unwrap_or(self.depth) <= depth {
            return;
        }
        grown.insert(key, depth);
        let branch = |played| Some(Branch { depth, played, games: *tree.steps.get(&(key, played))? });
        let mut next: Vec<Branch> = from.legal_moves().into_iter().filter_map(branch).collect();
        next.retain(|&branch| tree.score_of(branch).games >= self.min_games);
        next.sort_by_cached_key(|&branch| (Reverse(tree.score_of(branch).games), san(from, branch.played)));
        for branch in next {
            branches.push(branch);
            self.grow(tree, &from.after(branch.played), depth + 1, grown, branches);
        }
    }
}
