//! A set of the moments of one line, a bit for each.

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Plies {
    words: Vec<u64>,
    /// The length of the line.
    len: usize,
}

impl Plies {
    /// The moments from `start` onwards, in a line that has `len` moments.
    pub fn starting_at(start: usize, len: usize) -> Self {
        let before = |end: usize, word: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word).min(64) as u32);
        Self { words: (0..len.div_ceil(64)).map(|word| before(len, word) & !before(start, word)).collect(), len }
    }

    pub fn all(len: usize) -> Self {
        Self::starting_at(0, len)
    }

    pub fn first(&self) -> Option<usize> {
        let word = self.words.iter().position(|&bits| bits != 0)?;
        Some(64 * word + self.words[word].trailing_zeros() as usize)
    }

    pub fn last(&self) -> Option<usize> {
        let word = self.words.iter().rposition(|&bits| bits != 0)?;
        Some(64 * word + self.words[word].ilog2() as usize)
    }

    pub fn is_full(&self) -> bool {
        self.words.iter().map(|bits| bits.count_ones() as usize).sum::<usize>() == self.len
    }

    pub fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Keeps the moments that pass `test`, which is called on them in ascending order.
    #[inline(always)]
    pub fn keeping(mut self, mut test: impl FnMut(usize) -> bool) -> Self {
        for (word, bits) in self.words.iter_mut().enumerate() {
            let mut untested = std::mem::take(bits);
            while untested != 0 {
                let bit = untested.trailing_zeros();
                *bits |= u64::from(test(64 * word + bit as usize)) << bit;
                untested &= untested - 1;
            }
        }
        self
    }

    /// Keeps every moment if `holds` is true, and otherwise none.
    pub fn only_if(mut self, holds: bool) -> Self {
        if !holds {
            self.words.fill(0);
        }
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(own, other)| *own &= !other);
        self
    }

    /// Shifts each moment one later, dropping any that would be past the end of the line.
    pub fn successors(mut self) -> Self {
        self.words.iter_mut().fold(0, |carry, bits| std::mem::replace(bits, *bits << 1 | carry) >> 63);
        if let Some(bits) = self.words.get_mut(self.len / 64) {
            *bits &= !(1 << (self.len % 64));
        }
        self
    }

    /// Shifts each moment one earlier, dropping any that would be before the start of the line.
    pub fn predecessors(mut self) -> Self {
        self.words.iter_mut().rev().fold(0, |carry, bits| std::mem::replace(bits, *bits >> 1 | carry) << 63);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_cross_words_and_stop_at_the_ends() {
        let members = |plies: Plies| Vec::from_iter((0..plies.len).filter(|&index| plies.contains(index)));
        for len in [1, 63, 64, 65, 128, 130] {
            assert_eq!(Plies::all(len).successors(), Plies::starting_at(1, len));
            assert_eq!(members(Plies::all(len).predecessors()), Vec::from_iter(0..len - 1));
            assert_eq!((Plies::all(len).last(), Plies::starting_at(len, len).first()), (Some(len - 1), None));
        }
        assert_eq!(members(Plies::all(200).keeping(|index| index % 64 == 63).successors()), [64, 128, 192]);
    }
}
