//! What stands at the two ends of an index: the header, which says what it is for, and the table of contents.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::finding::Location;
use crate::runtime::io::TextLayout;

pub(super) const MAGIC: &[u8; 16] = b"chesstool index\0";
pub(super) const HEADER_BYTES: usize = 32;

/// Raise this whenever the layout changes, or the way in which games are read.
const FORMAT_VERSION: u32 = 2;

/// The magic bytes, a hash of the versions of the format and of the program, and the stamp of the PGN file. Another
/// release may read a damaged game differently, so its index is not used.
pub(super) fn header(stamp: u64) -> [[u8; 8]; 4] {
    let version = xxh3_64(format!("{FORMAT_VERSION} {}", env!("CARGO_PKG_VERSION")).as_bytes());
    let magic = MAGIC.as_chunks().0;
    [magic[0], magic[1], version.to_le_bytes(), stamp.to_le_bytes()]
}

/// The table of contents. It is stored as JSON, and the index ends with the offset at which it starts.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Contents {
    pub text: TextLayout,
    pub segments: Vec<Segment>,
    /// Where the text goes on after the last game of the last segment, if it does.
    pub rest: Option<Mark>,
    /// The names of all the file's tags in lower case, unless there are too many.
    pub tag_names: Option<BTreeSet<String>>,
}

/// A place between two games.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub games_before: u64,
    offset: u64,
    line: u64,
    column: u64,
}

impl Mark {
    pub fn new(games_before: u64, Location { offset, line, column }: Location) -> Self {
        Self { games_before, offset, line, column }
    }

    pub fn location(self) -> Location {
        Location { offset: self.offset, line: self.line, column: self.column }
    }
}

/// A run of neighbouring games, and where each of its tables starts in the index.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Segment {
    pub start: Mark,
    pub games: usize,
    pub summaries: u64,
    /// The offset, line and column at which each game's text starts, and those at which the last one's ends.
    pub places: u64,
    pub main_line_starts: u64,
    pub main_lines: u64,
    /// The players' names, each followed by a line feed, and their length in bytes.
    pub names: (u64, u64),
    pub buckets: u64,
    pub bucket_starts: u64,
    pub bucket_bits: u32,
}
