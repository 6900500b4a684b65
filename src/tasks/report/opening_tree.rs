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

#[derive(Debug, Clone, Copy)]
pub(crate) struct Explorer {
    pub root: Position,
    /// In plies.
    pub depth: u8,
    pub min_games: u64,
    pub lines: Lines,
    /// The one colour whose games of `--player` count, and whose moves go into a book.
    pub side: Option<Color>,
    /// Positions are told apart by their placement and turn alone, as `--position` does.
    pub ignores_rights: bool,
    /// The tree is for a book, which needs the moves after a repetition, and has its own idea of one position.
    pub is_book: bool,
}

/// A tree for each colour that `--player` has, since the two must never be pooled. Without a player, all
/// games are in White's.
#[derive(Debug, Default)]
pub(crate) struct OpeningTrees([OpeningTree; 2]);

impl OpeningTrees {
    /// `number_base` is what the numbers of the other's games lack.
    pub fn merge(&mut self, other: Self, number_base: u64) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| own.merge(other, number_base));
    }

    /// The trees that any game was selected for, or else one that is empty.
    pub fn by_color(&self) -> Vec<(Option<Color>, &OpeningTree)> {
        let trees = Color::ALL.into_iter().map(Some).zip(&self.0);
        let used = Vec::from_iter(trees.filter(|(_, tree)| tree.has_selected_game));
        if used.is_empty() { vec![(None, &self.0[0])] } else { used }
    }
}

/// A move from a position, which is known by its hash. In halves, so that nothing is padded.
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

/// The games that played a step. Past the first few moves, nearly every step has just one.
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
    /// The mover's, or 0.
    rating: u16,
    /// Or 0.
    year: u16,
}

/// What is known of the games that played a move.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub score: Score,
    rating_sum: u64,
    rated: u64,
    last_year: u16,
}

impl Tally {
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

    /// Of those who played the move.
    pub fn mean_rating(self) -> Option<u64> {
        (2 * self.rating_sum + self.rated).checked_div(2 * self.rated)
    }

    pub fn last_year(self) -> Option<u16> {
        Some(self.last_year).filter(|&year| year > 0)
    }
}

/// The games that reach the root are named if there are no more than this.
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
    steps: HashMap<Edge, Games>,
    tallies: Vec<Tally>,
    /// The first games that reach the root.
    named: Vec<NamedGame>,
    /// Whether any game was looked at for this tree, even one that does not reach the root.
    has_selected_game: bool,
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
    fn merge(&mut self, other: Self, number_base: u64) {
        self.has_selected_game |= other.has_selected_game;
        self.reached += other.reached;
        for (&step, &games) in &other.steps {
            self.add(step, games, other.tally(games));
        }
        let named = other.named.into_iter().map(|game| NamedGame { number: number_base + game.number, ..game });
        self.named.extend(named.take(MAX_NAMED - self.named.len()));
    }

    /// All the games that reach the root, or none.
    pub(super) fn named_games(&self) -> &[NamedGame] {
        if self.reached.games > MAX_NAMED as u64 { &[] } else { &self.named }
    }

    fn tally(&self, games: Games) -> Tally {
        match games {
            Games::One(game) => Tally::of(game),
            Games::Several(index) => self.tallies[index as usize],
        }
    }

    pub(super) fn tally_of(&self, branch: Branch) -> Tally {
        self.tally(branch.games)
    }

    pub(super) fn score_of(&self, branch: Branch) -> Score {
        self.tally_of(branch).score
    }

    /// `tally` is that of `games`, which may be another tree's.
    fn add(&mut self, step: Edge, games: Games, mut tally: Tally) {
        match (self.steps.get(&step).copied(), games) {
            (None, Games::One(_)) => _ = self.steps.insert(step, games),
            (Some(Games::Several(index)), _) => self.tallies[index as usize].add(tally),
            (earlier, _) => {
                earlier.into_iter().for_each(|earlier| tally.add(self.tally(earlier)));
                self.steps.insert(step, Games::Several(self.tallies.len() as u32));
                self.tallies.push(tally);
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
    /// Each with its mover.
    steps: Vec<(Edge, Color)>,
}

impl Path<'_> {
    /// Takes a position in the order of the text, and says whether its line is still within the depth.
    fn visit(&mut self, position: &Position, ply: usize, played: Option<Move>) -> bool {
        // A root at this ply or later was in a line that has been left.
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
            let step = ((key, played), position.turn());
            if !self.keys.contains(&key) || self.explorer.is_book && !self.steps.contains(&step) {
                self.steps.push(step);
            }
        }
        self.keys.push(key);
        true
    }
}

impl Explorer {
    /// Counts a game once for each move that it plays on its first visit to a position.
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
        let mut path = Path { explorer: self, root_ply: None, keys: Vec::new(), has_reached: false, steps: Vec::new() };
        if self.lines == Lines::All {
            path.visit(game.history.start(), 0, None);
            for Visit { item, position, ply } in game.movetext.walk(game.history.start()) {
                if let Item::Move(played) = item {
                    path.visit(&position, ply, Some(played));
                    path.has_reached |= self.is_root(&position.after(played));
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
        for (step, mover) in steps {
            tree.add(step, Games::One(by_mover[mover as usize]), Tally::of(by_mover[mover as usize]));
        }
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
        let key = self.key(from);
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
