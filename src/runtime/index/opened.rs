//! Opening an index, and deciding whether it may be believed.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::contents::{Contents, HEADER_BYTES, MAGIC, Mark, header};
use super::pages::{Damaged, Pages};
use super::postings::{MAX_BUCKET_BITS, PART_BITS};
use super::writer::MAX_SEGMENT_GAMES;
use crate::query::Field;
use crate::runtime::io::{FilePart, FileState, INDEX_EXTENSION, SeekableText};

/// The table of contents of an index of a terabyte is smaller than this.
const MAX_CONTENTS_BYTES: u64 = 64 << 20;

/// The name of a PGN file's index.
pub(crate) fn index_path(pgn: &Path) -> PathBuf {
    pgn.with_added_extension(INDEX_EXTENSION)
}

/// Whether a file that starts so is an index, of any version.
pub(crate) fn is_index(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// Why an index is not used.
#[derive(Debug)]
pub(crate) enum IndexFault {
    Stale,
    OtherVersion,
    Damaged,
    Unreadable(io::Error),
}

impl fmt::Display for IndexFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stale => f.write_str("the games have been changed, moved or copied since it was built"),
            Self::OtherVersion => f.write_str("another version of chesstool built it"),
            Self::Damaged => f.write_str("it is damaged"),
            Self::Unreadable(error) => write!(f, "it cannot be read: {error}"),
        }
    }
}

impl From<Damaged> for IndexFault {
    fn from(Damaged: Damaged) -> Self {
        Self::Damaged
    }
}

/// A fresh index, with the PGN file that it describes.
#[derive(Debug)]
pub(crate) struct Index {
    pub(super) pages: Pages,
    pub(super) contents: Contents,
    pub text: SeekableText,
}

impl Index {
    /// Opens the index of a PGN file. Gives `None` if there is no index, or if the PGN file itself cannot be opened.
    pub fn open(pgn: &Path) -> Result<Option<Self>, IndexFault> {
        let path = index_path(pgn);
        // Opening a pipe would wait for its other end.
        if !path.is_file() || !pgn.is_file() {
            return Ok(None);
        }
        let Ok((games, state)) = FilePart::open(pgn) else { return Ok(None) };
        let (file, _) = FilePart::open(&path).map_err(IndexFault::Unreadable)?;
        Self::of_files(file, games, &state).map(Some)
    }

    pub(super) fn of_files(file: FilePart, games: FilePart, state: &FileState) -> Result<Self, IndexFault> {
        let stamp = state.stamp();
        let mut own = [0; HEADER_BYTES];
        file.clone().read_exact(&mut own).map_err(|_| Damaged)?;
        match own.as_chunks().0.iter().zip(header(stamp)).position(|(own, wanted)| *own != wanted) {
            None => {}
            Some(2) => return Err(IndexFault::OtherVersion),
            Some(3) => return Err(IndexFault::Stale),
            Some(_) => return Err(IndexFault::Damaged),
        }
        let pages = Pages { file, stamp };
        let contents = read_contents(&pages)?;
        let text = SeekableText::new(games, contents.text.clone()).ok_or(Damaged)?;
        Ok(Self { pages, contents, text })
    }

    pub fn segments(&self) -> usize {
        self.contents.segments.len()
    }

    pub fn start_of(&self, segment: usize) -> Mark {
        self.contents.segments[segment].start
    }

    /// How many games the segments hold.
    pub fn games(&self) -> u64 {
        self.contents.segments.last().map_or(0, |last| last.start.games_before + last.games as u64)
    }

    /// Where the text that the index does not describe starts, if there is any.
    pub fn rest(&self) -> Option<Mark> {
        self.contents.rest
    }

    /// Whether any game may have the tag that a field names.
    pub fn may_have(&self, field: &Field) -> bool {
        let Some((known, wanted)) = self.contents.tag_names.as_ref().zip(field.tags_read()) else { return true };
        wanted.iter().any(|name| known.contains(&name.to_ascii_lowercase()))
    }
}

fn read_contents(pages: &Pages) -> Result<Contents, Damaged> {
    let mut reader = pages.reader();
    let end = pages.len().checked_sub(8).ok_or(Damaged)?;
    let start = u64::from_le_bytes(reader.rows(end, 0, 1)?[0]);
    let len = end.checked_sub(start).filter(|&len| len <= MAX_CONTENTS_BYTES).ok_or(Damaged)?;
    let contents: Contents = serde_json::from_slice(reader.bytes(start, len)?).map_err(|_| Damaged)?;
    let mut games = 0;
    for segment in &contents.segments {
        let is_possible = segment.start.games_before == games
            && (1..=MAX_SEGMENT_GAMES).contains(&segment.games)
            && (PART_BITS..=MAX_BUCKET_BITS).contains(&segment.bucket_bits);
        games += if is_possible { segment.games as u64 } else { return Err(Damaged) };
    }
    if contents.rest.is_some_and(|rest| rest.games_before != games) { Err(Damaged) } else { Ok(contents) }
}
