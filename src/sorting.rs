//! Sorting where speed does not matter.
//!
//! The compiler makes a new copy of the standard sort, of about 10 KB, for each place that calls it, and those copies
//! lengthen a build. The sorts here all share one copy. Use the standard ones for long lists, and for each game or ply.

use std::cmp::Ordering;

/// Stable sorts that share their code.
pub(crate) trait SharedSort<T> {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is computed once.
    fn shared_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn shared_sort(&mut self)
    where
        T: Ord,
    {
        self.shared_sort_by(T::cmp);
    }
}

impl<T> SharedSort<T> for [T] {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_that_sort(self.len(), &|one, other| compare(&self[one], &self[other]));
        apply(self, &swaps);
    }

    fn shared_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        apply(self, &swaps_that_sort(keys.len(), &|one, other| keys[one].cmp(&keys[other])));
    }
}

fn apply<T>(items: &mut [T], swaps: &[usize]) {
    for (place, &other) in swaps.iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, the place with which to swap its item. `compare` takes the items' original places.
#[inline(never)]
fn swaps_that_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut swaps = Vec::from_iter(0..len);
    let mut place_of = swaps.clone();
    let mut item_at = swaps.clone();
    swaps.sort_by(|&one, &other| compare(one, other));
    for (place, swap) in swaps.iter_mut().enumerate() {
        *swap = place_of[*swap];
        let displaced = item_at[place];
        item_at[*swap] = displaced;
        place_of[displaced] = *swap;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn the_order_is_that_of_the_standard_stable_sort(mut items: Vec<(bool, bool, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| (item.0, item.1));
            items.shared_sort_by_key(|item| (item.0, item.1));
            prop_assert_eq!(items, expected);
        }
    }
}
