//! The full search for a helpmate: a best-first search of every position that can be reached.

use super::effort::{material_effort, net_effort};
use super::novelty::{Novelty, NoveltyKind};
use super::visited::{NodeIndex, Packed, Visited};
use crate::chess::rules::{Color, Move, Position};
use crate::processor::with_fastest_instructions;

/// Whether a side can still mate, if both sides play to that end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mating {
    /// The side mates after these legal moves. The line is seldom the shortest, and is empty if the side has mated
    /// already.
    Possible(Vec<Move>),
    /// No series of legal moves lets the side mate.
    Impossible,
    /// The search ran out of nodes.
    Unknown,
}

/// A [`Novelty`] table is set up only after this many nodes, because most searches take less time than setting it up.
const PLAIN_NODES: usize = 500;

#[derive(Clone, Copy)]
struct QueueEntry {
    node: NodeIndex,
    plies: u16,
    /// Whether something irreversible may just have happened, so that the pieces' regions may have shrunk.
    is_changed: bool,
}

/// A bucket queue. The entry with the lowest cost comes out first, and among equals the one that was pushed last.
#[derive(Default)]
struct Queue {
    by_cost: Vec<Vec<QueueEntry>>,
    least: usize,
}

impl Queue {
    #[inline(always)]
    fn push(&mut self, cost: usize, entry: QueueEntry) {
        if cost >= self.by_cost.len() {
            self.by_cost.resize_with(cost + 1, Vec::new);
        }
        self.by_cost[cost].push(entry);
        self.least = self.least.min(cost);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<QueueEntry> {
        loop {
            match self.by_cost.get_mut(self.least)?.pop() {
                None => self.least += 1,
                found => return found,
            }
        }
    }
}

impl Position {
    /// Whether `color` can still mate. The search visits at most about `nodes` positions, and uses up to 100 bytes for
    /// each. A million nodes decide nearly any position. The answer is deterministic, and ignores draws by repetition
    /// and by the fifty-move and seventy-five-move rules.
    ///
    /// ```
    /// use chesstool::{Color, Mating, Position};
    ///
    /// let wall = Position::from_fen("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - - 0 1")?;
    /// assert_eq!(wall.search_for_mate(Color::White, 1_000_000), Mating::Impossible);
    /// assert!(matches!(Position::new().search_for_mate(Color::Black, 1_000_000), Mating::Possible(_)));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn search_for_mate(&self, color: Color, nodes: u32) -> Mating {
        if self.cannot_mate(color) {
            Mating::Impossible
        } else if self.is_checkmate() {
            Mating::Possible(Vec::new())
        } else {
            // The cap leaves indices free for the positions that are added while the last node is expanded.
            let nodes = nodes.min(NodeIndex::MAX / 2) as usize;
            search(self, color, Limits { nodes, plies: u16::MAX, ply_cost: 1 })
        }
    }

    /// A mating line for people to read: `line`, or a shorter one if a little more search finds it.
    pub(crate) fn shortened_mate(&self, color: Color, line: &[Move]) -> Vec<Move> {
        [6, 16].into_iter().fold(line.to_vec(), |line, ply_cost| {
            let plies = u16::try_from(line.len().saturating_sub(2)).unwrap_or(u16::MAX);
            match search(self, color, Limits { nodes: 10_000, plies, ply_cost }) {
                Mating::Possible(shorter) => shorter,
                _ => line,
            }
        })
    }
}

#[derive(Clone, Copy)]
struct Limits {
    nodes: usize,
    /// The greatest length of a line.
    plies: u16,
    /// The cost of each ply, in quarters of a unit of effort. A higher cost gives shorter lines but a slower search.
    ply_cost: u32,
}

fn search(start: &Position, winner: Color, limits: Limits) -> Mating {
    with_fastest_instructions(
        #[inline(always)]
        || best_first(start, winner, limits),
    )
}

#[inline(always)]
fn best_first(start: &Position, winner: Color, limits: Limits) -> Mating {
    let mut visited = Visited::new(start);
    let mut queue = Queue::default();
    let mut novelty = None;
    queue.push(0, QueueEntry { node: 0, plies: 0, is_changed: true });
    let mut moves = Vec::new();
    let mut reached = Vec::new();
    let mut verdict = Mating::Impossible;
    while let Some(QueueEntry { node, plies, is_changed }) = queue.pop() {
        let position = visited.position(node);
        if is_changed && position.walls_prevent_mate(winner) {
            continue;
        }
        if visited.len() > limits.nodes {
            return Mating::Unknown;
        }
        if plies == limits.plies {
            verdict = Mating::Unknown;
            continue;
        }
        if visited.len() > PLAIN_NODES {
            novelty.get_or_insert_with(Novelty::new);
        }
        moves.clear();
        position.generate(&mut moves);
        for &played in &moves {
            let next = position.after_in_chess(played);
            if !next.board.lacks_mating_material(winner) {
                reached.push((played, Packed::of(&next), next.halfmoves == 0));
            }
        }
        visited.prefetch(reached.iter().map(|(_, packed, _)| packed));
        for (played, packed, is_irreversible) in reached.drain(..) {
            let Some(node) = visited.add(node, played, packed) else { continue };
            let next = visited.position(node);
            if next.check && position.turn == winner && !next.has_legal_move() {
                return Mating::Possible(visited.line_to(node));
            }
            let material = material_effort(&next.board, winner);
            let net = net_effort(&next.board, winner);
            let stage = 64 * material + net / 3;
            let staleness = match novelty.as_mut().map(|seen| seen.observe(stage, &next.board, position.turn, played)) {
                None | Some(NoveltyKind::Square) => 0,
                Some(NoveltyKind::Pair) => 10,
                Some(NoveltyKind::Nothing) => 35,
            };
            let cost = material + net + staleness + u32::from(plies) * limits.ply_cost / 4;
            let is_changed = is_irreversible || position.check || position.passed.any();
            queue.push(cost as usize, QueueEntry { node, plies: plies + 1, is_changed });
        }
    }
    verdict
}
