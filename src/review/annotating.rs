//! A review written into its game.

use super::{Analysis, FaultyMove, GameReview};
use crate::game::{Game, Node, NodeId};
use crate::notation::Error;
use crate::pgn::Evaluation;
use crate::query::{Advantage, Verdict};
use crate::replay::GameView;

/// It marks a game whose evaluations all came from a review, and which a later one may therefore replace.
const SOURCE_TAG: &str = "ReviewEngine";
const LONGEST_BETTER_LINE: usize = 8;
const MOVE_NAGS: std::ops::RangeInclusive<u8> = 1..=6;

/// Nothing is taken from the game, save what an earlier review with an engine has put there.
pub(crate) fn annotated(view: &GameView<'_>, review: &GameReview, analysis: Option<&Analysis>) -> Result<Game, Error> {
    let mut game = Game::of(view);
    let Some(fortunes) = &review.fortunes else { return Ok(game) };
    let nodes = Vec::from_iter([NodeId::ROOT].into_iter().chain(game.main_line().map(Node::id)));
    if let Some(analysis) = analysis {
        let was_reviewed = game.tag(SOURCE_TAG).is_some();
        nodes.iter().filter(|_| was_reviewed).try_for_each(|&node| withdraw(&mut game, node))?;
        if was_reviewed || game.main_line().all(|node| node.evaluation().is_none()) {
            game.set_tag(SOURCE_TAG, &analysis.source)?;
        }
    }
    let mut faults = review.faults.iter().peekable();
    for (ply, (&id, advantage)) in nodes.iter().zip(&fortunes.advantages).enumerate() {
        let said = String::from_iter(game.node(id).into_iter().flat_map(Node::comments));
        let is_wanted = !said.contains("[%eval") && (ply > 0 || Advantage::at_start(view.history.start()).is_none());
        let mut parts = Vec::from_iter(advantage.filter(|_| is_wanted).and_then(eval_command));
        if let Some(fault) = faults.next_if(|fault| fault.ply == ply) {
            let is_new = game.node(id).is_some_and(|node| !node.nags().any(|nag| MOVE_NAGS.contains(&nag)));
            if is_new {
                game.add_nag(id, fault.verdict.nag())?;
            }
            if let Some(best) = fault.best().filter(|_| !said.contains(" was best.")) {
                parts.extend(is_new.then(|| verdict_word(fault.verdict).to_owned()));
                parts.push(format!("{best} was best."));
            }
            add_better_line(&mut game, nodes[ply - 1], fault)?;
        }
        if !parts.is_empty() {
            game.add_comment(id, &parts.join(" "))?;
        }
    }
    Ok(game)
}

fn verdict_word(verdict: Verdict) -> &'static str {
    ["Inaccuracy.", "Mistake.", "Blunder."][verdict as usize]
}

fn eval_command(advantage: Advantage) -> Option<String> {
    match advantage {
        Advantage::Centipawns(score) => Evaluation::Centipawns(score).command(),
        Advantage::Mate(winner, moves) => Evaluation::Mate(winner.pick(1, -1) * moves as i32).command(),
    }
}

/// Unless a variation starts with its move already.
fn add_better_line(game: &mut Game, parent: NodeId, fault: &FaultyMove) -> Result<(), Error> {
    if game.node(parent).and_then(|parent| parent.after(fault.better.first().copied())).is_none() {
        fault.better.iter().take(LONGEST_BETTER_LINE).try_fold(parent, |node, &played| game.add_move(node, played))?;
    }
    Ok(())
}

/// Removes a comment that is word for word a review's, and the NAG that it explains. Its better line stays,
/// since someone may have added to it.
fn withdraw(game: &mut Game, node: NodeId) -> Result<(), Error> {
    let mut explained = None;
    game.retain_comments(node, |comment| {
        let words = Vec::from_iter(str::from_utf8(comment).unwrap_or_default().split(' '));
        let rest = match &words[..] {
            ["[%eval", score, rest @ ..] if score.ends_with(']') => rest,
            rest => rest,
        };
        let verdict = Verdict::ALL.into_iter().find(|&verdict| rest.first() == Some(&verdict_word(verdict)));
        let is_own =
            rest.len() < words.len() && matches!(rest[usize::from(verdict.is_some())..], [] | [_, "was", "best."]);
        explained = explained.or(verdict.filter(|_| is_own));
        !is_own
    })?;
    explained.map_or(Ok(()), |verdict| game.remove_nag(node, verdict.nag()))
}
