//! How good each move was, by Lichess's formulas.

use std::sync::LazyLock;

use super::game_facts::GameFacts;
use super::place::PlaceInGame;
use crate::chess::rules::{Color, Ending, History, Position, VariantEnd};
use crate::pgn::replay::Item;
use crate::pgn::syntax::{Evaluation, GameResult, Measures};

/// The advantage in centipawns beyond which a game counts as simply won. A mate is given this score.
const DECISIVE: i32 = 1000;
const USUAL_START: Advantage = Advantage::Centipawns(15);

/// The winning chances, from -1 to 1, of a side that is this many centipawns ahead, by Lichess's curve.
fn winning_chances(centipawns: i32) -> f64 {
    fn curve(centipawns: i32) -> f64 {
        2.0 / (1.0 + (-0.003_682_08 * f64::from(centipawns)).exp()) - 1.0
    }
    static UNDECIDED: LazyLock<Vec<f64>> = LazyLock::new(|| (-DECISIVE..=DECISIVE).map(curve).collect());
    UNDECIDED.get((centipawns + DECISIVE) as usize).copied().unwrap_or_else(|| curve(centipawns))
}

/// The evaluation of a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Advantage {
    /// The score from White's point of view.
    Centipawns(i32),
    /// The side that mates, and in how many moves.
    Mate(Color, u32),
}

impl Advantage {
    /// `mover` is the side that has just moved.
    pub fn of(evaluation: Evaluation, mover: Color) -> Self {
        match evaluation {
            Evaluation::Centipawns(score) => Self::Centipawns(score),
            Evaluation::Mate(0) => Self::Mate(mover, 0),
            Evaluation::Mate(moves) => {
                Self::Mate(if moves > 0 { Color::White } else { Color::Black }, moves.unsigned_abs())
            }
        }
    }

    /// The evaluation of the usual starting position, which is the same in every game. Any other start gives `None`.
    pub fn at_start(start: &Position) -> Option<Self> {
        start.repeats(&Position::new()).then_some(USUAL_START)
    }

    /// The evaluation of a position in which the game is over.
    pub fn at_end(last: &Position, ending: Ending) -> Self {
        match (ending, last.variant_end()) {
            (Ending::Checkmate, _) => Self::Mate(!last.turn(), 0),
            (_, Some(VariantEnd::Won(winner))) => Self::Mate(winner, 0),
            _ => Self::Centipawns(0),
        }
    }

    /// The evaluation from the point of view of `side`, as if that side were White.
    pub fn seen_by(self, side: Color) -> Self {
        match self {
            Self::Centipawns(score) => Self::Centipawns(side.pick(score, -score)),
            Self::Mate(winner, moves) => Self::Mate(side.pick(winner, !winner), moves),
        }
    }

    pub fn capped_for(self, side: Color) -> i32 {
        match self {
            Self::Centipawns(score) => side.pick(1, -1) * score.clamp(-DECISIVE, DECISIVE),
            Self::Mate(winner, _) => {
                if winner == side {
                    DECISIVE
                } else {
                    -DECISIVE
                }
            }
        }
    }

    /// White's win percentage, from 0 to 100.
    pub fn win_percent(self) -> f64 {
        50.0 + 50.0 * winning_chances(self.capped_for(Color::White))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// The evaluations before and after one move.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Swing {
    pub mover: Color,
    pub before: Advantage,
    pub after: Advantage,
}

impl Swing {
    /// Whether the move gives mate. Such a move has no score, so it counts in neither accuracy nor average centipawn
    /// loss, as on Lichess.
    pub fn is_mate(self) -> bool {
        self.after == Advantage::Mate(self.mover, 0)
    }

    /// The centipawns that the mover lost, or 0 if the move gained.
    pub fn loss(self) -> i32 {
        (self.before.capped_for(self.mover) - self.after.capped_for(self.mover)).max(0)
    }

    /// How many points the mover's win percentage fell.
    pub fn fall(self) -> f64 {
        self.mover.pick(1.0, -1.0) * (self.before.win_percent() - self.after.win_percent())
    }

    pub fn verdict(self) -> Option<Verdict> {
        // Allowing or missing a mate matters less if the game is already decided without that mate.
        let by_margin = |margin: i32| match margin {
            1000.. => Verdict::Inaccuracy,
            701.. => Verdict::Mistake,
            _ => Verdict::Blunder,
        };
        let mover = self.mover;
        let sign = self.mover.pick(1, -1);
        match (self.before, self.after) {
            // A shortcut: a loss of 50 centipawns or less never lowers the winning chances by 0.1.
            (Advantage::Centipawns(before), Advantage::Centipawns(after)) if sign * before < sign * after + 50 => None,
            (Advantage::Centipawns(before), Advantage::Centipawns(after)) => {
                let fall = winning_chances(sign * before) - winning_chances(sign * after);
                Verdict::ALL
                    .into_iter()
                    .zip([0.1, 0.2, 0.3])
                    .rfind(|&(_, least)| fall >= least)
                    .map(|(verdict, _)| verdict)
            }
            (Advantage::Centipawns(before), Advantage::Mate(winner, _)) => {
                (winner != mover).then(|| by_margin(-sign * before))
            }
            (Advantage::Mate(winner, _), Advantage::Centipawns(after)) => {
                (winner == mover).then(|| by_margin(sign * after))
            }
            (Advantage::Mate(before, _), Advantage::Mate(after, _)) => {
                (before == mover && after != mover).then_some(Verdict::Blunder)
            }
        }
    }
}

/// The accuracy, from 0 to 100, of a move that lowers the mover's win percentage by `fall`.
pub(crate) fn move_accuracy(fall: f64) -> f64 {
    if fall <= 0.0 {
        return 100.0;
    }
    (103.166_810_071_164_9 * (-0.043_544_153_867_539_51 * fall).exp() - 2.166_924_740_191_411).clamp(0.0, 100.0)
}

/// The evaluation of a game's main line after each ply, where it is known.
#[derive(Debug, Clone)]
pub(crate) struct EvalGraph {
    pub first_mover: Color,
    /// The evaluation of each position, beginning with the starting position.
    pub advantages: Vec<Option<Advantage>>,
    /// The number of plies before each null move. Nobody played those moves, so they are not judged.
    null_moves: Vec<usize>,
}

impl EvalGraph {
    pub fn new(history: &History, advantages: Vec<Option<Advantage>>) -> Self {
        let null_moves = history.moves().enumerate().filter_map(|(ply, played)| played.is_null().then_some(ply));
        Self { first_mover: history.start().turn(), advantages, null_moves: null_moves.collect() }
    }

    pub fn mover(&self, plies_before: usize) -> Color {
        if plies_before.is_multiple_of(2) { self.first_mover } else { !self.first_mover }
    }

    /// Each move whose evaluations before and after are both known, with the number of plies before it.
    pub fn swings(&self) -> impl Iterator<Item = (usize, Swing)> {
        (0..self.advantages.len() - 1).filter_map(|ply| Some((ply, self.swing(ply)?)))
    }

    /// The swing of the move that is played after `ply` plies.
    #[inline(always)]
    pub fn swing(&self, ply: usize) -> Option<Swing> {
        let swing = Swing { mover: self.mover(ply), before: self.advantages[ply]?, after: self.advantages[ply + 1]? };
        (self.null_moves.is_empty() || self.null_moves.binary_search(&ply).is_err()).then_some(swing)
    }

    /// Whether at least half of the moves have a known swing. With fewer, figures for the whole game would mislead.
    pub fn is_known(&self) -> bool {
        let known = self.swings().count();
        known > 0 && 2 * known >= self.advantages.len() - 1
    }

    /// The accuracies of White and Black. Each is the average of two means of the accuracies of that side's moves: the
    /// harmonic mean, and a mean that gives more weight to moves where the evaluation is volatile.
    pub fn accuracies(&self) -> [Option<f64>; 2] {
        let Some(first) = self.advantages.iter().find_map(|known| *known).filter(|_| self.is_known()) else {
            return [None; 2];
        };
        let mut last = first;
        let mut percent = |advantage: &Option<Advantage>| {
            last = advantage.unwrap_or(last);
            last.win_percent()
        };
        let ends_in_mate = matches!(self.advantages.last(), Some(Some(Advantage::Mate(_, 0))));
        let scored = &self.advantages[..self.advantages.len() - usize::from(ends_in_mate)];
        let percents = Vec::from_iter(scored.iter().map(&mut percent));
        let window = ((percents.len() - 1) / 10).clamp(2, 8);
        let mut sums = [[0.0; 4]; 2];
        for (ply, swing) in self.swings().filter(|(ply, _)| ply + 1 < scored.len()) {
            let accuracy = move_accuracy(swing.mover.pick(1.0, -1.0) * (percents[ply] - percents[ply + 1]));
            let weight = deviation(&percents[(ply + 2).saturating_sub(window)..][..window]).clamp(0.5, 12.0);
            let terms = [1.0, accuracy.max(1.0).recip(), weight, weight * accuracy];
            sums[swing.mover as usize].iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        sums.map(|[moves, inverses, weights, weighted]| {
            (moves > 0.0).then(|| (moves / inverses + weighted / weights) / 2.0)
        })
    }
}

fn deviation(values: &[f64]) -> f64 {
    let (sum, squares) = values.iter().fold((0.0, 0.0), |(sum, squares), value| (sum + value, squares + value * value));
    let count = values.len() as f64;
    (count * squares - sum * sum).max(0.0).sqrt() / count
}

/// Rounds to one decimal place.
pub(crate) fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

impl GameFacts<'_> {
    /// A quick test that rules out most games whose comments hold only clocks.
    pub fn may_have_evaluations(&self) -> bool {
        let is_clock =
            |comment: &[u8]| comment.trim_ascii().strip_prefix(b"[%clk ").is_some_and(|time| time.len() <= 11);
        let may_be_one = |item: &Item| matches!(item, Item::Comment(span) if !is_clock(span.of(self.game.text)));
        self.game.movetext.items().iter().any(may_be_one)
    }

    /// The graph of the evaluations in the game's own comments.
    pub fn eval_graph(&self) -> EvalGraph {
        let measures = self.annotations().main_measures();
        let advantages = measures.iter().enumerate().map(|(ply, &measures)| self.advantage(ply, measures));
        let mut advantages = Vec::from_iter(advantages);
        // A checkmate on the board overrides any score in the comment on the last move.
        if let [.., Some(_), last] = &mut advantages[..]
            && (last.is_none() || matches!(self.game.ending(), Some(Ending::Checkmate | Ending::VariantRule)))
        {
            *last = self.final_advantage().filter(|_| measures.iter().any(|measures| measures.evaluation.is_some()));
        }
        EvalGraph::new(self.game.history, advantages)
    }

    /// The evaluation of the final position, if the game ended on the board. A draw that had to be claimed counts only
    /// if the game was drawn.
    pub fn final_advantage(&self) -> Option<Advantage> {
        let is_drawn = self.game.outcome() == GameResult::Draw;
        let ending = self.game.ending().filter(|ending| is_drawn || !ending.must_be_claimed())?;
        Some(Advantage::at_end(self.game.last()?, ending))
    }

    fn advantage(&self, ply: usize, measures: Measures) -> Option<Advantage> {
        let start = self.game.history.start();
        let mover = if ply % 2 == 1 { start.turn() } else { !start.turn() };
        (ply == 0)
            .then(|| Advantage::at_start(start))
            .flatten()
            .or(measures.evaluation.map(|known| Advantage::of(known, mover)))
    }

    /// The swing of the move that is played from a place.
    pub(crate) fn swing(&self, PlaceInGame { ply, line }: PlaceInGame) -> Option<Swing> {
        let at = |ply| self.advantage(ply, self.annotations().measures(line, ply));
        let is_last = line == 0 && ply + 1 == self.game.history.len();
        let first = self.game.history.start().turn();
        let before = at(ply)?;
        let after = at(ply + 1).or_else(|| self.final_advantage().filter(|_| is_last))?;
        Some(Swing { mover: if ply.is_multiple_of(2) { first } else { !first }, before, after })
    }
}

#[cfg(test)]
mod tests {
    use super::Advantage::{Centipawns, Mate};
    use super::Verdict::*;
    use super::*;

    #[test]
    fn verdicts_follow_the_fall_in_chances() {
        let own = Mate(Color::Black, 3);
        let theirs = Mate(Color::White, 2);
        for (before, after, verdict) in [
            (Centipawns(-27), Centipawns(27), None),
            (Centipawns(-28), Centipawns(27), Some(Inaccuracy)),
            (Centipawns(0), Centipawns(111), Some(Mistake)),
            (Centipawns(0), Centipawns(169), Some(Blunder)),
            (Centipawns(-2000), Centipawns(-900), None),
            (Centipawns(700), theirs, Some(Blunder)),
            (Centipawns(701), theirs, Some(Mistake)),
            (Centipawns(1000), theirs, Some(Inaccuracy)),
            (own, Centipawns(-800), Some(Mistake)),
            (own, theirs, Some(Blunder)),
            (own, Mate(Color::Black, 9), None),
            (theirs, Centipawns(0), None),
        ] {
            assert_eq!(Swing { mover: Color::Black, before, after }.verdict(), verdict, "{before:?} to {after:?}");
        }
    }

    #[test]
    fn accuracy_needs_half_of_the_moves() {
        let of = |scores: &[Option<i32>]| {
            let advantages = scores.iter().map(|score| score.map(Centipawns)).collect();
            EvalGraph::new(&History::default(), advantages).accuracies().map(|accuracy| accuracy.map(tenths))
        };
        assert_eq!(of(&[Some(15), Some(15), Some(115)]), [Some(100.0), Some(67.4)]);
        assert_eq!(of(&[Some(15), Some(15), None, None, Some(900)]), [None, None]);
    }
}
