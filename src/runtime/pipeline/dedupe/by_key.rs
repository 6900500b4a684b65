//! Dropping the records that have the same position or the same moves as an earlier one. This takes only one pass.

use std::io;

use foldhash::HashSet;

use crate::pgn::replay::Depth;
use crate::runtime::io::{GameWriter, KeyedGames};
use crate::runtime::pipeline::{Copies, Delivery, InputGame, Job, Needs};
use crate::tasks::repair::{Membership, SameIf, WideKey};

/// The job that gives each record its key. A record with an empty key is always kept.
pub(crate) struct MakeKeys(pub SameIf, pub Membership);

impl Job for MakeKeys {
    type Batch = KeyedGames;

    fn needs(&self) -> Needs {
        let copies = if self.1 == Membership::Input { Copies::Everything } else { Copies::Nothing };
        Needs { copies, ..Needs::new(Depth::Replay) }
    }

    fn game(&self, batch: &mut KeyedGames, input: &InputGame<'_>) {
        let text = if self.1 == Membership::Input { input.bytes() } else { b"" };
        let key = self.0.key(&input.facts.game);
        batch.push(text, input.provenance(), |out| out.extend(key.into_iter().flatten().flat_map(u64::to_le_bytes)));
    }

    fn passed_over(&self, batch: &mut KeyedGames, input: &InputGame<'_>) {
        batch.push(input.bytes(), input.provenance(), |_| {});
    }

    fn trailing_text(&self, batch: &mut KeyedGames, input: &InputGame<'_>) {
        self.passed_over(batch, input);
    }
}

/// The keys of the records that have been met.
#[derive(Default)]
pub(crate) struct SeenKeys {
    keys: HashSet<WideKey>,
    pub dropped: u64,
}

impl SeenKeys {
    pub fn add_reference(&mut self, batch: &KeyedGames) {
        self.keys.extend(batch.entries().filter_map(|(key, _)| wide_key(key)));
    }

    /// Writes each record to `kept` or to `dropped`.
    pub fn sort_out(
        &mut self,
        mut delivery: Delivery<'_, KeyedGames>,
        kept: &mut GameWriter,
        mut dropped: Option<&mut GameWriter>,
    ) -> io::Result<()> {
        for (key, entry) in delivery.batch.entries() {
            let (provenance, text) = KeyedGames::unpack(entry)?;
            if wide_key(key).is_none_or(|key| self.keys.insert(key)) {
                kept.write_one(text, provenance, delivery.overflow.take())?;
            } else {
                self.dropped += 1;
                dropped.iter_mut().try_for_each(|dropped| dropped.write_one(text, provenance, None::<io::Empty>))?;
            }
        }
        Ok(())
    }
}

fn wide_key(bytes: &[u8]) -> Option<WideKey> {
    let halves: [[u8; 8]; 2] = bytes.as_chunks().0.try_into().ok()?;
    Some(halves.map(u64::from_le_bytes))
}
