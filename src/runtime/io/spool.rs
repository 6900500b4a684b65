//! A store of games that one thread adds to as it reads, while another fetches them by index.
//!
//! The index is on disk, so memory does not grow with the input. The games of a plain file are read again from that
//! file, and any other text is copied to a temporary file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::content::FilePart;
use super::store::spool_error;

/// Reading pauses when the temporary files hold this many bytes past the furthest game that was asked for.
const MAX_BYTES_AHEAD: u64 = 256 << 20;

/// A game's record in the index.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SpooledGame {
    /// The game's number in its file, counted from 1.
    pub number: u64,
    /// `start` and `end` are offsets in the game's file, or in the text that is passed to [`Spool::add`] with it.
    pub start: u64,
    pub end: u64,
    /// Whether the game is too large to read, so that this is only its first part.
    pub is_truncated: bool,
    /// Whether the text is a line of FEN or EPD.
    pub is_position: bool,
}

/// A record holds the five fields of a [`SpooledGame`], its source, and the size of the temporary files after it.
const RECORD_BYTES: u64 = 7 * 8;

pub(crate) struct Spool {
    index: Arc<File>,
    spool: Arc<File>,
    state: Mutex<State>,
    has_room: Condvar,
}

#[derive(Default)]
struct State {
    /// The name of each source, and the file that holds its text.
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
        let index = temporary().map_err(spool_error)?;
        let spool = temporary().map_err(spool_error)?;
        Ok(Self { index, spool, state: Mutex::default(), has_room: Condvar::new() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self) -> u64 {
        self.state().count
    }

    /// Adds games whose offsets are in `file` if there is one, and otherwise in `text`. The call blocks while reading
    /// is too far ahead of the games that were asked for.
    pub fn add(&self, name: &str, file: Option<&Arc<File>>, text: &[u8], games: &[SpooledGame]) -> io::Result<()> {
        let is_far_ahead = |state: &mut State| state.bytes() - state.bytes_passed > MAX_BYTES_AHEAD;
        let mut state = self.has_room.wait_while(self.state(), is_far_ahead).unwrap_or_else(PoisonError::into_inner);
        let (base, holder) = file.map_or((state.spooled, &self.spool), |file| (0, file));
        if state.sources.last().is_none_or(|last| last.0 != name || !Arc::ptr_eq(&last.1, holder)) {
            state.sources.push((name.to_owned(), holder.clone()));
        }
        state.spooled += text.len() as u64;
        state.count += games.len() as u64;
        let source = state.sources.len() as u64 - 1;
        let bytes = state.bytes();
        let words = |game: &SpooledGame| {
            [
                game.number,
                base + game.start,
                base + game.end,
                game.is_truncated.into(),
                game.is_position.into(),
                source,
                bytes,
            ]
        };
        let records = Vec::from_iter(games.iter().flat_map(words).flat_map(u64::to_le_bytes));
        let written = (&*self.spool).write_all(text).and_then(|()| (&*self.index).write_all(&records));
        written.inspect_err(|_| state.count -= games.len() as u64).map_err(spool_error)
    }

    /// A game, the name of its file, and its text.
    pub fn get(&self, index: u64) -> io::Result<(SpooledGame, String, Vec<u8>)> {
        let mut state = self.state();
        let mut record = [0; RECORD_BYTES as usize];
        let range = index * RECORD_BYTES..(index + 1) * RECORD_BYTES;
        FilePart { file: self.index.clone(), range }.read_exact(&mut record)?;
        let [number, start, end, is_truncated, is_position, source, bytes] =
            std::array::from_fn(|word| u64::from_le_bytes(record.as_chunks().0[word]));
        if bytes > state.bytes_passed {
            state.bytes_passed = bytes;
            self.has_room.notify_one();
        }
        let (name, file) = state.sources[source as usize].clone();
        let mut text = vec![0; (end - start) as usize];
        FilePart { file, range: start..end }.read_exact(&mut text)?;
        Ok((
            SpooledGame { number, start, end, is_truncated: is_truncated == 1, is_position: is_position == 1 },
            name,
            text,
        ))
    }
}
