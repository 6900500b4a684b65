//! Storing bytes in pages that each end with a checksum, so that any part can be read and trusted by itself.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::xxh3_64;

use crate::runtime::io::FilePart;

const PAGE_BYTES: usize = 4096;
const CHECKSUM_BYTES: usize = 8;
const CONTENT_BYTES: usize = PAGE_BYTES - CHECKSUM_BYTES;

/// A reader that moves steadily forward takes more pages each time, up to this many.
const MAX_PAGES_AHEAD: u64 = 16;

/// A part of an index cannot be read, or is not as it was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Damaged;

/// The checksum also covers the page's number and the file's `stamp`, so a page from anywhere else does not pass.
fn checksum(content: &[u8], number: u64, stamp: u64) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64(content) ^ stamp.wrapping_add(number)).to_le_bytes()
}

pub(super) struct PageWriter<W> {
    out: W,
    stamp: u64,
    page: Vec<u8>,
    pages_written: u64,
}

impl<W: Write> PageWriter<W> {
    pub fn new(out: W, stamp: u64) -> Self {
        Self { out, stamp, page: Vec::with_capacity(PAGE_BYTES), pages_written: 0 }
    }

    /// How many bytes of content have been appended.
    pub fn len(&self) -> u64 {
        self.pages_written * CONTENT_BYTES as u64 + self.page.len() as u64
    }

    /// Appends bytes, and returns where they start.
    pub fn append(&mut self, mut bytes: &[u8]) -> io::Result<u64> {
        let start = self.len();
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(CONTENT_BYTES - self.page.len()));
            self.page.extend_from_slice(now);
            bytes = later;
            if self.page.len() == CONTENT_BYTES {
                self.write_page()?;
            }
        }
        Ok(start)
    }

    fn write_page(&mut self) -> io::Result<()> {
        self.page.extend(checksum(&self.page, self.pages_written, self.stamp));
        self.out.write_all(&self.page)?;
        self.page.clear();
        self.pages_written += 1;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        if !self.page.is_empty() {
            self.write_page()?;
        }
        Ok(self.out)
    }
}

/// A file of pages.
#[derive(Debug)]
pub(super) struct Pages {
    pub file: FilePart,
    pub stamp: u64,
}

impl Pages {
    /// The length of the content, without the checksums.
    pub fn len(&self) -> u64 {
        let stored = self.file.len();
        stored.saturating_sub(stored.div_ceil(PAGE_BYTES as u64) * CHECKSUM_BYTES as u64)
    }

    pub fn reader(&self) -> PageReader<'_> {
        PageReader { pages: self, buffer: Vec::new(), held: 0..0, pages_ahead: 0 }
    }
}

/// Reads the content of pages, and keeps the last pages that it has read.
pub(super) struct PageReader<'a> {
    pages: &'a Pages,
    buffer: Vec<u8>,
    /// The part of the content that is at the start of the buffer.
    held: std::ops::Range<u64>,
    pages_ahead: u64,
}

impl PageReader<'_> {
    #[inline]
    pub fn bytes(&mut self, start: u64, len: u64) -> Result<&[u8], Damaged> {
        let end = start.checked_add(len).ok_or(Damaged)?;
        if start < self.held.start || end > self.held.end {
            self.load(start, end)?;
        }
        Ok(&self.buffer[(start - self.held.start) as usize..][..len as usize])
    }

    /// `count` neighbouring rows of a table that starts at `table` and has `N` bytes in each row.
    #[inline]
    pub fn rows<const N: usize>(&mut self, table: u64, first: usize, count: usize) -> Result<&[[u8; N]], Damaged> {
        let start = table.checked_add((first * N) as u64).ok_or(Damaged)?;
        Ok(self.bytes(start, (count * N) as u64)?.as_chunks().0)
    }

    /// Item `number` of a list whose items differ in length. `starts` is a table of where each begins, counted from
    /// `items`, and its last row says where the list ends.
    pub fn item_range(&mut self, starts: u64, number: usize, items: u64) -> Result<(u64, u64), Damaged> {
        let bounds = self.rows(starts, number, 2)?;
        let start = u32::from_le_bytes(bounds[0]);
        let len = u32::from_le_bytes(bounds[1]).checked_sub(start).ok_or(Damaged)?;
        Ok((items.checked_add(start.into()).ok_or(Damaged)?, len.into()))
    }

    #[inline(never)]
    fn load(&mut self, start: u64, end: u64) -> Result<(), Damaged> {
        if end > self.pages.len() {
            return Err(Damaged);
        }
        let goes_on = !self.held.is_empty() && (self.held.start..self.held.end + PAGE_BYTES as u64).contains(&start);
        self.pages_ahead = if goes_on { (2 * self.pages_ahead + 1).min(MAX_PAGES_AHEAD) } else { 0 };
        self.held = 0..0;
        let first_page = start / CONTENT_BYTES as u64;
        let end_page = end.div_ceil(CONTENT_BYTES as u64) + self.pages_ahead;
        let file = &self.pages.file;
        let mut stored = file.part(first_page * PAGE_BYTES as u64..file.len().min(end_page * PAGE_BYTES as u64));
        let stored_len = stored.len() as usize;
        self.buffer.resize(stored_len.max(self.buffer.len()), 0);
        stored.read_exact(&mut self.buffer[..stored_len]).map_err(|_| Damaged)?;
        let mut len = 0;
        for (number, at) in (first_page..).zip((0..stored_len).step_by(PAGE_BYTES)) {
            let page = &self.buffer[at..stored_len.min(at + PAGE_BYTES)];
            let (content, sum) = page.split_last_chunk().ok_or(Damaged)?;
            if *sum != checksum(content, number, self.pages.stamp) {
                return Err(Damaged);
            }
            let content_len = content.len();
            self.buffer.copy_within(at..at + content_len, len);
            len += content_len;
        }
        let held_start = first_page * CONTENT_BYTES as u64;
        self.held = held_start..held_start + len as u64;
        Ok(())
    }
}
