//! Sorting the games of one suspect group into the distinct games that they are copies of.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::duplicates::{annotations, hash, own_text};
use super::sameness::{Particulars, Parts, Record};
use crate::replay::{GameView, Status};

/// A game is compared with so many others at most, which keeps the work linear. Past that it is kept.
const MOST_COMPARED: usize = 256;
/// Likewise for the differently tagged copies of one game.
const MOST_VERSIONS: usize = 64;
/// Games are indexed by their first plies, in steps of so many.
const PLIES_PER_STEP: usize = 8;

/// The copies of one game.
struct Cluster {
    /// `None` for a game that is not valid, of which only the same bytes are a copy.
    best: Option<Record>,
    /// What the other copies say. A newcomer must agree with all, or a copy without a date could
    /// make one game of two that were played on different days.
    others: Vec<Particulars>,
    /// Those of the copies that are kept.
    annotations: HashSet<u128>,
}

/// The distinct games of one suspect group, as far as it has been seen.
#[derive(Default)]
pub(crate) struct Clusters {
    clusters: Vec<Cluster>,
    by_text: HashMap<u128, usize>,
    /// By a kind of clue and its value, which may be unknown: the clusters that have it.
    by_clue: HashMap<(usize, Option<u64>), Vec<usize>>,
}

/// Something in which two copies of a game cannot differ.
struct Clue {
    /// What a longer copy is filed under; nothing if it is unknown.
    filed: Vec<u64>,
    /// What one of those must be for this to be a copy; nothing if any will do.
    sought: Vec<u64>,
}

impl Clue {
    fn same(values: impl IntoIterator<Item = u64>) -> Self {
        let mut filed: Vec<u64> = values.into_iter().collect();
        filed.sort_unstable();
        filed.dedup();
        Self { sought: filed.clone(), filed }
    }

    fn of_parts(parts: &Parts, count: usize) -> Self {
        Self::same(parts.0.get(..count).filter(|parts| parts.iter().all(Option::is_some)).map(hash))
    }
}

fn clues(record: &Record) -> Vec<Clue> {
    let known = &record.particulars;
    let steps = record.moves.chunks_exact(PLIES_PER_STEP).scan(0, |so_far, step| {
        *so_far = hash((*so_far, step));
        Some(*so_far)
    });
    let filed: Vec<u64> = [0].into_iter().chain(steps).collect();
    let mut clues =
        vec![Clue { sought: filed[filed.len() - 1..].to_vec(), filed }, Clue::same(known.url.as_ref().map(hash))];
    clues.extend(known.players.iter().map(|name| Clue::same(name.outer_words().map(hash))));
    clues.extend([(&known.date, 1), (&known.date, 3)].map(|(date, parts)| Clue::of_parts(date, parts)));
    clues.extend([1, 2, 3].map(|parts| Clue::of_parts(&known.round, parts)));
    clues.extend(known.times.iter().map(|time| Clue::of_parts(time, 3)));
    for mut clue in [Clue::of_parts(&known.end_time, 3), Clue::of_parts(&known.board, 1)] {
        if known.has_full_date_and_round() {
            clue.sought.clear();
        }
        clues.push(clue);
    }
    clues
}

impl Cluster {
    fn admits(&self, record: &Record) -> bool {
        let Some(best) = self.best.as_ref().filter(|best| record.is_copy_of(best)) else { return false };
        (self.others.len() < MOST_VERSIONS || self.others.contains(&record.particulars))
            && [&best.particulars].into_iter().chain(&self.others).all(|known| known.agrees_with(&record.particulars))
    }
}

impl Clusters {
    /// Takes the group's next game, and says whether nothing is lost by dropping it.
    pub fn is_redundant(&mut self, game: &GameView<'_>) -> bool {
        let (text, count) = (xxh3_128(own_text(game)), self.clusters.len());
        let index = match self.by_text.get(&text) {
            Some(&index) => index,
            None => self.place((game.status() == Some(Status::Valid)).then(|| Record::of(game))),
        };
        self.by_text.insert(text, index);
        let kept = &mut self.clusters[index].annotations;
        let known = kept.len();
        kept.extend(annotations(game));
        index < count && kept.len() == known
    }

    /// The cluster that a record joins or founds.
    fn place(&mut self, record: Option<Record>) -> usize {
        let index = self.clusters.len();
        if let Some(record) = &record {
            let clues = clues(record);
            if let Some(found) = self.candidates(&clues).into_iter().find(|&index| self.clusters[index].admits(record))
            {
                let others = &mut self.clusters[found].others;
                others.extend((!others.contains(&record.particulars)).then(|| record.particulars.clone()));
                return found;
            }
            for (kind, Clue { filed, .. }) in clues.into_iter().enumerate() {
                let unknown = filed.is_empty().then_some(None);
                filed
                    .into_iter()
                    .map(Some)
                    .chain(unknown)
                    .for_each(|value| self.by_clue.entry((kind, value)).or_default().push(index));
            }
        }
        self.clusters.push(Cluster { best: record, others: Vec::new(), annotations: HashSet::default() });
        index
    }

    /// The clusters that the most telling clue leaves open, earliest first.
    fn candidates(&self, clues: &[Clue]) -> Vec<usize> {
        let lists = |(kind, clue): (usize, &Clue)| -> Vec<&Vec<usize>> {
            let values = clue.sought.iter().copied().map(Some).chain([None]);
            values.filter_map(|value| self.by_clue.get(&(kind, value))).collect()
        };
        let telling = clues.iter().enumerate().filter(|(_, clue)| !clue.sought.is_empty()).map(lists);
        let shortest =
            telling.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>()).unwrap_or_default();
        let mut candidates: Vec<usize> =
            shortest.into_iter().flat_map(|list| list.iter().take(MOST_COMPARED)).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}
