//! Dropping duplicates in two passes: one that surveys every game, and one that compares the suspects.

use std::io::{self, Read};
use std::sync::Arc;

use super::{Copies, Delivery, InputGame, Job, Needs};
use crate::export::Provenance;
use crate::io::{GameWriter, InOrder, Store};
use crate::repair::{Clusters, Lead, suspect_groups};
use crate::replay::{Depth, Options, Parser};

/// Games that one task compares.
const GAMES_PER_TASK: usize = 512;
/// Of a larger game, the rest is streamed.
const BYTES_AT_ONCE: u64 = 1 << 20;

/// What the first pass keeps of the games.
#[derive(Default)]
pub(crate) struct Catalogue {
    store: Store,
    provenances: Vec<Provenance>,
    leads: Vec<Lead>,
}

impl Catalogue {
    pub fn add(&mut self, delivery: Delivery<'_, Surveyed>) -> io::Result<()> {
        let Surveyed { text, mut provenances, mut leads } = delivery.batch;
        let Some((first, last)) = provenances.first().copied().zip(provenances.last_mut()) else { return Ok(()) };
        let stored =
            self.provenances.last().filter(|earlier| earlier.source == first.source).map_or(0, |earlier| earlier.end);
        self.store.add(last.source, delivery.plain_file, io::repeat(0).take(first.start - stored).chain(&text[..]))?;
        if let Some(rest) = delivery.overflow {
            last.end += rest.metadata()?.len();
            self.store.add(last.source, delivery.plain_file, rest)?;
        }
        leads.iter_mut().for_each(|lead| lead.index += self.provenances.len());
        self.leads.append(&mut leads);
        self.provenances.append(&mut provenances);
        Ok(())
    }

    /// Writes each game to `kept` or to `dropped`, and returns how many are dropped.
    pub fn share_out(
        mut self,
        options: Options,
        kept: &mut GameWriter,
        mut dropped: Option<&mut GameWriter>,
    ) -> io::Result<u64> {
        let (store, provenances) = (Arc::new(self.store), Arc::new(self.provenances));
        let is_redundant = compare(&mut self.leads, &provenances, &store, options)?;
        let mut text = Vec::new();
        for (&provenance, &is_redundant) in provenances.iter().zip(&is_redundant) {
            if let Some(writer) = if is_redundant { dropped.as_deref_mut() } else { Some(&mut *kept) } {
                let rest = store.load(provenance, BYTES_AT_ONCE, &mut text)?;
                let loaded = Provenance { end: provenance.start + text.len() as u64, ..provenance };
                writer.write_one(&text, loaded, (loaded != provenance).then_some(rest))?;
            }
        }
        Ok(is_redundant.iter().filter(|&&is_redundant| is_redundant).count() as u64)
    }
}

/// For each game, whether it may be dropped.
fn compare(
    leads: &mut [Lead],
    provenances: &Arc<Vec<Provenance>>,
    store: &Arc<Store>,
    options: Options,
) -> io::Result<Vec<bool>> {
    let (mut is_redundant, mut comparing) = (vec![false; provenances.len()], InOrder::new(2));
    let mut note = |found: io::Result<Vec<usize>>| {
        found.map(|found| found.into_iter().for_each(|index| is_redundant[index] = true))
    };
    let mut groups = suspect_groups(leads).peekable();
    while groups.peek().is_some() {
        let (mut task, mut games) = (Vec::new(), 0);
        while let Some(group) = groups.next_if(|_| games < GAMES_PER_TASK) {
            games += group.len();
            task.push(group.iter().map(|lead| lead.index).collect::<Vec<_>>());
        }
        comparing.exchange(redundant_in(task, provenances, store.clone(), options)).map(&mut note).transpose()?;
    }
    std::iter::from_fn(|| comparing.pop()).try_for_each(note)?;
    Ok(is_redundant)
}

fn redundant_in(
    groups: Vec<Vec<usize>>,
    provenances: &Arc<Vec<Provenance>>,
    store: Arc<Store>,
    options: Options,
) -> impl FnOnce() -> io::Result<Vec<usize>> + use<> {
    let provenances = provenances.clone();
    move || {
        let (mut parser, mut text, mut found) = (Parser::new(options), Vec::new(), Vec::new());
        for group in groups {
            let mut clusters = Clusters::default();
            for index in group {
                store.load(provenances[index], u64::MAX, &mut text)?;
                found.extend(clusters.is_redundant(&parser.read(&text, 0, Depth::Annotations)).then_some(index));
            }
        }
        Ok(found)
    }
}

/// The first pass.
pub(crate) struct Survey;

#[derive(Default)]
pub(crate) struct Surveyed {
    /// Empty if the source can be read again.
    text: Vec<u8>,
    provenances: Vec<Provenance>,
    leads: Vec<Lead>,
}

impl Job for Survey {
    type Batch = Surveyed;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Everything, ..Needs::new(Depth::Annotations) }
    }

    fn game(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        let game = &input.facts.game;
        batch.leads.extend(Lead::of(game, batch.provenances.len()).filter(|_| !input.is_truncated));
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
        self.passed_over(batch, input);
    }
}
