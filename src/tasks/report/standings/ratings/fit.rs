//! Finding the strengths that explain a group's games best, by Newton's method.

/// The games between two players, from the first one's side.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pairing {
    players: [u32; 2],
    /// Losses, draws and wins.
    outcomes: [u32; 3],
}

impl Pairing {
    pub fn new(players: [usize; 2], outcomes: [u64; 3]) -> Self {
        Self { players: players.map(|player| player as u32), outcomes: outcomes.map(|count| count as u32) }
    }

    pub fn players(&self) -> [usize; 2] {
        self.players.map(|player| player as usize)
    }

    fn games(&self) -> f64 {
        self.outcomes.into_iter().map(f64::from).sum()
    }

    fn points(&self) -> f64 {
        f64::from(self.outcomes[2]) + f64::from(self.outcomes[1]) / 2.0
    }

    /// The first player's value less the second's.
    fn difference(&self, values: &[f64]) -> f64 {
        let [first, second] = self.players();
        values[first] - values[second]
    }

    /// Adds an amount to the first player's sum, and takes it from the second's.
    fn transfer(&self, amount: f64, sums: &mut [f64]) {
        let [first, second] = self.players();
        sums[first] += amount;
        sums[second] -= amount;
    }

    /// The first player's expected score in one game.
    fn expected(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + (-self.difference(strengths)).exp())
    }

    /// How fast the expected points change with the difference in strength. Without draws this is also their variance.
    pub fn information(&self, strengths: &[f64]) -> f64 {
        let expected = self.expected(strengths);
        self.games() * expected * (1.0 - expected)
    }
}

/// The strengths at which each player's expected points are the points made. The players must form one group.
pub(super) fn strengths(players: usize, pairings: &[Pairing]) -> Vec<f64> {
    const MAX_STEPS: usize = 200;
    /// A step that changes a difference by much more than this may overshoot, where the curve is nearly flat.
    const MAX_CHANGE: f64 = 1.5;
    let mut strengths = vec![0.0; players];
    for _ in 0..MAX_STEPS {
        let mut surpluses = vec![0.0; players];
        for pairing in pairings {
            pairing.transfer(pairing.points() - pairing.games() * pairing.expected(&strengths), &mut surpluses);
        }
        let weights = Vec::from_iter(pairings.iter().map(|pairing| pairing.information(&strengths)));
        let step = newton_step(pairings, &weights, surpluses);
        let change = pairings.iter().map(|pairing| pairing.difference(&step).abs()).fold(0.0, f64::max);
        add_multiple(&mut strengths, (MAX_CHANGE / change).min(1.0), &step);
        if change < 1e-8 {
            break;
        }
    }
    strengths
}

/// The change of strengths that would cancel each player's surplus of points, if the expected points were linear. It is
/// found by conjugate gradients, which need only the list of pairings and no matrix.
fn newton_step(pairings: &[Pairing], weights: &[f64], mut residual: Vec<f64>) -> Vec<f64> {
    let players = residual.len();
    let mut totals = vec![0.0; players];
    for (pairing, weight) in pairings.iter().zip(weights) {
        pairing.players().into_iter().for_each(|player| totals[player] += weight);
    }
    // The surpluses sum to 0 but for rounding, and no step could cancel what is left over.
    let excess = residual.iter().sum::<f64>() / totals.iter().sum::<f64>();
    add_multiple(&mut residual, -excess, &totals);
    let scale = |residual: &[f64]| Vec::from_iter(residual.iter().zip(&totals).map(|(own, total)| own / total));
    let mut step = vec![0.0; players];
    let mut direction = scale(&residual);
    let mut size = dot(&residual, &direction);
    let small_enough = (size * 1e-10).max(1e-24);
    for _ in 0..2 * players {
        if size <= small_enough {
            break;
        }
        let mut effect = vec![0.0; players];
        for (pairing, weight) in pairings.iter().zip(weights) {
            pairing.transfer(weight * pairing.difference(&direction), &mut effect);
        }
        let length = size / dot(&direction, &effect);
        add_multiple(&mut step, length, &direction);
        add_multiple(&mut residual, -length, &effect);
        let mut next = scale(&residual);
        let next_size = dot(&residual, &next);
        add_multiple(&mut next, next_size / size, &direction);
        direction = next;
        size = next_size;
    }
    step
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// How much the scores vary, as a share of how much they would vary without draws. Two decisive games between equals
/// are added to the evidence, so that a few draws do not pass for certainty.
pub(super) fn dispersion(pairings: &[Pairing], strengths: &[f64]) -> f64 {
    const ADDED: f64 = 2.0 * 0.25;
    let mut squares = 0.0;
    let mut information = 0.0;
    let mut games = 0.0;
    for pairing in pairings {
        let expected = pairing.expected(strengths);
        let scored = [0.0, 0.5, 1.0].into_iter().zip(pairing.outcomes);
        squares += scored.map(|(score, count)| (score - expected).powi(2) * f64::from(count)).sum::<f64>();
        information += pairing.information(strengths);
        games += pairing.games();
    }
    // Each fitted rating but one has used up a game's worth of variation.
    let share_left = 1.0 - (strengths.len() - 1) as f64 / games;
    (squares + ADDED) / (information * share_left + ADDED)
}
