//! Counting one side's moves and errors.

use std::ops::AddAssign;

use crate::query::{Phase, Swing, Verdict, move_accuracy};

/// The bands of time left on the clock. Each has its name, and the number of seconds at which the next band begins.
pub(super) const TIME_BANDS: [(&str, f64); 6] = [
    ("under 10 s", 10.0),
    ("10 to 30 s", 30.0),
    ("30 s to 1 min", 60.0),
    ("1 to 3 min", 180.0),
    ("3 to 10 min", 600.0),
    ("over 10 min", f64::INFINITY),
];

/// The totals over a set of moves, from which accuracy and error rates are calculated.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct MoveTally {
    pub moves: u64,
    /// The number of errors, indexed by verdict.
    pub errors: [u64; 3],
    loss: u64,
    /// The sum of the moves' accuracies, and the sum of their reciprocals.
    sums: [f64; 2],
}

impl MoveTally {
    #[inline]
    pub fn of(swing: Swing, verdict: Option<Verdict>) -> Self {
        let accuracy = if swing.loss() == 0 { 100.0 } else { move_accuracy(swing.fall()) };
        let errors = Verdict::ALL.map(|kind| u64::from(verdict == Some(kind)));
        Self { moves: 1, errors, loss: swing.loss() as u64, sums: [accuracy, accuracy.max(1.0).recip()] }
    }

    pub fn sum(tallies: &[Self]) -> Self {
        let mut sum = Self::default();
        tallies.iter().for_each(|&tally| sum += tally);
        sum
    }

    /// The average loss in centipawns.
    pub fn acpl(self) -> Option<u64> {
        (2 * self.loss + self.moves).checked_div(2 * self.moves)
    }

    /// The average of the arithmetic and harmonic means of the moves' accuracies. Unlike a game's accuracy it uses no
    /// weights, since the moves are not consecutive.
    pub fn accuracy(self) -> Option<f64> {
        let moves = self.moves as f64;
        (self.moves > 0).then(|| (self.sums[0] / moves + moves / self.sums[1]) / 2.0)
    }

    pub fn blunders(self) -> u64 {
        self.errors[Verdict::Blunder as usize]
    }

    /// The number of blunders per hundred moves.
    pub fn blunder_rate(self) -> f64 {
        100.0 * self.blunders() as f64 / self.moves.max(1) as f64
    }
}

impl AddAssign for MoveTally {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.loss += other.loss;
        self.errors = std::array::from_fn(|kind| self.errors[kind] + other.errors[kind]);
        self.sums = [self.sums[0] + other.sums[0], self.sums[1] + other.sums[1]];
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tallies {
    pub by_phase: [MoveTally; Phase::NAMES.len()],
    /// The tallies by time left, which count only the moves that have a clock time.
    pub by_time: [MoveTally; TIME_BANDS.len()],
}

impl Tallies {
    #[inline]
    pub fn count(&mut self, one: MoveTally, phase: Phase, seconds_left: Option<f64>) {
        self.by_phase[phase as usize] += one;
        if let Some(band) = seconds_left.map(|left| TIME_BANDS.iter().filter(|(_, end)| left >= *end).count()) {
            self.by_time[band] += one;
        }
    }

    pub fn add(&mut self, other: &Self) {
        let own = self.by_phase.iter_mut().chain(&mut self.by_time);
        own.zip(other.by_phase.iter().chain(&other.by_time)).for_each(|(own, &other)| *own += other);
    }

    pub fn whole(&self) -> MoveTally {
        MoveTally::sum(&self.by_phase)
    }

    /// The tally of the moves made with under 30 seconds left, and the tally of those made with more.
    pub fn by_time_trouble(&self) -> [MoveTally; 2] {
        [MoveTally::sum(&self.by_time[..2]), MoveTally::sum(&self.by_time[2..])]
    }
}
