//! The full search: it goes through every position that can be reached, the most promising first.

use super::effort::{material_effort, net_effort};
use super::novelty::{News, Novelty};
use super::visited::{Packed, Visit, Visited};
use crate::chess::rules::{Color, Move, Position};
use crate::processor::with_fastest_instructions;

/// Whether a side can still mate, if both sides play to that end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mating {
    /// These legal moves end in its mate. They are seldom the fewest, and are none if it has mated already.
    Possible(Vec<Move>),
    /// No series of legal moves does.
    Impossible,
    /// The search ran out of nodes.
    Unknown,
}

/// Most searches end sooner than it would take to set up a [`Novelty`].
const PLAIN_NODES: usize = 500;

#[derive(Clone, Copy)]
struct Waiting {
    visit: Visit,
    plies: u16,
    /// Something has happened that cannot be undone, so the regions may have shrunk.
    is_changed: bool,
}

/// The cheapest first, and of those the latest.
#[derive(Default)]
struct Queue {
    by_cost: Vec<Vec<Waiting>>,
    least: usize,
}

impl Queue {
    #[inline(always)]
    fn push(&mut self, cost: usize, waiting: Waiting) {
        if cost >= self.by_cost.len() {
            self.by_cost.resize_with(cost + 1, Vec::new);
        }
        self.by_cost[cost].push(waiting);
        self.least = self.least.min(cost);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Waiting> {
        loop {
            match self.by_cost.get_mut(self.least)?.pop() {
                None => self.least += 1,
                found => return found,
            }
        }
    }
}

impl Position {
    /// Whether `color` can still mate, by a search of about `nodes` positions at most, at up to 100 bytes each.
    /// A million decide nearly any position. The answer depends on nothing else, and leaves repetition and the
    /// count of moves aside.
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
            // Room is left to number the positions after the last that is looked at.
            let nodes = nodes.min(Visit::MAX / 2) as usize;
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
    /// No line is followed further.
    plies: u16,
    /// In quarters of a unit of effort. More gives shorter lines, and takes longer.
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
    let (mut visited, mut queue, mut novelty) = (Visited::new(start), Queue::default(), None);
    queue.push(0, Waiting { visit: 0, plies: 0, is_changed: true });
    let (mut moves, mut reached, mut verdict) = (Vec::new(), Vec::new(), Mating::Impossible);
    while let Some(Waiting { visit, plies, is_changed }) = queue.pop() {
        let position = visited.position(visit);
        if is_changed && position.is_shut_in(winner) {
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
            let next = position.after(played);
            if !next.board.lacks_mating_material(winner) {
                reached.push((played, Packed::of(&next), next.halfmoves == 0));
            }
        }
        visited.warm(reached.iter().map(|(_, packed, _)| packed));
        for (played, packed, is_irreversible) in reached.drain(..) {
            let Some(visit) = visited.add(visit, played, packed) else { continue };
            let next = visited.position(visit);
            if next.check && position.turn == winner && !next.has_legal_move() {
                return Mating::Possible(visited.line_to(visit));
            }
            let (material, net) = (material_effort(&next.board, winner), net_effort(&next.board, winner));
            let stage = 64 * material + net / 3;
            let staleness = match novelty.as_mut().map(|seen| seen.observe(stage, &next.board, position.turn, played)) {
                None | Some(News::Square) => 0,
                Some(News::Pair) => 10,
                Some(News::Nothing) => 35,
            };
            let cost = material + net + staleness + u32::from(plies) * limits.ply_cost / 4;
            let is_changed = is_irreversible || position.check || position.passed.any();
            queue.push(cost as usize, Waiting { visit, plies: plies + 1, is_changed });
        }
    }
    verdict
}
