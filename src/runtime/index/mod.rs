//! The index of a PGN file, which finds games by position or player without reading the others.
//!
//! The file's games are divided into segments, each small enough to be sorted in memory. `docs/index.md` describes what
//! a segment holds.

mod contents;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod key;
mod opened;
mod pages;
mod postings;
mod records;
mod search;
mod segment;
mod writer;

pub(crate) use contents::Mark;
pub(crate) use key::Key;
pub(crate) use opened::{Index, IndexFault, index_path, is_index};
pub(crate) use pages::Damaged;
pub(crate) use postings::GameId;
pub(crate) use records::GameRecords;
pub(crate) use search::{SegmentSearch, Settled, union};
pub(crate) use segment::{Likeness, Run, SegmentReader, Visit};
pub(crate) use writer::IndexWriter;
