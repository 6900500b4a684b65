//! Putting games in order of a key, in bounded memory, by spilling to the temporary folder.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Seek};

use grenad::MergeFunction;

use super::store::spool_error;
use crate::formats::export::Provenance;

const MEMORY_BYTES: usize = 128 << 20;

/// Games with their keys, as a worker collects them.
#[derive(Default)]
pub(crate) struct KeyedGames {
    bytes: Vec<u8>,
    /// For each game, the offsets in `bytes` at which its key ends and its text ends. Its provenance precedes its text.
    ends: Vec<(usize, usize)>,
}

impl KeyedGames {
    /// Adds a game. No key may be a prefix of another.
    pub fn push(&mut self, text: &[u8], provenance: Provenance, write_key: impl FnOnce(&mut Vec<u8>)) {
        write_key(&mut self.bytes);
        let key_end = self.bytes.len();
        self.bytes.extend(provenance.to_bytes());
        self.bytes.extend_from_slice(text);
        self.ends.push((key_end, self.bytes.len()));
    }

    pub fn unpack(entry: &[u8]) -> io::Result<(Provenance, &[u8])> {
        entry
            .split_first_chunk()
            .map(|(provenance, text)| (Provenance::from_bytes(provenance), text))
            .ok_or_else(damaged)
    }

    /// Each key, with its provenance and text.
    pub fn entries(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut start = 0;
        self.ends.iter().map(move |&(key_end, end)| {
            (&self.bytes[std::mem::replace(&mut start, end)..key_end], &self.bytes[key_end..end])
        })
    }
}

/// Keys end in a serial number, so no two are ever merged.
struct Distinct;

impl MergeFunction for Distinct {
    type Error = Infallible;

    fn merge<'a>(&self, _key: &[u8], values: &[Cow<'a, [u8]>]) -> Result<Cow<'a, [u8]>, Infallible> {
        Ok(values[0].clone())
    }
}

pub(crate) struct Sorter {
    entries: grenad::Sorter<Distinct>,
    count: u64,
    /// The remaining text of each oversized game, with the game's serial number.
    overflows: Vec<(u64, File)>,
}

pub(crate) struct Sorted<'a> {
    pub key: &'a [u8],
    pub provenance: Provenance,
    pub text: &'a [u8],
    pub overflow: Option<File>,
}

fn damaged() -> io::Error {
    spool_error("a file in it was damaged")
}

impl Sorter {
    pub fn new() -> Self {
        Self::holding(MEMORY_BYTES)
    }

    fn holding(bytes: usize) -> Self {
        let mut builder = grenad::Sorter::builder(Distinct);
        // Allowing more runs on disk means fewer intermediate merges and less writing, but each run needs an open file.
        builder.dump_threshold(bytes).max_nb_chunks(200);
        Self { entries: builder.build(), count: 0, overflows: Vec::new() }
    }

    /// `entry` comes from [`KeyedGames::entries`]. Games with equal keys keep their order.
    pub fn add(&mut self, key: &[u8], entry: &[u8], overflow: Option<File>) -> io::Result<()> {
        self.count += 1;
        self.overflows.extend(overflow.map(|rest| (self.count, rest)));
        self.entries.insert([key, &self.count.to_be_bytes()].concat(), entry).map_err(spool_error)
    }

    /// Gives the first `limit` games in order.
    pub fn drain(mut self, limit: u64, mut take: impl FnMut(Sorted<'_>) -> io::Result<()>) -> io::Result<()> {
        let mut merged = self.entries.into_stream_merger_iter().map_err(spool_error)?;
        for _ in 0..limit {
            let Some((key, entry)) = merged.next().map_err(spool_error)? else { break };
            let (key, serial) = key.split_last_chunk().ok_or_else(damaged)?;
            let (provenance, text) = KeyedGames::unpack(entry)?;
            let overflow = self
                .overflows
                .iter()
                .position(|(own, _)| *own == u64::from_be_bytes(*serial))
                .map(|at| self.overflows.swap_remove(at).1);
            // Two entries may share one file.
            overflow.as_ref().map(|mut rest| rest.rewind()).transpose()?;
            take(Sorted { key, provenance, text, overflow })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::export::TextEnd;

    #[test]
    fn a_sort_that_spills_is_stable_and_loses_nothing() {
        // grenad holds 10 MiB however small its threshold is, so the test sorts three times that much.
        let mut sorter = Sorter::holding(0);
        let text = [b'x'; 10_000];
        let key = |start: u64| [(start * 7 % 13) as u8];
        for start in 0..3000 {
            let provenance = Provenance {
                source: 1,
                start,
                end: start + 1,
                finish: TextEnd::Closed,
                is_marked: false,
                is_rewritten: false,
            };
            sorter.add(&key(start), &[&provenance.to_bytes()[..], &text].concat(), None).unwrap();
        }
        let mut starts = Vec::new();
        let take = |game: Sorted<'_>| {
            assert!(game.key == key(game.provenance.start) && game.text == text);
            starts.push(game.provenance.start);
            Ok(())
        };
        sorter.drain(u64::MAX, take).unwrap();
        let mut expected = Vec::from_iter(0..3000);
        expected.sort_by_key(|&start| key(start));
        assert_eq!(starts, expected);
    }
}
