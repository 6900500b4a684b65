//! Going through a file by its index: the job consults each segment, and then reads only the games that it asks for.

use std::io;
use std::sync::Arc;

use super::excerpts::Excerpts;
use super::indexed_segment::IndexedSegment;
use super::pass::Worker;
use super::work_item::{Assumptions, ChunkResult};
use crate::runtime::index::{Damaged, Index, Mark, Run, SegmentReader, SegmentSearch};
use crate::runtime::io::{InOrder, SourceInfo};

/// One task unpacks no more text than this, unless a single chunk is longer.
const MAX_UNPACKED_BYTES: u64 = 32 << 20;

/// What comes of an indexed file, in the order of its games.
pub(super) enum Step {
    /// What the job has made of a segment without reading any game, and where in the stored file the segment starts.
    Consulted(Box<ChunkResult>, u64),
    Read(Excerpts),
    Failure(io::Error),
}

/// How the index's part of the work has ended.
pub(super) enum Finish {
    /// Every segment has been dealt with.
    Complete,
    /// The index cannot be trusted from this place on.
    DamagedFrom(Mark),
    /// The file itself could not be read.
    Failed,
}

#[derive(Clone)]
pub(super) struct IndexedSource {
    pub worker: Arc<Worker>,
    pub index: Arc<Index>,
    pub source_info: Arc<SourceInfo>,
}

type Consultation = Result<(Box<ChunkResult>, Vec<Vec<Run>>), Damaged>;

impl IndexedSource {
    pub fn each_step<E>(&self, take: &mut dyn FnMut(Step) -> Result<(), E>) -> Result<Finish, E> {
        keep_freed_memory();
        let mut unasked = 0..self.index.segments();
        let mut consultations = InOrder::new(2);
        let mut unpacking = InOrder::new(1);
        let mut finish = Finish::Complete;
        for segment in unasked.clone() {
            while let Some(next) = (!consultations.is_full()).then(|| unasked.next()).flatten() {
                let source = self.clone();
                consultations.push(move || source.consult(next));
            }
            let start = self.index.start_of(segment);
            let Some(Ok((made, chunks))) = consultations.pop() else {
                finish = Finish::DamagedFrom(start);
                break;
            };
            take(Step::Consulted(made, self.index.text.entry_point(start.location().offset).0))?;
            for group in self.groups(chunks) {
                let ready = match self.index.text.plain_file() {
                    Some(_) => Some(Ok(group)),
                    None => unpacking.exchange(move || Excerpts::unpack_together(group)),
                };
                if !ready.map_or(Ok(true), |ready| hand_over(ready, take))? {
                    return Ok(Finish::Failed);
                }
            }
        }
        while let Some(ready) = unpacking.pop() {
            if !hand_over(ready, take)? {
                return Ok(Finish::Failed);
            }
        }
        Ok(finish)
    }

    fn consult(&self, segment: usize) -> Consultation {
        let Self { worker, index, source_info } = self;
        let search = SegmentSearch::new(SegmentReader::new(index, segment), &worker.narrowing)?;
        let assumptions =
            Assumptions { games_before: None, allowance: u64::MAX, has_found_player: search.has_found_player() };
        let mut made = worker.empty_result(assumptions);
        let mut segment = IndexedSegment { search, index, source_info };
        let to_read = worker.job.consult_index(&mut made.batch, &mut segment)?;
        let totals = &mut made.totals;
        totals.selected = segment.search.tally.selected;
        totals.invalid = segment.search.tally.invalid;
        totals.unsupported = segment.search.tally.unsupported;
        totals.hints.absent_tags.retain(|field| !index.may_have(field));
        totals.hints.has_ignored_games = segment.search.tally.has_ignored_games;
        Ok((Box::new(made), segment.search.reader.runs_by_chunk(&to_read)?))
    }

    /// Groups the excerpts that start in the same frame of a packed file.
    fn groups(&self, chunks: Vec<Vec<Run>>) -> Vec<Vec<Excerpts>> {
        let frame = |excerpts: &Excerpts| self.index.text.entry_point(excerpts.start());
        let mut groups: Vec<Vec<Excerpts>> = Vec::new();
        for runs in chunks {
            let next =
                Excerpts { index: self.index.clone(), source_info: self.source_info.clone(), runs, texts: Vec::new() };
            let fits = |group: &&mut Vec<Excerpts>| {
                frame(&group[0]) == frame(&next) && next.end() <= group[0].start() + MAX_UNPACKED_BYTES
            };
            match groups.last_mut().filter(fits) {
                Some(group) => group.push(next),
                None => groups.push(vec![next]),
            }
        }
        groups
    }
}

/// Each segment takes a few megabytes and frees them again. glibc would hand them back to the system each time, and
/// getting them again would take as long as the search. It keeps twice as much as the largest block that it has freed.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

/// Returns whether the text could be read.
fn hand_over<E>(ready: io::Result<Vec<Excerpts>>, take: &mut dyn FnMut(Step) -> Result<(), E>) -> Result<bool, E> {
    match ready {
        Ok(group) => group.into_iter().try_for_each(|excerpts| take(Step::Read(excerpts))).map(|()| true),
        Err(error) => take(Step::Failure(error)).map(|()| false),
    }
}
