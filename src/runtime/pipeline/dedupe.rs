//! Dropping duplicates in two passes: one that surveys every game, and one that compares the suspects.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use foldhash::HashMap;

use super::{Copies, Delivery, InputGame, Job, Needs, OtherEncodings};
use crate::formats::export::Provenance;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::GameResult;
use crate::runtime::io::{GameWriter, InOrder, Store};
use crate::tasks::repair::{Clusters, DedupeDecision, GameDigest, NewTags, TagMerger, suspect_groups};

/// About how many games one task compares.
const GAMES_PER_TASK: usize = 512;
/// How much of a game is loaded to copy it. The rest of a larger game is streamed.
const BYTES_AT_ONCE: u64 = 1 << 20;

/// What the first pass keeps of the games.
#[derive(Default)]
pub(crate) struct Catalogue {
    store: Store,
    provenances: Vec<Provenance>,
    digests: Vec<GameDigest>,
}

impl Catalogue {
    pub fn add(&mut self, delivery: Delivery<'_, Surveyed>) -> io::Result<()> {
        let Surveyed { text, mut provenances, mut digests } = delivery.batch;
        let Some((first, last)) = provenances.first().copied().zip(provenances.last_mut()) else { return Ok(()) };
        let stored =
            self.provenances.last().filter(|earlier| earlier.source == first.source).map_or(0, |earlier| earlier.end);
        self.store.add(last.source, delivery.plain_file, io::repeat(0).take(first.start - stored).chain(&text[..]))?;
        if let Some(rest) = delivery.overflow {
            last.end += rest.metadata()?.len();
            self.store.add(last.source, delivery.plain_file, rest)?;
        }
        digests.iter_mut().for_each(|digest| digest.index += self.provenances.len());
        self.digests.append(&mut digests);
        self.provenances.append(&mut provenances);
        Ok(())
    }

    /// Writes each game to `kept` or to `dropped`.
    pub fn share_out(
        mut self,
        options: Options,
        kept: &mut GameWriter,
        mut dropped: Option<&mut GameWriter>,
    ) -> io::Result<DedupeTotals> {
        let games = Arc::new(StoredGames { store: self.store, provenances: self.provenances, options });
        let mut decisions = compare(&mut self.digests, &games)?;
        let mut text = Vec::new();
        let mut parser = Parser::new(options);
        for (index, &destination) in decisions.destinations.iter().enumerate() {
            if let Some(Merged { kept: survivor, tags }) = decisions.merged.remove(&index) {
                let provenance = games.load(survivor, &mut text)?;
                if !tags.is_empty() {
                    text = tags.applied_to(&parser.read(&text, 0, Depth::Skim));
                }
                kept.write_one(&text, provenance, None::<io::Empty>)?;
            }
            match (destination, dropped.as_deref_mut()) {
                (Destination::Kept, _) => games.copy(index, &mut text, kept)?,
                (Destination::Dropped, Some(dropped)) => games.copy(index, &mut text, dropped)?,
                (Destination::Dropped | Destination::Merged, _) => {}
            }
        }
        Ok(decisions.totals)
    }
}

#[derive(Debug, Default)]
pub(crate) struct DedupeTotals {
    pub dropped: u64,
    /// The games that were kept with tags from their copies.
    pub changed: u64,
    /// Text that is not UTF-8 may have kept two copies apart.
    pub compared_other_encoding: bool,
}

struct StoredGames {
    store: Store,
    provenances: Vec<Provenance>,
    options: Options,
}

impl StoredGames {
    fn load(&self, index: usize, text: &mut Vec<u8>) -> io::Result<Provenance> {
        self.store.load(self.provenances[index], u64::MAX, text).map(|_| self.provenances[index])
    }

    /// `text` is scratch space.
    fn copy(&self, index: usize, text: &mut Vec<u8>, writer: &mut GameWriter) -> io::Result<()> {
        let provenance = self.provenances[index];
        let rest = self.store.load(provenance, BYTES_AT_ONCE, text)?;
        let loaded = Provenance { end: provenance.start + text.len() as u64, ..provenance };
        writer.write_one(text, loaded, (loaded != provenance).then_some(rest))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Destination {
    Kept,
    Dropped,
    /// The game is written as a [`Merged`] game.
    Merged,
}

/// A game that is kept, with what it takes over from its dropped copies.
struct Merged {
    kept: usize,
    tags: NewTags,
}

struct Decisions {
    /// The destination of each game.
    destinations: Vec<Destination>,
    /// The merged games, by the index of their first copy. Each is written in that copy's place, so that a master file
    /// keeps its order.
    merged: HashMap<usize, Merged>,
    totals: DedupeTotals,
}

/// What one task finds in its groups.
#[derive(Default)]
struct Found {
    dropped: Vec<usize>,
    /// How many entries of `dropped` are games, rather than text after a file's last game.
    dropped_games: u64,
    merged: Vec<(usize, Merged)>,
    compared_other_encoding: bool,
}

impl Decisions {
    fn add(&mut self, found: Found) {
        found.dropped.iter().for_each(|&index| self.destinations[index] = Destination::Dropped);
        self.totals.dropped += found.dropped_games;
        self.totals.compared_other_encoding |= found.compared_other_encoding;
        for (place, merged) in found.merged {
            self.destinations[merged.kept] = Destination::Merged;
            self.totals.changed += u64::from(!merged.tags.is_empty());
            self.merged.insert(place, merged);
        }
    }
}

fn compare(digests: &mut [GameDigest], games: &Arc<StoredGames>) -> io::Result<Decisions> {
    let mut decisions = Decisions {
        destinations: vec![Destination::Kept; games.provenances.len()],
        merged: HashMap::default(),
        totals: DedupeTotals::default(),
    };
    let mut comparing: InOrder<io::Result<Found>> = InOrder::new(2);
    let mut groups = suspect_groups(digests).peekable();
    while groups.peek().is_some() {
        let mut task = Vec::new();
        let mut size = 0;
        while let Some(group) = groups.next_if(|_| size < GAMES_PER_TASK) {
            size += group.len();
            task.push(Vec::from_iter(group.iter().map(|digest| digest.index)));
        }
        let games = games.clone();
        if let Some(found) = comparing.exchange(move || compare_groups(&task, &games)) {
            decisions.add(found?);
        }
    }
    while let Some(found) = comparing.pop() {
        decisions.add(found?);
    }
    Ok(decisions)
}

fn compare_groups(groups: &[Vec<usize>], games: &StoredGames) -> io::Result<Found> {
    let mut parser = Parser::new(games.options);
    let mut text = Vec::new();
    let mut found = Found::default();
    for group in groups {
        let mut clusters = Clusters::default();
        // For each game that takes over tags, the indices of that game and all its copies.
        let mut copies: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &index in group {
            let source = games.load(index, &mut text)?.source;
            let game = parser.read(&text, 0, Depth::Annotations);
            match clusters.add(&game, index, source) {
                DedupeDecision::Kept => continue,
                DedupeDecision::Dropped => {}
                DedupeDecision::MergedInto(kept) => copies.entry(kept).or_insert_with(|| vec![kept]).push(index),
            }
            found.dropped.push(index);
            found.dropped_games += u64::from(game.is_game());
        }
        found.compared_other_encoding |= clusters.has_compared_other_encoding();
        for (kept, mut copies) in copies {
            copies.sort_unstable();
            let mut is_finished = false;
            for &index in &copies {
                games.load(index, &mut text)?;
                is_finished |= parser.read(&text, 0, Depth::Skim).outcome() != GameResult::Unknown;
            }
            games.load(kept, &mut text)?;
            let mut merger = TagMerger::new(&parser.read(&text, 0, Depth::Replay), is_finished);
            for &index in &copies {
                games.load(index, &mut text)?;
                merger.add(&parser.read(&text, 0, Depth::Replay));
            }
            found.merged.push((copies[0], Merged { kept, tags: merger.finish() }));
        }
    }
    Ok(found)
}

/// The first pass.
pub(crate) struct Survey;

#[derive(Default)]
pub(crate) struct Surveyed {
    /// The text of the games, which is left empty if the source can be read again.
    text: Vec<u8>,
    provenances: Vec<Provenance>,
    digests: Vec<GameDigest>,
}

impl Job for Survey {
    type Batch = Surveyed;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Everything, other_encodings: OtherEncodings::Named, ..Needs::new(Depth::Annotations) }
    }

    fn game(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        let game = &input.facts.game;
        batch.digests.extend((!input.is_truncated).then(|| GameDigest::of(game, batch.provenances.len())));
        self.passed_over(batch, input);
    }

    fn passed_over(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        batch.provenances.push(input.provenance());
        if !input.can_be_reread() {
            // The games of a table have gaps between them, and must keep their offsets.
            batch.text.resize((input.provenance().start - batch.provenances[0].start) as usize, 0);
            batch.text.extend_from_slice(input.bytes());
        }
    }

    fn trailing_text(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        self.game(batch, input);
    }
}
