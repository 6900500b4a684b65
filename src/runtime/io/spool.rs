//! Games that one thread puts by as it reads, and another takes up by their place in the row.
//!
//! The index is on disk, so memory does not grow with the input. A plain file is read again where it
//! lies, and any other text is spooled.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::content::FilePart;
use super::store::spool_error;

/// Reading pauses when the temporary files hold so many bytes past the last game that was asked for.
const MAX_BYTES_AHEAD: u64 = 256 << 20;

/// A game's record in the index.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SpooledGame {
    /// In its file, from 1.
    pub number: u64,
    /// Offsets in its file, or in the text that comes with it.
    pub start: u64,
    pub end: u64,
    /// It is too large to read, and this is only its first part.
    pub is_truncated: bool,
}

/// A game's four words, its source, and the size of the temporary files after it.
const RECORD_BYTES: u64 = 6 * 8;

pub(crate) struct Spool {
    index: Arc<File>,
    spool: Arc<File>,
    state: Mutex<State>,
    has_room: Condvar,
}

#[derive(Default)]
struct State {
    /// Each one's name, and the file that has its text.
    sources: Vec<(String, Arc<File>)>,
    count: u64,
    spooled: u64,
    /// The size that the temporary files had at the furthest game that was asked for.
    bytes_passed: u64,
}

impl State {
    fn bytes(&self) -> u64 {
        self.spooled + self.count * RECORD_BYTES
    }
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        // Appending keeps writes in their place on systems where reading moves the cursor.
        let temporary = || tempfile::Builder::new().append(true).tempfile().map(|file| Arc::new(file.into_file()));
        let (index, spool) = (temporary().map_err(spool_error)?, temporary().map_err(spool_error)?);
        Ok(Self { index, spool, state: Mutex::default(), has_room: Condvar::new() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self) -> u64 {
        self.state().count
    }

    /// The games' offsets are in `file` if there is one, and else in `text`. It waits if it is far ahead.
    pub fn add(&self, name: &str, file: Option<&Arc<File>>, text: &[u8], games: &[SpooledGame]) -> io::Result<()> {
        let is_far_ahead = |state: &mut State| state.bytes() - state.bytes_passed > MAX_BYTES_AHEAD;
        let mut state = self.has_room.wait_while(self.state(), is_far_ahead).unwrap_or_else(PoisonError::into_inner);
        let (base, holder) = file.map_or((state.spooled, &self.spool), |file| (0, file));
        if state.sources.last().is_none_or(|last| last.0 != name || !Arc::ptr_eq(&last.1, holder)) {
            state.sources.push((name.to_owned(), holder.clone()));
        }
        (state.spooled, state.count) = (state.spooled + text.len() as u64, state.count + games.len() as u64);
        let (source, bytes) = (state.sources.len() as u64 - 1, state.bytes());
        let words = |game: &SpooledGame| {
            [game.number, base + game.start, base + game.end, game.is_truncated.into(), source, bytes]
        };
        let records = Vec::from_iter(games.iter().flat_map(words).flat_map(u64::to_le_bytes));
        let written = (&*self.spool).write_all(text).and_then(|()| (&*self.index).write_all(&records));
        written.inspect_err(|_| state.count -= games.len() as u64).map_err(spool_error)
    }

    /// A game, the name of its file, and its text.
    pub fn get(&self, index: u64) -> io::Result<(SpooledGame, String, Vec<u8>)> {
        let (mut state, mut record) = (self.state(), [0; RECORD_BYTES as usize]);
        let range = index * RECORD_BYTES..(index + 1) * RECORD_BYTES;
        FilePart { file: self.index.clone(), range }.read_exact(&mut record)?;
        let [number, start, end, is_truncated, source, bytes] =
            std::array::from_fn(|word| u64::from_le_bytes(record.as_chunks().0[word]));
        if bytes > state.bytes_passed {
            state.bytes_passed = bytes;
            self.has_room.notify_one();
        }
        let ((name, file), mut text) = (state.sources[source as usize].clone(), vec![0; (end - start) as usize]);
        FilePart { file, range: start..end }.read_exact(&mut text)?;
        Ok((SpooledGame { number, start, end, is_truncated: is_truncated == 1 }, name, text))
    }
}
