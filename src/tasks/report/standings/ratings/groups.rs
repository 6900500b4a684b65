//! Which players' ratings can be compared.

use std::cmp::Reverse;

use crate::sorting::SharedSort;
use crate::tasks::report::standings::entrant::Entrant;
use crate::tasks::report::standings::record::{Outcome, Play};

/// The groups of two players or more within which every difference in rating is bounded, with the largest group first.
/// The members of a group are sorted by their index.
///
/// A difference is bounded if each of the two players has scored against the other, directly or through a chain of
/// opponents. So the groups are the strongly connected components of that relation, which Kosaraju's method finds.
pub(super) fn comparable(entrants: &[Entrant]) -> Vec<Vec<usize>> {
    let mut is_seen = vec![false; entrants.len()];
    let mut finished = Vec::new();
    for start in 0..entrants.len() {
        finished.extend(reached(entrants, start, Outcome::Win, &mut is_seen));
    }
    is_seen.fill(false);
    let components = finished.into_iter().rev().map(|start| reached(entrants, start, Outcome::Loss, &mut is_seen));
    let mut groups = Vec::from_iter(components.filter(|members| members.len() > 1));
    groups.iter_mut().for_each(|members| members.sort_unstable());
    groups.shared_sort_by_key(|members| (Reverse(members.len()), members[0]));
    groups
}

/// The players not yet seen who are reached from `start` through draws and games with the outcome `along`. They come
/// in the order in which a depth-first search is done with them.
fn reached(entrants: &[Entrant], start: usize, along: Outcome, is_seen: &mut [bool]) -> Vec<usize> {
    let opponents = |player: usize| {
        entrants[player].against.iter().filter_map(move |(&other, record)| {
            let outcomes = record.outcomes(Play::Played);
            (outcomes[along as usize] + outcomes[Outcome::Draw as usize] > 0).then_some(other as usize)
        })
    };
    let mut finished = Vec::new();
    let mut path = Vec::new();
    if !std::mem::replace(&mut is_seen[start], true) {
        path.push((start, opponents(start)));
    }
    while let Some((player, rest)) = path.last_mut() {
        if let Some(next) = rest.find(|&other| !is_seen[other]) {
            is_seen[next] = true;
            path.push((next, opponents(next)));
        } else {
            finished.push(*player);
            path.pop();
        }
    }
    finished
}
