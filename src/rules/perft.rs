use super::{Move, Position};

/// The number of legal move sequences of `depth` plies.
pub(crate) fn perft(position: &Position, depth: u32) -> u64 {
    let mut moves = Vec::with_capacity(256);
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("avx2")
    {
        // SAFETY: the processor has the features that the function is compiled for. They make
        // perft nearly twice as fast, mostly by counting bits in one instruction.
        return unsafe { count_with_bit_instructions(position, depth, &mut moves) };
    }
    count_portably(position, depth, &mut moves)
}

fn count_portably(position: &Position, depth: u32, moves: &mut Vec<Move>) -> u64 {
    count(position, depth, moves, count_portably)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "popcnt,bmi1,bmi2,avx2")]
fn count_with_bit_instructions(position: &Position, depth: u32, moves: &mut Vec<Move>) -> u64 {
    count(position, depth, moves, |position, depth, moves| count_with_bit_instructions(position, depth, moves))
}

/// `moves` is a stack that all depths share.
#[inline(always)]
fn count(
    position: &Position,
    depth: u32,
    moves: &mut Vec<Move>,
    deeper: impl Fn(&Position, u32, &mut Vec<Move>) -> u64,
) -> u64 {
    if depth == 0 {
        return 1;
    }
    let first = moves.len();
    position.generate(moves);
    let mut paths = 0;
    for index in first..moves.len() {
        let next = position.after(moves[index]);
        paths += if depth == 2 { u64::from(next.count_legal_moves()) } else { deeper(&next, depth - 1, moves) };
    }
    moves.truncate(first);
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_builds_count_alike() {
        let start = Position::new();
        assert_eq!(count_portably(&start, 4, &mut Vec::new()), 197_281);
        assert_eq!(perft(&start, 4), 197_281);
    }
}
