//! How uncertain each fitted strength is: the diagonal of the inverse of the information matrix.

use std::ops::Range;

/// So many vectors are worked on side by side. Each number that is loaded from the matrix then serves them all.
const LANES: usize = 16;

type Lanes = [f64; LANES];

/// The variance of each player's strength, less that of `anchor` or else less the mean. `links` gives the information
/// that the games between each two players hold.
pub(super) fn of(players: usize, links: impl Iterator<Item = ([usize; 2], f64)>, anchor: Option<usize>) -> Vec<f64> {
    // Only differences are known, so one player is held still and has no row in the matrix.
    let held = anchor.unwrap_or(0);
    let size = players - 1;
    let row_of = |player: usize| (player != held).then(|| player - usize::from(player > held));
    let mut matrix = Triangle((1..=size).map(|length| vec![0.0; length]).collect());
    for (linked, information) in links {
        let rows = linked.map(row_of);
        rows.into_iter().flatten().for_each(|row| matrix.0[row][row] += information);
        if let [Some(one), Some(other)] = rows {
            matrix.0[one.max(other)][one.min(other)] -= information;
        }
    }
    matrix.factorize();

    // With the factor L, the variance of a weighted sum w of the strengths is the squared length of L⁻¹w.
    let weight_in_origin = if anchor.is_some() { 0.0 } else { 1.0 / players as f64 };
    let mut origin = vec![[weight_in_origin; LANES]; size];
    matrix.solve(&mut origin, 0..size);
    let mut variances = Vec::with_capacity(players);
    for start in (0..size).step_by(LANES) {
        let lanes = 0..LANES.min(size - start);
        let mut own = vec![[0.0; LANES]; size];
        lanes.clone().for_each(|lane| own[start + lane][lane] = 1.0);
        matrix.solve(&mut own, start..size);
        let variance =
            |lane: usize| own.iter().zip(&origin).map(|(own, origin)| (own[lane] - origin[0]).powi(2)).sum::<f64>();
        variances.extend(lanes.map(variance));
    }
    variances.insert(held, origin.iter().map(|origin| origin[0].powi(2)).sum());
    variances
}

/// The lower half of a matrix, row by row.
struct Triangle(Vec<Vec<f64>>);

impl Triangle {
    /// Replaces a symmetric matrix with its Cholesky factor.
    fn factorize(&mut self) {
        for start in (0..self.0.len()).step_by(LANES) {
            let block = start..self.0.len().min(start + LANES);
            let mut left = vec![[0.0; LANES]; start];
            for (lane, row) in self.0[block.clone()].iter().enumerate() {
                left.iter_mut().zip(row).for_each(|(lanes, value)| lanes[lane] = *value);
            }
            self.solve(&mut left, 0..start);
            for (lane, row) in block.enumerate() {
                self.0[row].iter_mut().zip(&left).for_each(|(value, lanes)| *value = lanes[lane]);
                for column in start..=row {
                    let known = self.0[row][..column].iter().zip(&self.0[column]).map(|(one, other)| one * other);
                    let rest = self.0[row][column] - known.sum::<f64>();
                    self.0[row][column] = if column == row { rest.sqrt() } else { rest / self.0[column][column] };
                }
            }
        }
    }

    /// Multiplies vectors by the inverse of this triangle, as far as `rows` goes. They must be 0 above `rows`.
    fn solve(&self, vectors: &mut [Lanes], rows: Range<usize>) {
        let first = rows.start;
        for row in rows {
            let mut rest = vectors[row];
            for (factor, known) in self.0[row][first..row].iter().zip(&vectors[first..row]) {
                for lane in 0..LANES {
                    rest[lane] -= factor * known[lane];
                }
            }
            vectors[row] = rest.map(|rest| rest / self.0[row][row]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variances_add_up_along_a_chain() {
        let found = of(50, (1..50).map(|later| ([later - 1, later], 4.0)), Some(20));
        for (player, variance) in found.into_iter().enumerate() {
            assert!((variance - player.abs_diff(20) as f64 / 4.0).abs() < 1e-9, "{player}: {variance}");
        }
    }

    #[test]
    fn in_a_round_robin_all_are_equally_far_from_the_mean() {
        let links = (0..40).flat_map(|second| (0..second).map(move |first| ([first, second], 1.0)));
        assert!(of(40, links, None).iter().all(|variance| (variance - 39.0 / 1600.0).abs() < 1e-12));
    }
}
