//! Writing an index, one segment at a time, in memory that does not grow with the file.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::contents::{Contents, Mark, Segment, header};
use super::pages::PageWriter;
use super::postings::{Buckets, Entry, GameId, PART_BITS, bucket_bits, encode_part};
use super::records::{GameRecord, GameRecords, MAX_TAG_NAMES};
use crate::finding::Location;
use crate::runtime::io::{InOrder, TextLayout};
use crate::sorting::SharedSort;

pub(super) const MAX_SEGMENT_GAMES: usize = 1 << GameId::BITS;

/// A segment ends once it has this many entries, which take 128 MiB while they wait to be sorted.
const MAX_SEGMENT_ENTRIES: usize = 8 << 20;

/// A segment's list of names stops growing at this size. The list serves only to suggest other spellings.
const MAX_NAME_BYTES: usize = 16 << 20;

pub(crate) struct IndexWriter<W> {
    pages: PageWriter<W>,
    segments: Vec<Segment>,
    /// The tests make this small, so that a small file has several segments.
    pub(super) max_segment_games: usize,
    tables: Tables,
    /// The segment's entries, by the top bits of their keys.
    parts: Vec<Vec<Entry>>,
    /// Where the segment starts.
    start: Mark,
    /// Where the last game ends.
    end: Mark,
    tag_names: BTreeSet<String>,
    is_cut_short: bool,
}

/// The tables of the segment that is being gathered, as they will be stored.
#[derive(Default)]
struct Tables {
    games: usize,
    entries: usize,
    summaries: Vec<u8>,
    places: Vec<u8>,
    main_line_starts: Vec<u8>,
    main_lines: Vec<u8>,
    names: foldhash::HashSet<Box<[u8]>>,
    name_bytes: usize,
}

impl Tables {
    /// Notes where the next game starts, which is also where the last one ends.
    fn add_boundary(&mut self, Location { offset, line, column }: Location) {
        self.places.extend([offset, line, column].into_iter().flat_map(u64::to_le_bytes));
        self.main_line_starts.extend((self.main_lines.len() as u32).to_le_bytes());
    }
}

impl<W: Write> IndexWriter<W> {
    /// `stamp` identifies the state of the PGN file.
    pub fn new(out: W, stamp: u64) -> io::Result<Self> {
        let mut pages = PageWriter::new(out, stamp);
        pages.append(header(stamp).as_flattened())?;
        let start = Mark::new(0, Location::START);
        Ok(Self {
            pages,
            segments: Vec::new(),
            max_segment_games: MAX_SEGMENT_GAMES,
            tables: Tables::default(),
            parts: vec![Vec::new(); 1 << PART_BITS],
            start,
            end: start,
            tag_names: BTreeSet::new(),
            is_cut_short: false,
        })
    }

    /// How many games the index covers so far.
    pub fn games(&self) -> u64 {
        self.end.games_before
    }

    /// Adds the games of the next chunk, whose text starts at `origin`.
    pub fn add(&mut self, records: GameRecords, origin: Location) -> io::Result<()> {
        if self.is_cut_short {
            return Ok(());
        }
        self.is_cut_short = records.is_cut_short;
        // A chunk is kept in one segment if it fits in one, so that a job gets its games in one batch as usual.
        if self.is_full_with(records.games.len(), records.entries.len()) {
            self.write_segment()?;
        }
        for game in &records.games {
            if self.is_full_with(1, game.entries.len()) {
                self.write_segment()?;
            }
            self.add_game(&records, game);
            self.end = Mark::new(self.end.games_before + 1, origin.plus(game.end));
        }
        for name in records.names {
            let len = name.len();
            if self.tables.name_bytes + len <= MAX_NAME_BYTES && self.tables.names.insert(name) {
                self.tables.name_bytes += len;
            }
        }
        if self.tag_names.len() <= MAX_TAG_NAMES {
            let lower_case = records.tag_names.iter().map(|name| String::from_utf8_lossy(name).to_ascii_lowercase());
            self.tag_names.extend(lower_case);
        }
        Ok(())
    }

    fn is_full_with(&self, games: usize, entries: usize) -> bool {
        self.tables.games + games > self.max_segment_games || self.tables.entries + entries > MAX_SEGMENT_ENTRIES
    }

    fn add_game(&mut self, records: &GameRecords, game: &GameRecord) {
        let tables = &mut self.tables;
        tables.add_boundary(self.end.location());
        tables.summaries.extend(game.summary.0.to_le_bytes());
        tables.main_lines.extend_from_slice(&records.main_lines[game.main_line.clone()]);
        for &Entry { key, posting } in &records.entries[game.entries.clone()] {
            self.parts[key.top(PART_BITS)].push(Entry { key, posting: posting.of_game(tables.games as GameId) });
        }
        tables.entries += game.entries.len();
        tables.games += 1;
    }

    fn write_segment(&mut self) -> io::Result<()> {
        if self.tables.games == 0 {
            return Ok(());
        }
        let mut tables = std::mem::take(&mut self.tables);
        tables.add_boundary(self.end.location());
        let mut names = Vec::from_iter(tables.names);
        names.shared_sort();
        let names = names.join(&b'\n');
        let bucket_bits = bucket_bits(tables.entries);
        let segment = Segment {
            start: std::mem::replace(&mut self.start, self.end),
            games: tables.games,
            summaries: self.pages.append(&tables.summaries)?,
            places: self.pages.append(&tables.places)?,
            main_line_starts: self.pages.append(&tables.main_line_starts)?,
            main_lines: self.pages.append(&tables.main_lines)?,
            names: (self.pages.append(&names)?, names.len() as u64),
            buckets: self.pages.len(),
            bucket_starts: self.write_buckets(bucket_bits)?,
            bucket_bits,
        };
        self.segments.push(segment);
        Ok(())
    }

    /// Sorts and writes the hash table, on all cores. Returns where the table of its buckets' starts begins.
    fn write_buckets(&mut self, bucket_bits: u32) -> io::Result<u64> {
        let mut len = 0_u32;
        let mut starts = Vec::from(len.to_le_bytes());
        let parts = std::mem::take(&mut self.parts);
        let mut write = |(buckets, mut part): (Buckets, Vec<Entry>)| {
            for bucket_len in buckets.lengths {
                len += bucket_len;
                starts.extend(len.to_le_bytes());
            }
            // The memory serves the next segment, unless this part had far more than its share.
            part.clear();
            part.shrink_to(2 * (MAX_SEGMENT_ENTRIES >> PART_BITS));
            self.parts.push(part);
            self.pages.append(&buckets.bytes).map(drop)
        };
        let mut encoding = InOrder::new(2);
        for part in parts {
            encoding.exchange(move || (encode_part(&part, bucket_bits), part)).map(&mut write).transpose()?;
        }
        std::iter::from_fn(|| encoding.pop()).try_for_each(write)?;
        self.pages.append(&starts)
    }

    pub fn finish(mut self, text: TextLayout) -> io::Result<W> {
        self.write_segment()?;
        let contents = Contents {
            text,
            segments: self.segments,
            rest: self.is_cut_short.then_some(self.end),
            tag_names: Some(self.tag_names).filter(|names| names.len() <= MAX_TAG_NAMES),
        };
        let start = self.pages.append(&serde_json::to_vec(&contents)?)?;
        self.pages.append(&start.to_le_bytes())?;
        self.pages.finish()
    }
}
