//! One person's play over many games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::tally::Tallies;
use super::{Deviation, FaultyMove, GameReview, Novelty};
use crate::chess::rules::{Color, Move};
use crate::finding::excerpt;
use crate::game::Opening;
use crate::presentation::game_display::date_text;
use crate::query::{Advantage, GameFacts, Verdict};
use crate::sorting::SharedSort;

const MAX_WORST_MOVES: usize = 12;
const MAX_LOSSES_ON_TIME: usize = 10;
const MAX_NOVELTIES: usize = 10;
/// A position is winning from this score on, in centipawns.
pub(super) const WINNING: i32 = 300;
/// A position is not lost from this score on, in centipawns.
const NOT_LOST: i32 = -100;

/// A reviewed game, from the player's point of view.
#[derive(Debug, Clone)]
pub(crate) struct PlayerGame {
    pub side: Color,
    /// The player's colour, the opponent and the date.
    description: String,
    family: Option<&'static str>,
    half_points: Option<u8>,
    is_lost_on_time: bool,
    review: GameReview,
}

impl PlayerGame {
    pub fn of(facts: &GameFacts<'_>, side: Color, review: GameReview) -> Self {
        let half_points = facts.scored_result().half_points(side);
        let opponent = facts.name(!side).map_or("?".to_owned(), |name| excerpt(&name));
        let date = facts.date().and_then(date_text).map_or(String::new(), |date| format!(", {date}"));
        Self {
            side,
            description: format!("{side} against {opponent}{date}"),
            family: facts.opening().map(Opening::family),
            half_points,
            is_lost_on_time: half_points == Some(0) && facts.termination() == Some("time"),
            review,
        }
    }
}

/// A reference to the game that an example comes from.
#[derive(Debug, Clone)]
pub(crate) struct Citation {
    /// The game's index among the games that were given, counted from 0.
    pub index: usize,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += u64::from(value.is_some());
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// A proportion: `part` cases out of `whole`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Share {
    pub part: u64,
    pub whole: u64,
}

impl Share {
    fn add(&mut self, is_part: bool) {
        self.part += u64::from(is_part);
        self.whole += 1;
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct OpeningRecord {
    pub games: u64,
    pub score: Mean,
    pub accuracy: Mean,
    pub tallies: Tallies,
}

#[derive(Debug, Default)]
pub(crate) struct PlayerReview {
    pub(super) games: usize,
    pub(super) reviewed: u64,
    /// Losses, draws and wins.
    pub(super) results: [u64; 3],
    pub(super) accuracy: Mean,
    pub(super) opponents_accuracy: Mean,
    pub(super) tallies: Tallies,
    pub(super) openings: BTreeMap<(&'static str, &'static str), OpeningRecord>,
    pub(super) lost_on_time: u64,
    /// The share of losses on time in which the position was not lost. Only games with a final evaluation count.
    pub(super) needless_flags: Share,
    /// The share of winning games that the player failed to win.
    pub(super) unconverted: Share,
    /// The share of blunders that took three seconds or less, among those made with at least a minute left.
    pub(super) hasty: Share,
    /// The share of blunders that a capture or a check is known to refute.
    pub(super) forcing_answers: Share,
    /// The share of the opponents' blunders that the player answered with a mistake or a blunder.
    pub(super) unpunished: Share,
    /// The losses on time, each with its final evaluation and the player's colour. The best positions come first.
    pub(super) flags: Vec<(Citation, Option<(Advantage, Color)>)>,
    /// The player's worst moves, with the worst first and at most one from each game.
    pub worst: Vec<(Citation, FaultyMove)>,
    /// The moves that left the repertoire, each with its number of games. The key holds the position's key, the move,
    /// and whether the player rather than the opponent made it.
    pub(super) deviations: HashMap<(u64, Move, bool), (Deviation, u64)>,
    /// The earliest novelties of the player, and those of the opponents.
    pub(super) novelties: [Vec<(Citation, Novelty)>; 2],
    /// How many novelties the player made, and how many the opponents made.
    pub(super) novelty_counts: [u64; 2],
}

impl PlayerReview {
    /// Adds a game. `name` is how the report refers to it, such as `game 12`.
    pub fn add(&mut self, game: &PlayerGame, name: &str) {
        let side = game.side;
        let review = &game.review;
        let citation = Citation { index: self.games, text: format!("{name}, {}", game.description) };
        self.games += 1;
        game.half_points.inspect(|&half_points| self.results[usize::from(half_points)] += 1);
        self.accuracy.add(review.accuracies[side as usize]);
        self.opponents_accuracy.add(review.accuracies[!side as usize]);
        self.tallies.add(&review.tallies[side as usize]);
        if let Some(family) = game.family {
            let record = self.openings.entry((side.key(), family)).or_default();
            record.games += 1;
            record.score.add(game.half_points.map(|half_points| 50.0 * f64::from(half_points)));
            record.accuracy.add(review.accuracies[side as usize]);
            record.tallies.add(&review.tallies[side as usize]);
        }
        if let Some(left) = &review.deviation {
            let key = (left.position.repetition_key(), left.played, left.position.turn() == side);
            self.deviations.entry(key).or_insert_with(|| (left.clone(), 0)).1 += 1;
        }
        if let Some(novelty) = review.novelty() {
            let maker = usize::from(novelty.position.turn() != side);
            self.novelty_counts[maker] += 1;
            let earliest = &mut self.novelties[maker];
            let place = earliest.partition_point(|(_, other)| other.ply <= novelty.ply);
            earliest.insert(place, (citation.clone(), novelty.clone()));
            earliest.truncate(MAX_NOVELTIES);
        }
        if game.is_lost_on_time {
            self.add_flag(game, citation.clone());
        }
        self.add_errors(game, citation);
    }

    fn add_flag(&mut self, game: &PlayerGame, citation: Citation) {
        let last = game.review.eval_graph.as_ref().and_then(|eval_graph| *eval_graph.advantages.last()?);
        self.lost_on_time += 1;
        last.inspect(|last| self.needless_flags.add(last.capped_for(game.side) >= NOT_LOST));
        self.flags.push((citation, last.map(|last| (last, game.side))));
        self.flags.shared_sort_by_key(|(_, last)| Reverse(last.map(|(last, side)| last.capped_for(side))));
        self.flags.truncate(MAX_LOSSES_ON_TIME);
    }

    fn add_errors(&mut self, PlayerGame { side, review, half_points, .. }: &PlayerGame, citation: Citation) {
        let Some(eval_graph) = &review.eval_graph else { return };
        self.reviewed += 1;
        // Only positions after the player's own moves count, which leaves out a chance that the player never saw.
        let was_winning =
            eval_graph.swings().any(|(_, swing)| swing.mover == *side && swing.after.capped_for(*side) >= WINNING);
        half_points.filter(|_| was_winning).inspect(|&half_points| self.unconverted.add(half_points < 2));
        let own = || review.faults.iter().filter(|fault| fault.swing.mover == *side);
        for blunder in review.faults.iter().filter(|fault| fault.verdict == Verdict::Blunder) {
            if blunder.swing.mover == *side {
                self.add_blunder(blunder);
            } else {
                self.unpunished
                    .add(own().any(|fault| fault.ply == blunder.ply + 1 && fault.verdict >= Verdict::Mistake));
            }
        }
        if let Some(worst) = own().filter(|fault| fault.verdict >= Verdict::Mistake).max_by_key(|fault| fault.cost()) {
            let place = self.worst.partition_point(|(_, other)| other.cost() >= worst.cost());
            self.worst.insert(place, (citation, worst.clone()));
            self.worst.truncate(MAX_WORST_MOVES);
        }
    }

    fn add_blunder(&mut self, blunder: &FaultyMove) {
        // A blunder counts towards a share's total even if its time or refutation is unknown, so that the totals agree
        // with the tables.
        if blunder.seconds_left.is_some_and(|left| left >= 60.0) {
            self.hasty.add(blunder.seconds_spent.is_some_and(|spent| spent <= 3.0));
        }
        let position = blunder.position.after(blunder.played);
        let is_forcing = |&answer| position.is_capture(answer) || position.after(answer).is_check();
        self.forcing_answers.add(blunder.refutation.first().is_some_and(is_forcing));
    }
}
