//! A review written into its game.

use super::{Analysis, FaultyMove, GameReview, advantage_text};
use crate::game::{Game, Node, NodeId};
use crate::notation::Error;
use crate::pgn::Evaluation;
use crate::query::{Advantage, Swing, Verdict};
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
        let earlier = game.tag(SOURCE_TAG).map(str::to_owned);
        if let Some(source) = &earlier {
            nodes.iter().try_for_each(|&node| {
                withdraw(&mut game, node).and_then(|()| withdraw_lines(&mut game, node, source))
            })?;
        }
        if earlier.is_some() || game.main_line().all(|node| node.evaluation().is_none()) {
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
                if game.tag(SOURCE_TAG).is_none() {
                    // The evaluations around it are another's, and may not bear the verdict out.
                    let Swing { before, after, .. } = fault.swing;
                    parts.push(format!("The engine gives {} to {};", advantage_text(before), advantage_text(after)));
                }
                parts.push(format!("{best} was best."));
            }
            analysis.map_or(Ok(()), |analysis| add_better_line(&mut game, nodes[ply - 1], fault, &analysis.source))?;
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

/// What ends a better line: the engine's name.
fn signature(source: &str) -> &str {
    source.rsplit_once(", ").map_or(source, |(name, _)| name)
}

/// Unless a variation starts with its move already.
fn add_better_line(game: &mut Game, parent: NodeId, fault: &FaultyMove, source: &str) -> Result<(), Error> {
    if game.node(parent).and_then(|parent| parent.after(fault.better.first().copied())).is_some() {
        return Ok(());
    }
    let mut line = fault.better.iter().take(LONGEST_BETTER_LINE);
    let last = line.try_fold(parent, |node, &played| game.add_move(node, played))?;
    game.add_comment(last, signature(source))
}

/// Removes the better lines from a position to which nobody has added a move or a note.
fn withdraw_lines(game: &mut Game, parent: NodeId, source: &str) -> Result<(), Error> {
    let is_untouched = |first: &Node<'_>| {
        std::iter::successors(Some(*first), |node| node.next()).all(|node| {
            let comments = Vec::from_iter(node.comments_before().chain(node.comments()));
            let is_bare = node.nags().next().is_none() && node.children().nth(1).is_none();
            is_bare && if node.next().is_some() { comments.is_empty() } else { comments == [signature(source)] }
        })
    };
    let variations = game.node(parent).into_iter().flat_map(|parent| parent.children().skip(1));
    Vec::from_iter(variations.filter(is_untouched).map(Node::id)).into_iter().try_for_each(|first| game.remove(first))
}

/// Removes a comment that is word for word a review's, and the NAG that it explains.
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
