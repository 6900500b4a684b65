//! Perft: counting move sequences to a fixed depth, which tests move generation.

use super::{Move, Position};
use crate::processor::with_fastest_instructions;

/// The number of legal move sequences of `depth` plies.
pub(crate) fn perft(position: &Position, depth: u32) -> u64 {
    if position.is_variant() {
        count_in_variant(position, depth)
    } else {
        count(position, depth, &mut Vec::with_capacity(256))
    }
}

fn count_in_variant(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.variant_moves().count() as u64,
        _ => position.variant_moves().map(|played| count_in_variant(&position.after(played), depth - 1)).sum(),
    }
}

/// `moves` is a stack that all depths share.
fn count(position: &Position, depth: u32, moves: &mut Vec<Move>) -> u64 {
    if depth == 0 {
        return 1;
    }
    with_fastest_instructions(
        #[inline(always)]
        || {
            let first = moves.len();
            position.generate(moves);
            let mut paths = 0;
            for index in first..moves.len() {
                paths += if depth == 2 {
                    // Generating moves finds the checkers by itself.
                    u64::from(position.after_unexamined(moves[index]).count_legal_moves())
                } else {
                    count(&position.after_in_chess(moves[index]), depth - 1, moves)
                };
            }
            moves.truncate(first);
            paths
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_builds_count_alike() {
        for is_forced in [true, false] {
            crate::processor::IS_BASELINE_FORCED.set(is_forced);
            assert_eq!(perft(&Position::new(), 4), 197_281);
        }
    }
}
