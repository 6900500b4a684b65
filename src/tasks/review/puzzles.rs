//! Blunders as positions to solve.

use super::{Analysis, FaultyMove, GameReview, PositionAnalysis};
use crate::chess::notation::Error;
use crate::chess::rules::{Color, History, Move};
use crate::finding::printable;
use crate::game::{Game, Node, NodeId};
use crate::query::{Advantage, EvalGraph, Swing, Verdict};

const KEPT_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];
/// Solutions are short, because past its first few moves an engine's line is only one way among many, unless it mates.
const MAX_SOLUTION_PLIES: usize = 5;
const MAX_MATE_PLIES: usize = 11;

/// A second move is as good as the first if the chances of winning differ by no more than this many points in a
/// hundred.
const MAX_EQUAL_GAP: f64 = 2.5;
/// The NAG that says "equivalent".
const EQUAL_NAG: u8 = 144;

/// Which position of a blunder is posed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PuzzleMoment {
    /// The solver has the side that erred, and finds the better move.
    Before,
    /// The solver has the other side, and finds the refutation.
    After,
}

impl PuzzleMoment {
    /// The plies that the puzzles of a game are posed at, given the analysis of each of its positions.
    pub fn plies(self, history: &History, analyses: &[PositionAnalysis], side: Option<Color>) -> Vec<usize> {
        let graph = EvalGraph::new(history, analyses.iter().map(|own| own.advantage).collect());
        let is_wanted =
            |swing: &Swing| swing.verdict() == Some(Verdict::Blunder) && side.is_none_or(|own| own == swing.mover);
        graph
            .swings()
            .filter(|(_, swing)| is_wanted(swing))
            .map(|(ply, _)| ply + usize::from(self == Self::After))
            .collect()
    }
}

/// Makes a puzzle of each blunder whose answer is known. If `side` is given, only that side's blunders count.
pub(crate) fn puzzles(
    game: &Game,
    (review, analysis): (&GameReview, Option<&Analysis>),
    side: Option<Color>,
    moment: PuzzleMoment,
) -> Result<Vec<Game>, Error> {
    let is_wanted =
        |fault: &&FaultyMove| fault.verdict == Verdict::Blunder && side.is_none_or(|side| side == fault.swing.mover);
    let mut puzzles = Vec::new();
    for fault in review.faults.iter().filter(is_wanted) {
        let Swing { mover, before, after, .. } = fault.swing;
        let (ply, position, advantage, mut solution) = match moment {
            PuzzleMoment::Before => (fault.ply - 1, fault.position, before, fault.better.clone()),
            PuzzleMoment::After => (fault.ply, fault.position.after(fault.played), after, fault.refutation.clone()),
        };
        if solution.is_empty() {
            solution = match moment {
                PuzzleMoment::Before => noted_best_line(game, ply),
                PuzzleMoment::After => shown_refutation(game, review, fault),
            };
        }
        let solution = shortened(&solution, advantage);
        let Some(&first) = solution.first() else { continue };
        let mut puzzle = Game::from(position);
        for (name, value) in KEPT_TAGS.into_iter().filter_map(|name| Some((name, game.tag(name)?))) {
            puzzle.set_tag(name, &printable(value))?;
        }
        let task = match moment {
            PuzzleMoment::Before => format!("{mover} played {} Find a better move.", fault.label()),
            PuzzleMoment::After if after.capped_for(!mover) >= 100 => {
                format!("{mover} has played {} Punish it.", fault.label())
            }
            // A blunder may merely throw away a win, and then the solver has no advantage to press.
            PuzzleMoment::After => format!("{mover} has played {} Find the best defence.", fault.label()),
        };
        puzzle.add_comment(NodeId::ROOT, &task)?;
        solution.iter().try_for_each(|&played| puzzle.push(played).map(drop))?;
        let rivals = analysis.and_then(|analysis| analysis.rivals.iter().find(|(own, _)| *own == ply));
        let blunder = Some(fault.played).filter(|_| moment == PuzzleMoment::Before);
        for line in rivals.into_iter().flat_map(|(_, lines)| equal_lines(lines, position.turn())) {
            if line[0] != first && Some(line[0]) != blunder {
                let start = puzzle.add_move(NodeId::ROOT, line[0])?;
                puzzle.add_nag(start, EQUAL_NAG)?;
                line[1..].iter().try_fold(start, |node, &played| puzzle.add_move(node, played))?;
            }
        }
        puzzles.push(puzzle);
    }
    Ok(puzzles)
}

/// A solution ends with the solver's move, so its length is odd.
fn shortened(line: &[Move], advantage: Advantage) -> &[Move] {
    let most = if matches!(advantage, Advantage::Mate(..)) { MAX_MATE_PLIES } else { MAX_SOLUTION_PLIES };
    &line[..line.len().min(line.len().min(most).saturating_sub(1) | 1)]
}

/// The lines that are as good as the first. If that one mates, so must they.
fn equal_lines(lines: &[PositionAnalysis], solver: Color) -> impl Iterator<Item = &[Move]> {
    let best = lines.first().and_then(|best| best.advantage);
    let mates = move |advantage| matches!(advantage, Advantage::Mate(winner, _) if winner == solver);
    lines.iter().filter_map(move |line| {
        let (best, own) = best.zip(line.advantage)?;
        let is_equal = (best.win_percent() - own.win_percent()).abs() <= MAX_EQUAL_GAP && (mates(own) || !mates(best));
        is_equal.then(|| shortened(&line.line, own))
    })
}

/// The variation that a game's own notes call best after so many plies.
fn noted_best_line(game: &Game, ply: usize) -> Vec<Move> {
    let played = game.main_line().nth(ply).filter(|played| played.comments().any(|own| own.contains(" was best.")));
    let first = played.and_then(|played| played.parent()?.children().nth(1));
    std::iter::successors(first, |node| node.next()).filter_map(Node::played).collect()
}

/// Finds a refutation without an engine. It consists of the game's next moves, for as long as they are sound. If the
/// very first is not, the variation that the game's notes call best is used.
fn shown_refutation(game: &Game, review: &GameReview, blunder: &FaultyMove) -> Vec<Move> {
    let is_known = |ply: usize| review.eval_graph.as_ref().is_some_and(|known| known.advantages[ply].is_some());
    let is_sound = |ply: usize| is_known(ply) && review.faults.iter().all(|fault| fault.ply != ply);
    let sound = (blunder.ply + 1..=game.moves().len()).take_while(|&ply| is_sound(ply)).count();
    if sound == 0 { noted_best_line(game, blunder.ply) } else { game.moves()[blunder.ply..][..sound].to_vec() }
}
