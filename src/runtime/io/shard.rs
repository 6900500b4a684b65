//! One of N parts of the input, found without reading the others where the file allows.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;
use std::sync::atomic::AtomicU64;

use super::content::{FilePart, Metered, Stream};
use super::frames::{self, FrameReader};
use crate::chess::notation::Language;
use crate::finding::Severity;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::{LOOKAHEAD, MAX_DOUBTFUL_COMMENT_BYTES, MAX_GAME_BYTES, certain_tag, resume_point};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    /// The shard's number, counted from 1.
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        parts
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| "write K/N with K from 1 to N, such as 2/8".to_owned())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// Whether the game at this offset belongs to this shard. This divides an input that must be read from its start.
    pub fn owns_game_at(self, offset: u64) -> bool {
        xxhash_rust::xxh3::xxh3_64(&offset.to_le_bytes()) % self.count == self.index - 1
    }

    /// Where this shard and the next would start among `total` equal units.
    pub(super) fn bounds(self, total: u64) -> [u64; 2] {
        [self.index - 1, self.index]
            .map(|parts| (u128::from(total) * u128::from(parts) / u128::from(self.count)) as u64)
    }

    /// This shard's part of a plain file, if its games can be found from the middle.
    pub(super) fn of_plain(self, whole: &FilePart, language: &'static Language) -> io::Result<Option<FilePart>> {
        if !has_clear_game_starts(whole.clone()) {
            return Ok(None);
        }
        self.part_of(whole, |rest| distance_to_game(rest, language)).map(Some)
    }

    /// This shard's part of a plain file that has a record on each line.
    pub(super) fn of_lines(self, whole: &FilePart) -> io::Result<FilePart> {
        self.part_of(whole, |rest| Ok(BufReader::new(rest).skip_until(b'\n')? as u64))
    }

    /// `distance` gives the number of bytes from the start of a part to the start of a record.
    fn part_of(self, whole: &FilePart, distance: impl Fn(FilePart) -> io::Result<u64>) -> io::Result<FilePart> {
        let snap = |at: u64| io::Result::Ok(if at == 0 { 0 } else { at + distance(whole.part(at..whole.range.end))? });
        let [start, end] = self.bounds(whole.len());
        let start = snap(start)?;
        let end = snap(end)?;
        Ok(whole.part(start..end.max(start)))
    }

    /// The text of this shard's frames, if pzstd wrote the file and its games can be found from the middle.
    pub(super) fn of_frames<'a>(
        self,
        whole: &FilePart,
        language: &'static Language,
        meter: &'a AtomicU64,
    ) -> io::Result<Option<Stream<'a>>> {
        let file_end = whole.range.end;
        let Some(mut starts) = frames::starts(whole)? else { return Ok(None) };
        starts.push(file_end);
        if !has_clear_game_starts(frames::serial_decoder(whole.clone())?) {
            return Ok(None);
        }
        let [start, end] = self.bounds(starts.len() as u64 - 1).map(|frame| starts[frame as usize]);
        if start == end {
            return Ok(Some(Box::new(io::empty())));
        }
        // A game that runs on past our last frame is ours. One that began before our first frame is not.
        let from = |at: u64| {
            if at < file_end {
                frames::serial_decoder(whole.part(at..file_end))
            } else {
                Ok(Box::new(io::empty()) as Stream<'_>)
            }
        };
        let skipped = if start == 0 { 0 } else { distance_to_game(from(start)?, language)? };
        let own = FrameReader::new(Box::new(Metered(whole.part(start..end), meter)));
        let mut text = own.chain(from(end)?.take(distance_to_game(from(end)?, language)?));
        io::copy(&mut text.by_ref().take(skipped), &mut io::sink())?;
        Ok(Some(Box::new(text)))
    }
}

/// Whether the start of the text has a tag after a blank line. In the middle of a file, that is the only reliable sign
/// of a game. A result is not one, since comments and variations can hold results too.
fn has_clear_game_starts(text: impl Read) -> bool {
    let mut start = Vec::new();
    // An error is ignored here, and reported when the games are read.
    _ = text.take(MAX_DOUBTFUL_COMMENT_BYTES as u64).read_to_end(&mut start);
    resume_point(&start).is_some()
}

/// The number of bytes up to a point where a game certainly ends, or the whole length if there is no such point. The
/// first tag that is found may not be its game's first, so only the end of that game is certain.
fn distance_to_game(mut text: impl Read, language: &'static Language) -> io::Result<u64> {
    let mut parser = Parser::new(Options { language, ..Options::new(Severity::Error) });
    let mut window = Vec::new();
    let mut passed = 0;
    loop {
        let wanted = window.len().max(1 << 16);
        let is_whole = text.by_ref().take(wanted as u64).read_to_end(&mut window)? < wanted;
        let tag = certain_tag(&window, is_whole);
        let end = tag.and_then(|tag| {
            let mut opened = parser.open(&window, tag);
            parser.finish(&mut opened, Depth::Skim);
            (is_whole || opened.is_certain()).then(|| opened.end())
        });
        if let Some(end) = end.or(is_whole.then_some(window.len())) {
            return Ok(passed + end as u64);
        }
        let settled = match tag {
            Some(tag) if window.len() - tag > MAX_GAME_BYTES => tag + 1,
            Some(_) => 0,
            None => window.len().saturating_sub(MAX_DOUBTFUL_COMMENT_BYTES + 2 * LOOKAHEAD),
        };
        passed += window.drain(..settled).len() as u64;
    }
}
