//! Blunders as positions to solve.

use super::{FaultyMove, GameReview};
use crate::chess::notation::Error;
use crate::chess::rules::{Color, Move};
use crate::finding::printable;
use crate::game::{Game, Node, NodeId};
use crate::query::{Advantage, Verdict};

const KEPT_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];
/// Solutions are short, because past its first few moves an engine's line is only one way among many, unless it mates.
const MAX_SOLUTION_PLIES: usize = 5;
const MAX_MATE_PLIES: usize = 11;

/// Makes a puzzle of the position after each blunder whose refutation is known. If `side` is given, only that side's
/// blunders count.
pub(crate) fn puzzles(game: &Game, review: &GameReview, side: Option<Color>) -> Result<Vec<Game>, Error> {
    let is_wanted =
        |fault: &&FaultyMove| fault.verdict == Verdict::Blunder && side.is_none_or(|side| side == fault.swing.mover);
    let mut puzzles = Vec::new();
    for fault in review.faults.iter().filter(is_wanted) {
        let mut solution =
            if fault.refutation.is_empty() { shown_refutation(game, review, fault) } else { fault.refutation.clone() };
        let mates = matches!(fault.swing.after, Advantage::Mate(..));
        // A solution ends with the solver's move, so its length is odd.
        let plies = solution.len().min(if mates { MAX_MATE_PLIES } else { MAX_SOLUTION_PLIES });
        solution.truncate(plies.saturating_sub(1) | 1);
        if solution.is_empty() {
            continue;
        }
        let mut puzzle = Game::from(fault.position.after(fault.played));
        for (name, value) in KEPT_TAGS.into_iter().filter_map(|name| Some((name, game.tag(name)?))) {
            puzzle.set_tag(name, &printable(value))?;
        }
        // A blunder may merely throw away a win, and then the solver has no advantage to press.
        let task = if fault.swing.after.capped_for(!fault.swing.mover) >= 100 {
            "Punish it."
        } else {
            "Find the best defence."
        };
        puzzle.add_comment(NodeId::ROOT, &format!("{} has played {} {task}", fault.swing.mover, fault.label()))?;
        solution.into_iter().try_for_each(|played| puzzle.push(played).map(drop))?;
        puzzles.push(puzzle);
    }
    Ok(puzzles)
}

/// Finds a refutation without an engine. It consists of the game's next moves, for as long as they are sound. If the
/// very first is not, the variation that the game's notes call best is used.
fn shown_refutation(game: &Game, review: &GameReview, blunder: &FaultyMove) -> Vec<Move> {
    let is_known = |ply: usize| review.eval_graph.as_ref().is_some_and(|known| known.advantages[ply].is_some());
    let is_sound = |ply: usize| is_known(ply) && review.faults.iter().all(|fault| fault.ply != ply);
    let sound = (blunder.ply + 1..=game.moves().len()).take_while(|&ply| is_sound(ply)).count();
    let answer = game.main_line().nth(blunder.ply);
    let better = answer.filter(|answer| answer.comments().any(|comment| comment.contains(" was best.")));
    match better.and_then(|answer| answer.parent()?.children().nth(1)) {
        Some(first) if sound == 0 => {
            std::iter::successors(Some(first), |node| node.next()).filter_map(Node::played).collect()
        }
        _ => game.moves()[blunder.ply..][..sound].to_vec(),
    }
}
