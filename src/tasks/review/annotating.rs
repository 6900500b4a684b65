//! Writing a review into its game as annotations.

use super::repertoire::Deviation;
use super::score_record::ScoreRecord;
use super::{Analysis, FaultyMove, GameReview, advantage_text};
use crate::chess::notation::{Error, Language};
use crate::game::{Game, Node, NodeId};
use crate::pgn::replay::GameView;
use crate::pgn::syntax::Evaluation;
use crate::presentation::game_display::{ShownGame, nag_text};
use crate::query::{Advantage, Swing, Verdict};

/// This tag names the engine whose verdicts a game holds. A later review may replace those verdicts.
const SOURCE_TAG: &str = "ReviewEngine";
/// This tag gives the ply of the move that a review has marked as the novelty. A later review may move that mark.
const NOVELTY_TAG: &str = "ReviewNovelty";
const MAX_BETTER_LINE_PLIES: usize = 8;
const MOVE_NAGS: std::ops::RangeInclusive<u8> = 1..=6;
const NOVELTY_NAG: u8 = 146;
const WAS_BEST: &str = " was best.";

/// Writes a review into its game. Nothing is removed from the game, except what an earlier review has put there.
pub(crate) fn annotated(view: &GameView<'_>, review: &GameReview, analysis: Option<&Analysis>) -> Result<Game, Error> {
    let mut game = Game::of(view);
    mark_novelty(&mut game, review)?;
    mark_deviation(&mut game, review)?;
    let Some(eval_graph) = &review.eval_graph else { return Ok(game) };
    let nodes = main_nodes(&game);
    if analysis.is_some() {
        withdraw_earlier_review(&mut game, &nodes)?;
    }
    let is_scored = Vec::from_iter(nodes.iter().map(|&id| game.node(id).and_then(Node::evaluation).is_some()));
    let own_scores = is_scored.iter().filter(|&&is_scored| is_scored).count();
    // Mixing two engines' scores in one game would show swings that neither engine has seen.
    let keeps_own_scores = analysis.is_some() && 2 * own_scores >= nodes.len();

    let mut record = ScoreRecord::default();
    let mut faults = review.faults.iter().peekable();
    for (ply, (&id, advantage)) in nodes.iter().zip(&eval_graph.advantages).enumerate() {
        let said = String::from_iter(game.node(id).into_iter().flat_map(Node::comments));
        let has_score = said.contains("[%eval") || analysis.is_some() && is_scored[ply];
        let is_usual_start = ply == 0 && Advantage::at_start(view.history.start()).is_some();
        let score = advantage.filter(|_| !(has_score || keeps_own_scores || is_usual_start)).map(evaluation);
        record.push(score);
        let mut parts = Vec::from_iter(score.and_then(Evaluation::command));
        if let Some(fault) = faults.next_if(|fault| fault.ply == ply) {
            let is_new = game.node(id).is_some_and(|node| !node.nags().any(|nag| MOVE_NAGS.contains(&nag)));
            if is_new {
                game.add_nag(id, fault.verdict.nag())?;
            }
            if let Some(best) = fault.best().filter(|_| !names_a_better_move(&said)) {
                parts.extend(is_new.then(|| verdict_word(fault.verdict).to_owned()));
                if keeps_own_scores {
                    // The scores around the move come from elsewhere, and may not support the verdict.
                    let Swing { before, after, .. } = fault.swing;
                    parts.push(format!("The engine gives {} to {};", advantage_text(before), advantage_text(after)));
                }
                parts.push(format!("{best}{WAS_BEST}"));
            }
            analysis.map_or(Ok(()), |analysis| add_better_line(&mut game, nodes[ply - 1], fault, &analysis.source))?;
        }
        if !parts.is_empty() {
            game.add_comment(id, &parts.join(" "))?;
        }
    }
    if let Some(analysis) = analysis {
        game.set_tag(SOURCE_TAG, &analysis.source)?;
        if !keeps_own_scores {
            record.write_to(&mut game)?;
        }
    }
    Ok(game)
}

/// The game as a web page shows it. If an engine has analysed the game, the evaluation bar and the marks are the
/// engine's, and the game's own verdicts are labelled as coming from the game.
pub(crate) fn shown_with_review(
    view: &GameView<'_>,
    review: &GameReview,
    analysis: Option<&Analysis>,
) -> Result<(ShownGame, Game), Error> {
    let (Some(analysis), Some(eval_graph)) = (analysis, &review.eval_graph) else {
        let game = annotated(view, review, None)?;
        return Ok((shown_with_arrows(&game, review), game));
    };
    let mut game = Game::of(view);
    mark_novelty(&mut game, review)?;
    mark_deviation(&mut game, review)?;
    let nodes = main_nodes(&game);
    withdraw_earlier_review(&mut game, &nodes)?;
    for &id in &nodes {
        label_own_verdicts(&mut game, id)?;
    }
    for fault in &review.faults {
        game.add_nag(nodes[fault.ply], fault.verdict.nag())?;
        let best = fault.best().map_or(String::new(), |best| format!(" {best}{WAS_BEST}"));
        game.add_comment(nodes[fault.ply], &format!("{}{best}", verdict_word(fault.verdict)))?;
        add_better_line(&mut game, nodes[fault.ply - 1], fault, &analysis.source)?;
    }

    let mut shown = shown_with_arrows(&game, review);
    shown.replace_evaluations(eval_graph.advantages.iter().map(|advantage| advantage.map(evaluation)));
    Ok((shown, game))
}

/// At each faulty move, the board draws that move and the better one.
fn shown_with_arrows(game: &Game, review: &GameReview) -> ShownGame {
    let mut shown = ShownGame::of(game, &[], &Language::ENGLISH);
    let main_line = Vec::from_iter(std::iter::successors(Some(0), |&step| shown.steps[step].next));
    for fault in &review.faults {
        // Without an engine, the better move is the one that the game's own notes call best.
        let node = game.node(shown.steps[main_line[fault.ply]].node);
        let noted = node.filter(|node| node.comments().any(|comment| names_a_better_move(&comment)));
        let noted = noted.and_then(|node| node.parent()?.children().nth(1)?.played());
        let better = fault.better.first().copied().or(noted).into_iter().collect();
        shown.steps[main_line[fault.ply]].markings.extend(FaultyMove { better, ..fault.clone() }.diagram().markings);
    }
    shown
}

/// Marks the novelty in place of the one that an earlier review has marked. The best-rated game's next moves become a
/// variation, which ends with that game's name.
fn mark_novelty(game: &mut Game, review: &GameReview) -> Result<(), Error> {
    if review.originality.is_none() {
        return Ok(());
    }
    let nodes = main_nodes(game);
    let is_marked = |game: &Game, id| game.node(id).is_some_and(|node| node.nags().any(|nag| nag == NOVELTY_NAG));
    let earlier = game.tag(NOVELTY_TAG).and_then(|ply| ply.parse().ok());
    if earlier != review.novelty().map(|novelty| novelty.ply) {
        earlier.and_then(|ply| nodes.get(ply)).map_or(Ok(()), |&id| game.remove_nag(id, NOVELTY_NAG))?;
        game.remove_tag(NOVELTY_TAG)?;
    }
    let Some(novelty) = review.novelty() else { return Ok(()) };
    if !is_marked(game, nodes[novelty.ply]) {
        game.add_nag(nodes[novelty.ply], NOVELTY_NAG)?;
        game.set_tag(NOVELTY_TAG, &novelty.ply.to_string())?;
    }
    let parent = nodes[novelty.ply - 1];
    let last = novelty.continuation.iter().try_fold(parent, |node, &played| game.add_move(node, played))?;
    if last == parent { Ok(()) } else { add_comment_once(game, last, &novelty.precedent) }
}

/// Says where the game left the repertoire, in place of what an earlier review has said of that.
fn mark_deviation(game: &mut Game, review: &GameReview) -> Result<(), Error> {
    if !review.has_repertoire {
        return Ok(());
    }
    let nodes = main_nodes(game);
    let new = review.deviation.as_ref().map(|deviation| (nodes[deviation.ply], deviation.sentence()));
    for id in nodes {
        let own = new.as_ref().filter(|(marked, _)| *marked == id);
        let is_true =
            |comment: &[u8]| own.is_some_and(|(_, new)| has_same_words(&String::from_utf8_lossy(comment), new));
        game.retain_comments(id, |comment| is_true(comment) || !Deviation::is_sentence(comment))?;
    }
    new.map_or(Ok(()), |(id, sentence)| add_comment_once(game, id, &sentence))
}

/// Comments are compared by their words, since writing a game wraps them afresh.
fn has_same_words(one: &str, other: &str) -> bool {
    one.split_ascii_whitespace().eq(other.split_ascii_whitespace())
}

fn add_comment_once(game: &mut Game, id: NodeId, new: &str) -> Result<(), Error> {
    let is_there = game.node(id).into_iter().flat_map(Node::comments).any(|comment| has_same_words(&comment, new));
    if is_there { Ok(()) } else { game.add_comment(id, new) }
}

/// The root node, and the node of each move of the main line.
fn main_nodes(game: &Game) -> Vec<NodeId> {
    [NodeId::ROOT].into_iter().chain(game.main_line().map(Node::id)).collect()
}

/// Turns the marks such as `??` that a move came with, and the words that explain them, into labelled comments.
fn label_own_verdicts(game: &mut Game, id: NodeId) -> Result<(), Error> {
    let marks = Vec::from_iter(game.node(id).into_iter().flat_map(Node::nags).filter(|nag| MOVE_NAGS.contains(nag)));
    let mut verdicts = Vec::new();
    game.retain_comments(id, |comment| {
        let text = String::from_utf8_lossy(comment);
        let is_verdict = names_a_better_move(&text);
        verdicts.extend(is_verdict.then(|| text.into_owned()));
        !is_verdict
    })?;
    for mark in marks {
        game.remove_nag(id, mark)?;
        game.add_comment(id, &format!("The game marks this move {}", nag_text(mark)))?;
    }
    verdicts.iter().try_for_each(|verdict| game.add_comment(id, &format!("The game says: {verdict}")))
}

fn withdraw_earlier_review(game: &mut Game, nodes: &[NodeId]) -> Result<(), Error> {
    let Some(source) = game.tag(SOURCE_TAG).map(str::to_owned) else { return Ok(()) };
    let record = ScoreRecord::take_from(game)?;
    let scores = Vec::from_iter(nodes.iter().map(|&id| game.node(id).and_then(Node::evaluation)));
    for (ply, (&id, score)) in nodes.iter().zip(scores).enumerate() {
        withdraw(game, id, score.is_some_and(|score| record.has(ply, score)))?;
        // A comment that a person has edited stays, and so does the line that it speaks of.
        let said = String::from_iter(game.node(id).into_iter().flat_map(Node::comments));
        if ply > 0 && !names_a_better_move(&said) {
            withdraw_lines(game, nodes[ply - 1], &source)?;
        }
    }
    Ok(())
}

fn names_a_better_move(comment: &str) -> bool {
    Vec::from_iter(comment.split_ascii_whitespace()).join(" ").contains(WAS_BEST)
}

fn verdict_word(verdict: Verdict) -> &'static str {
    ["Inaccuracy.", "Mistake.", "Blunder."][verdict as usize]
}

fn evaluation(advantage: Advantage) -> Evaluation {
    match advantage {
        Advantage::Centipawns(score) => Evaluation::Centipawns(score),
        Advantage::Mate(winner, moves) => Evaluation::Mate(winner.pick(1, -1) * moves as i32),
    }
}

/// The comment that ends a better line. It is the engine's name, from a `source` such as `Stockfish 17, depth 12`.
fn signature(source: &str) -> &str {
    source.rsplit_once(", ").map_or(source, |(name, _)| name)
}

/// Adds the engine's better line as a variation, unless the game already has a line that starts with the same move.
fn add_better_line(game: &mut Game, parent: NodeId, fault: &FaultyMove, source: &str) -> Result<(), Error> {
    if game.node(parent).and_then(|parent| parent.after(fault.better.first().copied())).is_some() {
        return Ok(());
    }
    let mut line = fault.better.iter().take(MAX_BETTER_LINE_PLIES);
    let last = line.try_fold(parent, |node, &played| game.add_move(node, played))?;
    game.add_comment(last, signature(source))
}

/// Removes an earlier review's better lines from a position, except those to which someone has added a move or a note.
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

/// Removes a comment that is still exactly as a review wrote it, and the NAG that the comment explains.
fn withdraw(game: &mut Game, node: NodeId, has_reviews_score: bool) -> Result<(), Error> {
    let mut explained = None;
    game.retain_comments(node, |comment| {
        let words = Vec::from_iter(str::from_utf8(comment).unwrap_or_default().split_ascii_whitespace());
        let rest = match &words[..] {
            ["[%eval", score, rest @ ..] if score.ends_with(']') && has_reviews_score => rest,
            rest => rest,
        };
        let verdict = Verdict::ALL.into_iter().find(|&verdict| rest.first() == Some(&verdict_word(verdict)));
        let is_own = match rest[usize::from(verdict.is_some())..] {
            [] | [_, "was", "best."] => rest.len() < words.len(),
            ["The", "engine", "gives", _, "to", _, _, "was", "best."] => true,
            _ => false,
        };
        explained = explained.or(verdict.filter(|_| is_own));
        !is_own
    })?;
    explained.map_or(Ok(()), |verdict| game.remove_nag(node, verdict.nag()))
}
