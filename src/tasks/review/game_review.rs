//! The review of one game.

use super::tally::{MoveTally, Tallies};
use super::{Deviation, Novelty, Originality, RepertoireLines};
use crate::chess::notation::{numbered, san};
use crate::chess::rules::{Color, Move, Position, Transition};
use crate::pgn::syntax::Marking;
use crate::presentation::diagram::Diagram;
use crate::processor::with_fastest_instructions;
use crate::query::{Advantage, EvalGraph, GameFacts, Phase, PlaceInGame, Swing, Verdict};
use crate::sorting::SharedSort;

/// An engine's evaluation of a position.
#[derive(Debug, Clone)]
pub(crate) struct PositionAnalysis {
    pub advantage: Option<Advantage>,
    /// The engine's best line from the position.
    pub line: Vec<Move>,
}

/// An engine's analysis of a whole game.
#[derive(Debug, Clone)]
pub(crate) struct Analysis {
    /// The engine's name and its search limit.
    pub source: String,
    /// The evaluation of each position, beginning with the starting position.
    pub analyses: Vec<PositionAnalysis>,
    /// The engine's few best lines at each ply that may become a puzzle.
    pub rivals: Vec<(usize, Vec<PositionAnalysis>)>,
}

/// A move that is an inaccuracy, a mistake or a blunder.
#[derive(Debug, Clone)]
pub(crate) struct FaultyMove {
    /// The move's ply, counted from 1.
    pub ply: usize,
    /// The position in which the move was played.
    pub position: Position,
    pub played: Move,
    pub verdict: Verdict,
    pub swing: Swing,
    pub seconds_left: Option<f64>,
    /// The time spent on the move, which is worked out only for the review of a player.
    pub seconds_spent: Option<f64>,
    /// The line that the engine would have played instead of the move.
    pub better: Vec<Move>,
    /// The engine's line in answer to the move.
    pub refutation: Vec<Move>,
}

#[derive(Debug, Clone)]
pub(crate) struct GameReview {
    /// The evaluations, or `None` if too few moves have one. In that case no moves or errors are counted.
    pub eval_graph: Option<EvalGraph>,
    /// White's and Black's accuracy.
    pub(super) accuracies: [Option<f64>; 2],
    pub(super) tallies: [Tallies; 2],
    pub faults: Vec<FaultyMove>,
    pub(super) has_repertoire: bool,
    pub deviation: Option<Deviation>,
    /// How far the game follows the reference, if there is one.
    pub originality: Option<Originality>,
}

impl GameReview {
    pub fn of(facts: &GameFacts<'_>, analysis: Option<&Analysis>, repertoire: Option<&RepertoireLines>) -> Self {
        let history = facts.game.history;
        let eval_graph = match analysis {
            Some(analysis) => {
                let mut advantages = Vec::from_iter(analysis.analyses.iter().map(|evaluated| evaluated.advantage));
                advantages[0] = Advantage::at_start(history.start()).or(advantages[0]);
                Some(EvalGraph::new(history, advantages))
            }
            None => facts.may_have_evaluations().then(|| facts.eval_graph()),
        };
        let mut review = Self {
            accuracies: eval_graph.as_ref().map_or([None; 2], EvalGraph::accuracies),
            eval_graph: None,
            tallies: Default::default(),
            faults: Vec::new(),
            has_repertoire: repertoire.is_some(),
            deviation: repertoire.and_then(|repertoire| repertoire.deviation(history)),
            originality: None,
        };
        if let Some(eval_graph) = eval_graph.filter(EvalGraph::is_known) {
            with_fastest_instructions(
                #[inline(always)]
                || review.judge_moves(facts, &eval_graph, analysis),
            );
            review.eval_graph = Some(eval_graph);
        }
        review
    }

    pub fn novelty(&self) -> Option<&Novelty> {
        self.originality.as_ref()?.novelty()
    }

    /// What there is to say of the repertoire and of the reference.
    pub fn opening_remarks(&self) -> Vec<String> {
        let deviation = self.deviation.iter().map(Deviation::sentence);
        deviation.chain(self.originality.iter().flat_map(Originality::sentences)).collect()
    }

    #[inline(always)]
    fn judge_moves(&mut self, facts: &GameFacts<'_>, eval_graph: &EvalGraph, analysis: Option<&Analysis>) {
        let history = facts.game.history;
        let measures = facts.annotations().main_measures();
        let line = |ply: usize| analysis.map_or(Vec::new(), |analysis| analysis.analyses[ply].line.clone());
        // A correspondence clock shows days, and says nothing about time trouble.
        let is_timed = !facts.is_by_correspondence();
        let mut plies = 0..;
        self.faults.reserve(16);
        history.replay(
            #[inline(always)]
            |Transition { before, played, .. }| {
                let Some((ply, swing)) = plies.next().and_then(|ply| Some((ply, eval_graph.swing(ply)?))) else {
                    return;
                };
                if swing.is_mate() {
                    return;
                }
                let seconds_left = measures[ply + 1].clock.filter(|_| is_timed);
                let is_best = || analysis.is_some_and(|analysis| analysis.analyses[ply].line.first() == Some(&played));
                let verdict = swing.verdict().filter(|_| !is_best());
                let phase = Phase::of(&before.board, before.move_number());
                self.tallies[swing.mover as usize].count(MoveTally::of(swing, verdict), phase, seconds_left);
                let Some(verdict) = verdict else { return };
                self.faults.push(FaultyMove {
                    ply: ply + 1,
                    position: *before,
                    played,
                    verdict,
                    swing,
                    seconds_left,
                    seconds_spent: facts.side().and_then(|_| facts.spent(PlaceInGame { ply, line: 0 })),
                    better: line(ply),
                    refutation: line(ply + 1),
                });
            },
        );
    }

    /// The few errors that cost most, in the order of the game. Inaccuracies count only if the game has nothing worse.
    pub fn turning_points(&self) -> Vec<&FaultyMove> {
        const MAX_NAMED: usize = 6;
        let least = self.faults.iter().map(|fault| fault.verdict).max().min(Some(Verdict::Mistake));
        let mut points = Vec::from_iter(self.faults.iter().filter(|fault| Some(fault.verdict) >= least));
        if points.len() > MAX_NAMED {
            points.shared_sort_by_key(|fault| std::cmp::Reverse(fault.cost()));
            points.truncate(MAX_NAMED);
            points.shared_sort_by_key(|fault| fault.ply);
        }
        points
    }
}

impl FaultyMove {
    /// The cost by which errors are ranked: the fall in the mover's win percentage, in thousandths of a point.
    pub fn cost(&self) -> i64 {
        (1000.0 * self.swing.fall()) as i64
    }

    pub fn best(&self) -> Option<String> {
        self.better.first().map(|&best| san(&self.position, best))
    }

    /// The move with its number and mark, such as `24...Qd7??`.
    pub fn label(&self) -> String {
        numbered(&self.position, self.played) + self.verdict.sign()
    }

    /// A description such as `+0.3 to +4.1, with 8 s left; Qe7 was best`.
    ///
    /// The scores are from the point of view of `viewer`.
    pub fn description(&self, viewer: Color) -> String {
        let [before, after] = [self.swing.before, self.swing.after].map(|score| advantage_text(score.seen_by(viewer)));
        let mut text = format!("{before} to {after}");
        text.extend(self.seconds_left.map(|left| format!(", with {} left", time_text(left))));
        text.extend(self.best().map(|best| format!("; {best} was best")));
        text
    }

    /// The position as the mover saw it, with a red arrow for the move played and a green one for the best move.
    pub fn diagram(&self) -> Diagram {
        let arrow = |color, played: &Move| Marking { color, from: played.from(), to: Some(played.to()) };
        let markings = [arrow(b'R', &self.played)].into_iter().chain(self.better.first().map(|best| arrow(b'G', best)));
        Diagram { viewer: self.swing.mover, markings: markings.collect(), ..Diagram::of(&self.position) }
    }
}

/// A score from White's point of view, such as `+0.3` or `#-2`.
pub(crate) fn advantage_text(advantage: Advantage) -> String {
    match advantage {
        Advantage::Centipawns(-4..=4) => "0.0".to_owned(),
        Advantage::Centipawns(score) => {
            let tenths = (score.unsigned_abs() + 5) / 10;
            format!("{}{}.{}", if score < 0 { '-' } else { '+' }, tenths / 10, tenths % 10)
        }
        Advantage::Mate(_, 0) => "mate".to_owned(),
        Advantage::Mate(winner, moves) => format!("#{}{moves}", winner.pick("", "-")),
    }
}

fn time_text(seconds: f64) -> String {
    match seconds as u64 {
        0 => "under 1 s".to_owned(),
        whole @ ..120 => format!("{whole} s"),
        whole @ ..7200 => format!("{} min", whole / 60),
        whole => format!("{} h", whole / 3600),
    }
}
