//! Sorting the games of one suspect group into the distinct games that they are copies of.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::duplicates::{annotations, hash, is_heading, own_text};
use super::sameness::{Encoding, Particulars, Parts, Record};
use crate::pgn::replay::{GameView, Status};

/// A game is compared with so many others at most, which keeps the work linear. Past that it is kept.
const MAX_COMPARED: usize = 256;
/// Likewise for the differently tagged copies of one game.
const MAX_VERSIONS: usize = 64;
/// Games are indexed by their first plies, in steps of so many.
const PLIES_PER_STEP: usize = 8;

/// The copies of one game.
struct Cluster {
    /// `None` for a game that is not valid, of which only the same bytes are a copy.
    best: Option<Record>,
    /// What the other copies say. A newcomer must agree with all, or a copy without a date could
    /// make one game of two that were played on different days.
    others: Vec<Particulars>,
    /// The caller's numbers for the copies that are kept, the best first.
    kept: Vec<usize>,
    /// The annotations of those copies, each with the place in `kept` of the first that has it.
    annotations: HashMap<u128, usize>,
    /// The input that has the first copy.
    source: u32,
}

/// What becomes of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Kept,
    /// An earlier game has the same bytes.
    Dropped,
    /// It is dropped, and the game with this number takes over what only its tags know.
    MergedInto(usize),
}

/// The distinct games of one suspect group, as far as it has been seen.
#[derive(Default)]
pub(crate) struct Clusters {
    clusters: Vec<Cluster>,
    by_text: HashMap<u128, usize>,
    /// By a kind of clue and its value, which may be unknown: the clusters that have it.
    by_clue: HashMap<(usize, Option<u64>), Vec<usize>>,
    /// The clusters of the valid games that are not UTF-8.
    not_utf8: Vec<usize>,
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
    clues.extend(known.players.iter().map(|name| Clue::same(name.clues().map(hash))));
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
        (self.others.len() < MAX_VERSIONS || self.others.contains(&record.particulars))
            && [&best.particulars].into_iter().chain(&self.others).all(|known| known.agrees_with(&record.particulars))
    }
}

impl Clusters {
    /// Takes the group's next game, with the caller's number for it and for its input.
    pub fn add(&mut self, game: &GameView<'_>, number: usize, source: u32) -> Fate {
        let text = xxh3_128(own_text(game));
        let is_heading = is_heading(game);
        let twin = self.by_text.get(&text).copied();
        let index = twin.unwrap_or_else(|| {
            let is_valid = game.status() == Some(Status::Valid) && !is_heading;
            let index = self.place(is_valid.then(|| Record::of(game)), source);
            self.not_utf8.extend((is_valid && Encoding::of(game) == Encoding::Other).then_some(index));
            index
        });
        self.by_text.insert(text, index);
        let cluster = &mut self.clusters[index];
        let next_place = cluster.kept.len();
        let holder = |annotation| *cluster.annotations.entry(annotation).or_insert(next_place);
        let last_holder = annotations(game).into_iter().map(holder).max().unwrap_or(0);
        // Within one file, a heading may well come twice.
        if last_holder == next_place || is_heading && cluster.source == source {
            cluster.kept.push(number);
            return Fate::Kept;
        }
        if twin.is_some() { Fate::Dropped } else { Fate::MergedInto(cluster.kept[last_holder]) }
    }

    /// Whether a game that is not UTF-8 has the moves of another, from which its text may wrongly have parted it.
    pub fn has_compared_other_encoding(&self) -> bool {
        self.not_utf8.iter().take(MAX_COMPARED).any(|&index| {
            let Some(Record { moves: own, .. }) = &self.clusters[index].best else { return false };
            let shares_moves = |best: &Record| best.moves.starts_with(own) || own.starts_with(&best.moves);
            let is_rival =
                |(other, cluster): (usize, &Cluster)| other != index && cluster.best.as_ref().is_some_and(shares_moves);
            self.clusters.iter().enumerate().any(is_rival)
        })
    }

    /// The cluster that a record joins or founds.
    fn place(&mut self, record: Option<Record>, source: u32) -> usize {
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
        self.clusters.push(Cluster {
            best: record,
            others: Vec::new(),
            kept: Vec::new(),
            annotations: HashMap::default(),
            source,
        });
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
            shortest.into_iter().flat_map(|list| list.iter().take(MAX_COMPARED)).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}
