//! What an engine has said during one search, as far as the rules bear it out.

use super::protocol::{Info, Score};
use crate::chess::rules::{Move, Position};
use crate::query::Advantage;
use crate::tasks::review::Insight;

/// Readers of PGN take a larger score for a mate.
const MAX_CENTIPAWNS: i32 = 20_000;

pub(super) struct SearchReport {
    position: Position,
    /// The best line so far for each move that has led, with the latest last.
    lines: Vec<ScoredLine>,
    /// The latest score that came without a line, as all do from some engines.
    lone_score: Option<Score>,
    pub nodes: Option<u64>,
    pub depth: u32,
}

struct ScoredLine {
    moves: Vec<Move>,
    score: Score,
    is_bound: bool,
    depth: u32,
}

impl SearchReport {
    pub fn new(position: Position) -> Self {
        Self { position, lines: Vec::new(), lone_score: None, nodes: None, depth: 0 }
    }

    pub fn add(&mut self, info: &Info<'_>) {
        self.nodes = self.nodes.max(info.nodes);
        self.depth = self.depth.max(info.depth.unwrap_or(0));
        let Some(score) = info.score else { return };
        let moves = legal_start_of(&info.line, self.position);
        let Some(&first) = moves.first() else {
            if info.line.is_empty() && !info.is_bound {
                self.lone_score = Some(score);
            }
            return;
        };
        let earlier = self.lines.iter().position(|line| line.moves[0] == first).map(|index| self.lines.remove(index));
        // A bound only says on which side the score lies, so the exact one from the depth before is kept.
        let exact = earlier.filter(|earlier| info.is_bound && !earlier.is_bound && earlier.depth + 1 >= self.depth);
        self.lines.push(exact.unwrap_or(ScoredLine { moves, score, is_bound: info.is_bound, depth: self.depth }));
    }

    /// A score belongs to the move whose line it came with. If the engine has chosen a move without giving a fresh
    /// line for it, the last line that it did give stands for its view of the position.
    pub fn insight(mut self, chosen: Move) -> Insight {
        let newest = self.lines.last().map_or(0, |line| line.depth);
        let own = self.lines.iter().position(|line| line.moves[0] == chosen && line.depth + 1 >= newest);
        let (score, line) = match own.map(|index| self.lines.remove(index)).or_else(|| self.lines.pop()) {
            Some(ScoredLine { moves, score, .. }) => (Some(score), moves),
            None => (self.lone_score, vec![chosen]),
        };
        Insight { advantage: score.map(|score| advantage(score, &self.position)), line }
    }
}

pub(super) fn legal_move(position: &Position, word: &str) -> Option<Move> {
    position.parse_uci(word).ok().filter(|played| !played.is_null())
}

/// Engines end their lines with moves from a hash table, which now and then belong to another position.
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
