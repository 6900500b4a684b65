//! Reading the tables of one segment.

use std::ops::Range;

use super::contents::{Mark, Segment};
use super::key::{Key, List};
use super::opened::Index;
use super::pages::{Damaged, PageReader};
use super::postings::{GameId, Posting, find};
use super::records::read_main_line;
use crate::chess::rules::{Color, Move, PackedMove, PackedRights, Position, positions_along};
use crate::finding::Location;
use crate::query::{GameSummary, Players};

/// Summaries are read so many at a time where most of them are wanted.
const SUMMARIES_AT_ONCE: usize = 4096;

/// When two positions count as the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// They have the same pieces and the same side to move.
    Placement,
    /// They also have the same rights, as for repetition.
    Identity,
}

/// The first time that a game reaches a position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Visit {
    pub game: GameId,
    pub next: PackedMove,
}

/// The text of neighbouring games.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    pub start: Mark,
    pub len: u64,
    pub games: u64,
}

impl Run {
    pub fn range(&self) -> Range<u64> {
        let start = self.start.location().offset;
        start..start + self.len
    }
}

/// Every list of games that this gives or takes is in rising order.
pub(crate) struct SegmentReader<'a> {
    segment: &'a Segment,
    text_len: u64,
    bucket_starts: PageReader<'a>,
    buckets: PageReader<'a>,
    main_line_starts: PageReader<'a>,
    /// This reads whichever table has no reader of its own.
    tables: PageReader<'a>,
}

impl<'a> SegmentReader<'a> {
    pub fn new(index: &'a Index, segment: usize) -> Self {
        let pages = &index.pages;
        Self {
            segment: &index.contents.segments[segment],
            text_len: index.text.len(),
            bucket_starts: pages.reader(),
            buckets: pages.reader(),
            main_line_starts: pages.reader(),
            tables: pages.reader(),
        }
    }

    pub fn all_games(&self) -> Vec<GameId> {
        (0..self.segment.games).map(|game| game as GameId).collect()
    }

    /// The game's number in its file, counted from 1.
    pub fn number_of(&self, game: GameId) -> u64 {
        self.segment.start.games_before + u64::from(game) + 1
    }

    fn postings(&mut self, key: Key) -> Result<Vec<Posting>, Damaged> {
        let Segment { bucket_starts, buckets, bucket_bits, games, .. } = *self.segment;
        let (start, len) = self.bucket_starts.item_range(bucket_starts, key.top(bucket_bits), buckets)?;
        let postings = find(self.buckets.bytes(start, len)?, key)?;
        let is_rising = postings.windows(2).fold(true, |is_rising, pair| is_rising & (pair[0].game() < pair[1].game()));
        let is_within = postings.last().is_none_or(|last| usize::from(last.game()) < games);
        if is_rising && is_within { Ok(postings) } else { Err(Damaged) }
    }

    /// The games that are listed under a key. For a position they may include a few that do not reach it. Many keys are
    /// quickest to ask about in rising order.
    pub fn games_under(&mut self, key: Key) -> Result<Vec<GameId>, Damaged> {
        Ok(self.postings(key)?.iter().map(|posting| posting.game()).collect())
    }

    pub(super) fn list(&mut self, list: List) -> Result<Vec<GameId>, Damaged> {
        self.games_under(Key::of_list(list))
    }

    /// The games that are invalid, or of an unsupported variant.
    pub fn faulty_games(&mut self) -> Result<Vec<GameId>, Damaged> {
        self.list(List::Faulty)
    }

    /// The games whose positions are not listed, and which may therefore reach any position.
    pub fn unlisted_games(&mut self) -> Result<Vec<GameId>, Damaged> {
        self.list(List::Unlisted)
    }

    pub(super) fn games_of(&mut self, players: &Players, color: Color) -> Result<Vec<GameId>, Damaged> {
        let mut games = Vec::new();
        for name in players.folded_names() {
            games.extend(self.games_under(Key::of_player(name, color))?);
        }
        games.sort_unstable();
        games.dedup();
        Ok(games)
    }

    /// The games whose main lines reach a position.
    pub fn visits(&mut self, position: &Position, likeness: Likeness) -> Result<Vec<Visit>, Damaged> {
        let rights = PackedRights::of(position);
        let postings = self.postings(Key::of_placement(position))?;
        let mut visits = Vec::with_capacity(postings.len());
        for posting in postings {
            if posting.rights() == PackedRights::UNKNOWN {
                visits.extend(self.visit_by_replay(posting.game(), position, likeness)?);
            } else if posting.rights() == rights || likeness == Likeness::Placement {
                visits.push(Visit { game: posting.game(), next: posting.next() });
            }
        }
        Ok(visits)
    }

    #[inline(never)]
    fn visit_by_replay(
        &mut self,
        game: GameId,
        sought: &Position,
        likeness: Likeness,
    ) -> Result<Option<Visit>, Damaged> {
        let (start, moves) = self.main_line(game)?;
        let is_sought = |position: &Position| match likeness {
            Likeness::Placement => position.board == sought.board && position.turn() == sought.turn(),
            Likeness::Identity => position.repeats(sought),
        };
        let found = positions_along(start, moves).find(|(position, _)| is_sought(position));
        Ok(found.map(|(_, next)| Visit { game, next: next.map_or(PackedMove::NONE, PackedMove::of) }))
    }

    /// The position that a game starts from, and the legal moves of its main line.
    pub fn main_line(&mut self, game: GameId) -> Result<(Position, impl Iterator<Item = Move>), Damaged> {
        let Segment { main_line_starts, main_lines, .. } = *self.segment;
        let (start, len) = self.main_line_starts.item_range(main_line_starts, game.into(), main_lines)?;
        read_main_line(self.tables.bytes(start, len)?)
    }

    pub fn summaries(&mut self, games: &[GameId]) -> Result<Vec<GameSummary>, Damaged> {
        let mut summaries = Vec::with_capacity(games.len());
        let mut rest = games;
        while let Some(first) = rest.first().copied().map(usize::from) {
            let near = rest.partition_point(|&game| usize::from(game) < first + SUMMARIES_AT_ONCE);
            // A page holds 500 summaries, so reading them all pays if there are a few games on each page.
            let (now, later) = rest.split_at(if near * 200 >= SUMMARIES_AT_ONCE { near } else { 1 });
            let rows = self.tables.rows(self.segment.summaries, first, usize::from(now[now.len() - 1]) - first + 1)?;
            summaries.extend(now.iter().map(|&game| GameSummary(u64::from_le_bytes(rows[usize::from(game) - first]))));
            rest = later;
        }
        Ok(summaries)
    }

    /// Each spelling of a player's name in the segment.
    pub fn names(&mut self) -> Result<impl Iterator<Item = &[u8]>, Damaged> {
        let (start, len) = self.segment.names;
        Ok(self.tables.bytes(start, len)?.split(|&byte| byte == b'\n'))
    }

    fn mark(&mut self, game: usize) -> Result<Mark, Damaged> {
        let row = &self.tables.rows::<24>(self.segment.places, game, 1)?[0];
        let [offset, line, column] = std::array::from_fn(|word| u64::from_le_bytes(row.as_chunks().0[word]));
        let is_possible =
            offset <= self.text_len && (1..=offset + 1).contains(&line) && (1..=offset + 1).contains(&column);
        let mark = Mark::new(self.segment.start.games_before + game as u64, Location { offset, line, column });
        if is_possible { Ok(mark) } else { Err(Damaged) }
    }

    /// The text of the games from `first` to `last`.
    pub fn run(&mut self, first: GameId, last: GameId) -> Result<Run, Damaged> {
        let start = self.mark(first.into())?;
        let end = self.mark(usize::from(last) + 1)?;
        let len = end.location().offset.checked_sub(start.location().offset).ok_or(Damaged)?;
        Ok(Run { start, len, games: end.games_before - start.games_before })
    }

    /// The text of some games, grouped by the chunks in which the file is read without an index. A job then gets the
    /// same batches either way, on which the layout of Parquet and Arrow depends.
    pub fn runs_by_chunk(&mut self, games: &[GameId]) -> Result<Vec<Vec<Run>>, Damaged> {
        let chunk_starts = if games.is_empty() { Vec::new() } else { self.list(List::ChunkStarts)? };
        let mut chunks = Vec::new();
        let mut rest = games;
        while let Some(first) = rest.first() {
            let next_start = chunk_starts.get(chunk_starts.partition_point(|start| start <= first));
            let (own, later) = rest.split_at(rest.partition_point(|game| next_start.is_none_or(|next| game < next)));
            let runs = own.chunk_by(|one, other| one + 1 == *other).map(|run| self.run(run[0], run[run.len() - 1]));
            chunks.push(runs.collect::<Result<_, _>>()?);
            rest = later;
        }
        Ok(chunks)
    }
}
