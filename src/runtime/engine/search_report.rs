//! What an engine has reported during one search, with its lines cut off at the first illegal move.

use std::collections::BTreeMap;

use super::protocol::{Info, Score};
use crate::chess::rules::{Move, Position};
use crate::query::Advantage;
use crate::tasks::analysis::BestLines;
use crate::tasks::review::PositionAnalysis;

/// Scores are clamped to this, because programs that read PGN take a larger score for a mate.
const MAX_CENTIPAWNS: i32 = 20_000;

#[derive(Clone)]
pub(super) struct SearchReport {
    position: Position,
    /// The latest line for each move that has been the engine's first choice, with the most recent last.
    lines: Vec<ScoredLine>,
    /// The latest line of each rank below the first.
    other_lines: BTreeMap<u8, ScoredLine>,
    /// The latest score that came without a line. Some engines never give a line.
    lone_score: Option<Score>,
    pub nodes: Option<u64>,
    pub depth: u32,
}

#[derive(Clone)]
struct ScoredLine {
    moves: Vec<Move>,
    score: Score,
    is_bound: bool,
    depth: u32,
}

impl SearchReport {
    pub fn new(position: Position) -> Self {
        Self { position, lines: Vec::new(), other_lines: BTreeMap::new(), lone_score: None, nodes: None, depth: 0 }
    }

    pub fn add(&mut self, info: &Info<'_>) {
        self.nodes = self.nodes.max(info.nodes);
        self.depth = self.depth.max(info.depth.unwrap_or(0));
        let Some(score) = info.score else { return };
        let moves = legal_start_of(&info.line, self.position);
        let Some(&first) = moves.first() else {
            if info.line.is_empty() && !info.is_bound && info.better_lines == 0 {
                self.lone_score = Some(score);
            }
            return;
        };
        let earlier = match info.better_lines {
            0 => self.lines.iter().position(|line| line.moves[0] == first).map(|index| self.lines.remove(index)),
            rank => self.other_lines.remove(&rank).filter(|line| line.moves[0] == first),
        };
        // A bound is less informative than an exact score, so an exact score from the previous depth is kept.
        let exact = earlier.filter(|earlier| info.is_bound && !earlier.is_bound && earlier.depth + 1 >= self.depth);
        let line = exact.unwrap_or(ScoredLine { moves, score, is_bound: info.is_bound, depth: self.depth });
        match info.better_lines {
            0 => self.lines.push(line),
            rank => _ = self.other_lines.insert(rank, line),
        }
    }

    #[cfg(feature = "viewer")]
    pub fn lines_so_far(&self) -> Option<BestLines> {
        Some(self.clone().into_lines(self.lines.last()?.moves[0]))
    }

    /// Returns the lines, of which the first is the recent one that starts with the chosen move. If there is none, the
    /// engine's last line is used instead, since a score belongs only to the line that it came with.
    pub fn into_lines(mut self, chosen: Move) -> BestLines {
        let newest = self.lines.last().map_or(0, |line| line.depth);
        let own = self.lines.iter().position(|line| line.moves[0] == chosen && line.depth + 1 >= newest);
        let (score, line, depth) = match own.map(|index| self.lines.remove(index)).or_else(|| self.lines.pop()) {
            Some(ScoredLine { moves, score, depth, .. }) => (Some(score), moves, depth),
            None => (self.lone_score, vec![chosen], self.depth),
        };
        let mut lines = vec![PositionAnalysis { advantage: score.map(|score| advantage(score, &self.position)), line }];
        for ScoredLine { moves, score, .. } in self.other_lines.into_values() {
            // A search that is stopped midway may have one move in two ranks.
            if lines.iter().all(|better| better.line[0] != moves[0]) {
                lines.push(PositionAnalysis { advantage: Some(advantage(score, &self.position)), line: moves });
            }
        }
        BestLines { lines, depth: Some(depth).filter(|&depth| depth > 0), nodes: self.nodes }
    }
}

pub(super) fn legal_move(position: &Position, word: &str) -> Option<Move> {
    position.parse_uci(word).ok().filter(|played| !played.is_null())
}

/// The moves of a line up to the first illegal one. Engines end their lines with moves from a hash table, which now and
/// then belong to another position.
fn legal_start_of(words: &[&str], mut position: Position) -> Vec<Move> {
    let play = |word: &&str| {
        let played = legal_move(&position, word)?;
        position = position.after(played);
        Some(played)
    };
    words.iter().map_while(play).collect()
}

fn advantage(score: Score, position: &Position) -> Advantage {
    let turn = position.turn();
    match score {
        Score::Centipawns(score) => {
            Advantage::Centipawns(turn.pick(1, -1) * score.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS))
        }
        Score::Mate(moves) => Advantage::Mate(if moves > 0 { turn } else { !turn }, moves.unsigned_abs().clamp(1, 999)),
    }
}
