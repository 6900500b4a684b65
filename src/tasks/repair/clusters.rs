//! Sorting a group of suspected duplicates into clusters, each of which holds the copies of one game.

use foldhash::HashMap;

use super::duplicates::{annotations, hash, is_compared_by_moves, is_heading, own_text_hash};
use super::sameness::{Encoding, GameCopy, Metadata};
use super::tag_parts::TagParts;
use crate::pgn::replay::GameView;

/// The limit on the games that a game is compared with under one key, which keeps the work linear. A game whose
/// original lies beyond the limit is kept.
const MAX_COMPARED: usize = 256;
/// The limit on the differently tagged copies in one cluster, for the same reason.
const MAX_VERSIONS: usize = 64;
/// Games are indexed by their opening moves, in steps of this many plies.
const PLIES_PER_STEP: usize = 8;

/// The copies of one game.
struct Cluster {
    /// The best copy. This is `None` for a game that is not valid, whose copies must have the same text.
    best: Option<GameCopy>,
    /// The metadata of the other copies. A new copy must agree with all of them. Otherwise a copy without a date could
    /// join two games that were played on different days.
    others: Vec<Metadata>,
    /// The caller's numbers for the copies that are kept, the best first.
    kept: Vec<usize>,
    /// The hashes of the kept copies' annotations, each with the index in `kept` of the first copy that has it.
    annotations: HashMap<u128, usize>,
    /// The input that has the first copy.
    source: u32,
}

/// What becomes of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DedupeDecision {
    Kept,
    /// The game is dropped, because an earlier game has the same text.
    Dropped,
    /// The game is dropped, and the game with this number takes over any information that only its tags have.
    MergedInto(usize),
}

/// The distinct games found so far in one group of suspected duplicates.
#[derive(Default)]
pub(crate) struct Clusters {
    clusters: Vec<Cluster>,
    by_text: HashMap<u128, usize>,
    /// The clusters that have each value of each kind of lookup key. The value is `None` where it is unknown.
    by_key: HashMap<(usize, Option<u64>), Vec<usize>>,
    /// The clusters of the valid games that are not UTF-8.
    not_utf8: Vec<usize>,
}

/// A property that two copies of a game must share, by which the candidates for a comparison are looked up.
struct LookupKey {
    /// The values under which this game is indexed, for shorter copies to find. The list is empty if they are unknown.
    filed: Vec<u64>,
    /// The values to look up: this game can only be a copy of one that is indexed under one of them. The list is empty
    /// if any value will do.
    sought: Vec<u64>,
}

impl LookupKey {
    fn same(values: impl IntoIterator<Item = u64>) -> Self {
        let mut filed: Vec<u64> = values.into_iter().collect();
        filed.sort_unstable();
        filed.dedup();
        Self { sought: filed.clone(), filed }
    }

    fn of_parts(parts: &TagParts, count: usize) -> Self {
        Self::same(parts.0.get(..count).filter(|parts| parts.iter().all(Option::is_some)).map(hash))
    }
}

fn lookup_keys(copy: &GameCopy) -> Vec<LookupKey> {
    let known = &copy.metadata;
    let steps = copy.moves.chunks_exact(PLIES_PER_STEP).scan(0, |so_far, step| {
        *so_far = hash((*so_far, step));
        Some(*so_far)
    });
    let filed: Vec<u64> = [0].into_iter().chain(steps).collect();
    let mut lookup_keys = vec![
        LookupKey { sought: filed[filed.len() - 1..].to_vec(), filed },
        LookupKey::same(known.url.as_ref().map(hash)),
    ];
    lookup_keys.extend(known.players.iter().map(|name| LookupKey::same(name.lookup_keys().map(hash))));
    lookup_keys.extend([(&known.date, 1), (&known.date, 3)].map(|(date, parts)| LookupKey::of_parts(date, parts)));
    lookup_keys.extend([1, 2, 3].map(|parts| LookupKey::of_parts(&known.round, parts)));
    lookup_keys.extend(known.times.iter().map(|time| LookupKey::of_parts(time, 3)));
    for mut key in [LookupKey::of_parts(&known.end_time, 3), LookupKey::of_parts(&known.board, 1)] {
        if known.has_full_date_and_round() {
            key.sought.clear();
        }
        lookup_keys.push(key);
    }
    lookup_keys
}

impl Cluster {
    fn admits(&self, copy: &GameCopy) -> bool {
        let Some(best) = self.best.as_ref().filter(|best| copy.is_copy_of(best)) else { return false };
        (self.others.len() < MAX_VERSIONS || self.others.contains(&copy.metadata))
            && [&best.metadata].into_iter().chain(&self.others).all(|known| known.agrees_with(&copy.metadata))
    }
}

impl Clusters {
    /// Adds the group's next game. `number` and `source` are the caller's numbers for the game and for its input.
    pub fn add(&mut self, game: &GameView<'_>, number: usize, source: u32) -> DedupeDecision {
        let text = own_text_hash(game);
        let is_heading = is_heading(game);
        let twin = self.by_text.get(&text).copied();
        let index = twin.unwrap_or_else(|| {
            let is_valid = is_compared_by_moves(game);
            let index = self.place(is_valid.then(|| GameCopy::of(game)), source);
            self.not_utf8.extend((is_valid && Encoding::of(game) == Encoding::Other).then_some(index));
            index
        });
        self.by_text.insert(text, index);
        let cluster = &mut self.clusters[index];
        let next_place = cluster.kept.len();
        let holder = |annotation| *cluster.annotations.entry(annotation).or_insert(next_place);
        let last_holder = annotations(game).into_iter().map(holder).max().unwrap_or(0);
        // A heading may well be repeated on purpose within one file.
        if last_holder == next_place || is_heading && cluster.source == source {
            cluster.kept.push(number);
            return DedupeDecision::Kept;
        }
        if twin.is_some() { DedupeDecision::Dropped } else { DedupeDecision::MergedInto(cluster.kept[last_holder]) }
    }

    /// Whether a game that is not UTF-8 has the same moves as another cluster. If so, its encoding may be all that has
    /// kept the two apart.
    pub fn has_compared_other_encoding(&self) -> bool {
        self.not_utf8.iter().take(MAX_COMPARED).any(|&index| {
            let Some(GameCopy { moves: own, .. }) = &self.clusters[index].best else { return false };
            let shares_moves = |best: &GameCopy| best.moves.starts_with(own) || own.starts_with(&best.moves);
            let is_rival =
                |(other, cluster): (usize, &Cluster)| other != index && cluster.best.as_ref().is_some_and(shares_moves);
            self.clusters.iter().enumerate().any(is_rival)
        })
    }

    /// Finds the cluster that a copy belongs to, or starts a new one, and returns its index.
    fn place(&mut self, copy: Option<GameCopy>, source: u32) -> usize {
        let index = self.clusters.len();
        if let Some(copy) = &copy {
            let lookup_keys = lookup_keys(copy);
            if let Some(found) =
                self.candidates(&lookup_keys).into_iter().find(|&index| self.clusters[index].admits(copy))
            {
                let others = &mut self.clusters[found].others;
                others.extend((!others.contains(&copy.metadata)).then(|| copy.metadata.clone()));
                return found;
            }
            for (kind, LookupKey { filed, .. }) in lookup_keys.into_iter().enumerate() {
                let unknown = filed.is_empty().then_some(None);
                filed
                    .into_iter()
                    .map(Some)
                    .chain(unknown)
                    .for_each(|value| self.by_key.entry((kind, value)).or_default().push(index));
            }
        }
        self.clusters.push(Cluster {
            best: copy,
            others: Vec::new(),
            kept: Vec::new(),
            annotations: HashMap::default(),
            source,
        });
        index
    }

    /// The clusters that match the most selective lookup key, earliest first.
    fn candidates(&self, lookup_keys: &[LookupKey]) -> Vec<usize> {
        let lists = |(kind, key): (usize, &LookupKey)| -> Vec<&Vec<usize>> {
            let values = key.sought.iter().copied().map(Some).chain([None]);
            values.filter_map(|value| self.by_key.get(&(kind, value))).collect()
        };
        let selective = lookup_keys.iter().enumerate().filter(|(_, key)| !key.sought.is_empty()).map(lists);
        let shortest =
            selective.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>()).unwrap_or_default();
        let mut candidates: Vec<usize> =
            shortest.into_iter().flat_map(|list| list.iter().take(MAX_COMPARED)).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}
