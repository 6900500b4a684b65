//! A segment's hash table from keys to games.
//!
//! The top bits of a key choose its bucket. Most positions occur in very few games, and for those the bucket holds only
//! the key's fingerprint and the game. Replaying the game then shows whether it is a true match. Any other key is
//! stored whole, with a posting for each game that says how the game went on.

use super::key::Key;
use super::pages::Damaged;
use crate::chess::rules::{PackedMove, PackedRights};

/// A game's number within its segment, counted from 0.
pub(crate) type GameId = u16;

/// A position is common, and gets postings, if this many games of a segment reach it.
const COMMON_GAMES: usize = 6;

/// The entries are sorted in so many parts, by the top bits of their keys. A part fits in a core's cache.
pub(super) const PART_BITS: u32 = 8;
pub(super) const MAX_BUCKET_BITS: u32 = 20;
const ENTRIES_PER_BUCKET: usize = 64;

const HINT_BYTES: usize = 4;
const POSTING_BYTES: usize = 5;

/// A game that has a key.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub key: Key,
    pub posting: Posting,
}

/// A game, and what it was like when it first reached a position. Its parts share one word, which is far quicker to
/// copy and to change than separate fields.
#[derive(Debug, Clone, Copy)]
pub(super) struct Posting(u64);

impl Posting {
    #[inline(always)]
    pub const fn new(next: PackedMove, rights: PackedRights) -> Self {
        Self((next.0 as u64) << 16 | (rights.0 as u64) << 32)
    }

    /// A posting that says nothing but the game.
    pub const BARE: Self = Self::new(PackedMove::NONE, PackedRights::UNKNOWN);

    /// Gives a new posting its game.
    #[inline(always)]
    pub fn of_game(self, game: GameId) -> Self {
        Self(self.0 | u64::from(game))
    }

    #[inline(always)]
    pub fn game(self) -> GameId {
        self.0 as GameId
    }

    #[inline(always)]
    pub fn next(self) -> PackedMove {
        PackedMove((self.0 >> 16) as u16)
    }

    /// The rights are also unknown if the game comes back to the position with others.
    #[inline(always)]
    pub fn rights(self) -> PackedRights {
        PackedRights((self.0 >> 32) as u8)
    }

    #[inline(always)]
    fn from_bytes(&[low @ .., high]: &[u8; POSTING_BYTES]) -> Self {
        Self(u64::from(u32::from_le_bytes(low)) | u64::from(high) << 32)
    }
}

/// How many of a key's bits choose its bucket, in a table of so many entries.
pub(super) fn bucket_bits(entries: usize) -> u32 {
    (entries / ENTRIES_PER_BUCKET).checked_ilog2().unwrap_or(0).clamp(PART_BITS, MAX_BUCKET_BITS)
}

/// The buckets of one part, one after another.
pub(super) struct Buckets {
    pub bytes: Vec<u8>,
    pub lengths: Vec<u32>,
}

/// Encodes the entries of one part, which must be in the order of their games and plies.
pub(super) fn encode_part(entries: &[Entry], bucket_bits: u32) -> Buckets {
    let mut sorted = sorted_by_key(entries);
    sorted.dedup_by(|later, first| {
        let is_return = (later.key, later.posting.game()) == (first.key, first.posting.game());
        if is_return && later.posting.rights() != first.posting.rights() {
            first.posting = Posting::BARE.of_game(first.posting.game());
        }
        is_return
    });
    let count = 1 << (bucket_bits - PART_BITS);
    let mut buckets = Buckets { bytes: Vec::with_capacity(POSTING_BYTES * sorted.len()), lengths: Vec::new() };
    let mut rest = &sorted[..];
    let mut lists = Vec::new();
    for bucket in 0..count {
        let len = rest.iter().take_while(|entry| entry.key.top(bucket_bits) & (count - 1) == bucket).count();
        let start = buckets.bytes.len();
        encode_bucket(&rest[..len], &mut buckets.bytes, &mut lists);
        buckets.lengths.push((buckets.bytes.len() - start) as u32);
        rest = &rest[len..];
    }
    buckets
}

/// Sorts stably. Counting by the next bits of the keys leaves groups so small that little is left to do.
fn sorted_by_key(entries: &[Entry]) -> Vec<Entry> {
    let digit_bits = entries.len().checked_ilog2().unwrap_or(0).clamp(1, 15) + 1;
    let digit = |entry: &Entry| entry.key.top(PART_BITS + digit_bits) & ((1 << digit_bits) - 1);
    let mut starts = vec![0_u32; 1 << digit_bits];
    entries.iter().for_each(|entry| starts[digit(entry)] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let mut sorted = entries.to_vec();
    for entry in entries {
        let start = &mut starts[digit(entry)];
        sorted[*start as usize] = *entry;
        *start += 1;
    }
    let mut at = 1;
    while at < sorted.len() {
        if sorted[at - 1].key > sorted[at].key {
            // Each start has moved on to the end of its group, which is where the next group starts.
            let own = digit(&sorted[at]);
            let group = own.checked_sub(1).map_or(0, |before| starts[before] as usize)..starts[own] as usize;
            at = group.end;
            sorted[group].sort_by_key(|entry| entry.key);
        }
        at += 1;
    }
    sorted
}

/// A bucket is the number of its hints, the hints, and then each common key with the number of its postings and the
/// postings. An empty bucket takes no bytes. `lists` is scratch space.
fn encode_bucket(entries: &[Entry], out: &mut Vec<u8>, lists: &mut Vec<u8>) {
    if entries.is_empty() {
        return;
    }
    let start = out.len();
    out.extend(0_u32.to_le_bytes());
    for games in entries.chunk_by(|one, other| one.key == other.key) {
        let key = games[0].key;
        if key.is_placement() && games.len() < COMMON_GAMES {
            for entry in games {
                out.extend((u32::from(entry.posting.game()) << 16 | u32::from(key.fingerprint())).to_le_bytes());
            }
        } else {
            lists.extend(key.0.to_le_bytes());
            lists.extend((games.len() as u32).to_le_bytes());
            games.iter().for_each(|entry| lists.extend_from_slice(&entry.posting.0.to_le_bytes()[..POSTING_BYTES]));
        }
    }
    let hints = ((out.len() - start) / HINT_BYTES - 1) as u32;
    out[start..][..4].copy_from_slice(&hints.to_le_bytes());
    out.append(lists);
}

/// The postings of a key, in the order of the games. For a position that is not common they are bare, and may include
/// games that do not reach it.
pub(super) fn find(mut bucket: &[u8], key: Key) -> Result<Vec<Posting>, Damaged> {
    fn counted<'a, const N: usize>(bytes: &mut &'a [u8]) -> Result<&'a [[u8; N]], Damaged> {
        let (count, rest) = bytes.split_first_chunk().ok_or(Damaged)?;
        let items = rest.as_chunks().0.get(..u32::from_le_bytes(*count) as usize).ok_or(Damaged)?;
        *bytes = &rest[N * items.len()..];
        Ok(items)
    }
    if bucket.is_empty() {
        return Ok(Vec::new());
    }
    let hints = counted::<HINT_BYTES>(&mut bucket)?;
    while let Some((own, rest)) = bucket.split_first_chunk() {
        bucket = rest;
        let postings = counted(&mut bucket)?;
        if Key(u64::from_le_bytes(*own)) == key {
            return Ok(postings.iter().map(Posting::from_bytes).collect());
        }
    }
    let hints = hints.iter().map(|hint| u32::from_le_bytes(*hint));
    let matching = hints.filter(|&hint| hint as u16 == key.fingerprint() && key.is_placement());
    let mut postings = Vec::from_iter(matching.map(|hint| Posting::BARE.of_game((hint >> 16) as GameId)));
    // Two positions may share a fingerprint, and even a game.
    postings.sort_by_key(|posting| posting.game());
    postings.dedup_by_key(|posting| posting.game());
    Ok(postings)
}
