//! The one pipeline: sources are cut into chunks, workers read them, and the sequencer takes their
//! results in order.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::any_job::AnyBatch;
use super::excerpts::Excerpts;
use super::indexed_source::{Finish, IndexedSource, Step};
use super::job::Sink;
use super::pass::Worker;
use super::sequencer::{Sequencer, Stop};
use super::work_item::{Assumptions, ChunkResult, WorkItem};
use super::{Job, Listener, Numbering, Plan, Totals};
use crate::finding::Location;
use crate::formats::import::{TableDoubt, TableDoubts};
use crate::runtime::index::{Index, IndexFault, Mark, SegmentReader};
use crate::runtime::io::{Bytes, Chunk, Content, Cutter, Framing, InOrder, Input, Inputs, Opener, Source, SourceInfo};

/// Enough chunks are kept in flight that a slow one leaves no worker idle.
const CHUNKS_PER_THREAD: usize = 8;

/// Only this many sources keep their files open for rereading, which is well within the usual limit on open files.
const MAX_FILES_KEPT_OPEN: u32 = 128;

thread_local! {
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Runs `job` over the inputs and hands its batches to `sink`, in the order of the input.
/// The run fails only if `sink` does; trouble with the input goes to `listener`.
pub(crate) fn run_job<J: Job, E: From<io::Error>>(
    inputs: &Inputs,
    plan: Plan,
    job: J,
    listener: &mut dyn Listener,
    sink: &mut Sink<'_, J::Batch, E>,
) -> Result<Totals, E> {
    let worker = Worker::new(Box::new(job), plan, inputs.are_several());
    run_any_job(Feed::Inputs(inputs), &AtomicU64::new(0), worker, listener, &mut |delivery| sink(delivery.typed()))
}

/// Like [`run_job`], for one source that is open already. `meter` counts the stored bytes that it has given.
pub(super) fn run_job_on<J: Job>(
    source: Source<'_>,
    meter: &AtomicU64,
    plan: Plan,
    job: J,
    listener: &mut dyn Listener,
    sink: &mut Sink<'_, J::Batch, io::Error>,
) -> io::Result<Totals> {
    let worker = Worker::new(Box::new(job), plan, false);
    run_any_job(Feed::Source(source), meter, worker, listener, &mut |delivery| sink(delivery.typed()))
}

enum Feed<'a> {
    Inputs(&'a Inputs),
    Source(Source<'a>),
}

fn run_any_job<E: From<io::Error>>(
    feed: Feed<'_>,
    meter: &AtomicU64,
    worker: Worker,
    listener: &mut dyn Listener,
    sink: &mut Sink<'_, AnyBatch, E>,
) -> Result<Totals, E> {
    let worker = Arc::new(worker);
    let doubts = RefCell::default();
    let mut feeder = Feeder {
        worker: &worker,
        sequencer: Sequencer::new(&worker, listener, sink),
        in_flight: InOrder::new(CHUNKS_PER_THREAD),
        counts: VecDeque::new(),
        spare_buffers: Vec::new(),
        sources: 0,
        meter,
        doubts: &doubts,
    };
    let fed = match feed {
        Feed::Inputs(inputs) => feeder.feed_inputs(inputs),
        Feed::Source(source) => feeder.feed(source),
    };
    match fed.and_then(|()| feeder.drain()) {
        Ok(()) | Err(Stop::LimitReached) => Ok(feeder.sequencer.totals),
        Err(Stop::Output(error)) => Err(error),
    }
}

enum TaskResult {
    /// A chunk, with a worker's result and the assumptions behind it, if a worker read the chunk.
    Chunk(Chunk, Option<(Assumptions, Box<ChunkResult>)>),
    /// Games that an index has picked, with a worker's result and the assumptions behind it.
    Excerpts(Excerpts, Assumptions, io::Result<Box<ChunkResult>>),
    /// What the job has made of a segment of an index, and how many stored bytes come before that segment.
    Consulted(Arc<SourceInfo>, Box<ChunkResult>, u64),
    /// Why the index of the file of this name is not used.
    IgnoredIndex(String, IndexFault),
    Failure(String, io::Error),
    /// What the user must be told about the table of this name.
    Doubts(String, Vec<TableDoubt>),
}

/// Hands chunks to the workers, and their results to the sequencer.
struct Feeder<'a, E> {
    worker: &'a Arc<Worker>,
    sequencer: Sequencer<'a, E>,
    in_flight: InOrder<TaskResult>,
    /// For each task in flight, its source and its number of games, or 0 if they were not counted.
    counts: VecDeque<(u32, u64)>,
    spare_buffers: Vec<Vec<u8>>,
    sources: u32,
    meter: &'a AtomicU64,
    doubts: &'a RefCell<TableDoubts>,
}

impl<E: From<io::Error>> Feeder<'_, E> {
    fn feed_inputs(&mut self, inputs: &Inputs) -> Result<(), Stop<E>> {
        let Worker { plan, needs, .. } = &**self.worker;
        let columns = plan.columns_for(needs);
        let opener = Opener {
            options: plan.source,
            columns: &columns,
            doubts: self.doubts,
            meter: self.meter,
            nesting: 0,
            unpacked_members: None,
        };
        let mut indexed_files = Vec::new();
        for input in &inputs.0 {
            match self.index_of(input)? {
                Some((path, index)) => {
                    indexed_files.push(path);
                    self.feed_indexed(path.display().to_string(), index)?;
                }
                None => opener.open(input, &mut |opened| match opened {
                    Ok(source) => self.feed(source),
                    Err((name, error)) => self.fail(name, error),
                })?,
            }
        }
        self.drain()?;
        indexed_files.into_iter().for_each(|path| self.consider_names_in(path));
        Ok(())
    }

    /// The input's index, if it has one that can be used.
    fn index_of<'i>(&mut self, input: &'i Input) -> Result<Option<(&'i Path, Index)>, Stop<E>> {
        let Some(path) = input.path().filter(|_| self.worker.can_use_indexes()) else { return Ok(None) };
        let expects_positions = self.worker.plan.source.framing == Framing::Positions;
        match Index::open(path) {
            Ok(Some(index)) if expects_positions && index.text.layout.may_pass_for_positions => {}
            Ok(Some(index)) => return Ok(Some((path, index))),
            Ok(None) => self.sequencer.totals.files_without_index.push(path.to_owned()),
            Err(fault) => self.ignore_index(path.display().to_string(), fault)?,
        }
        Ok(None)
    }

    fn ignore_index(&mut self, name: String, fault: IndexFault) -> Result<(), Stop<E>> {
        self.submit((0, 0), move || TaskResult::IgnoredIndex(name, fault))
    }

    /// Looks for names like `--player` in the games of an indexed file, most of which have not been read.
    fn consider_names_in(&mut self, path: &Path) {
        let players = &self.worker.plan.selection.players;
        let hints = &mut self.sequencer.totals.hints;
        let are_wanted = !players.is_empty() && (!hints.has_found_player || self.worker.needs.seeks_other_spellings);
        // The names serve only for advice, which can do without those that cannot be read.
        let Some(index) = are_wanted.then(|| Index::open(path).ok()?).flatten() else { return };
        for segment in 0..index.segments() {
            let mut reader = SegmentReader::new(&index, segment);
            reader.names().into_iter().flatten().for_each(|name| hints.consider_name(players, name));
        }
    }

    fn feed_indexed(&mut self, name: String, index: Index) -> Result<(), Stop<E>> {
        let index = Arc::new(index);
        let plain_file = index.text.plain_file().filter(|_| self.sources < MAX_FILES_KEPT_OPEN);
        self.sources += 1;
        let source_info = Arc::new(SourceInfo {
            id: self.sources,
            plain_file: plain_file.map(|part| part.file.clone()),
            name: name.clone(),
            framing: Framing::Pgn,
            is_shard: false,
            has_byte_order_mark: index.text.layout.has_byte_order_mark,
        });
        // Earlier sources must have been metered before this one's place in the progress is known.
        self.drain()?;
        let bytes_before = self.meter.load(Ordering::Relaxed);
        let source =
            IndexedSource { worker: self.worker.clone(), index: index.clone(), source_info: source_info.clone() };
        let finish = source.each_step(&mut |step| match step {
            Step::Consulted(made, stored_bytes) => {
                let source_info = source_info.clone();
                self.submit((0, 0), move || TaskResult::Consulted(source_info, made, bytes_before + stored_bytes))
            }
            Step::Read(excerpts) => self.dispatch_excerpts(excerpts),
            Step::Failure(error) => self.fail(name.clone(), error),
        })?;
        let rest = match finish {
            Finish::Complete => index.rest(),
            Finish::DamagedFrom(mark) => self.ignore_index(name.clone(), IndexFault::Damaged).map(|()| Some(mark))?,
            Finish::Failed => return Ok(()),
        };
        self.drain()?;
        if !self.sequencer.wants_more_of(&source_info) {
            return Ok(());
        }
        let end = Mark::new(index.games(), Location { offset: index.text.len(), ..Location::START });
        self.sequencer.skip_to(&source_info, rest.unwrap_or(end));
        let Some(offset) = rest.map(|rest| rest.location().offset) else {
            self.meter.store(bytes_before + index.text.stored_len(), Ordering::Relaxed);
            return Ok(());
        };
        self.meter.store(bytes_before + index.text.entry_point(offset).0, Ordering::Relaxed);
        match index.text.content_from(offset, self.meter) {
            Ok(content) => self.feed_chunks(Cutter::new(content, Framing::Pgn).starting_at(offset), &source_info),
            Err(error) => self.fail(name, error),
        }
    }

    fn dispatch_excerpts(&mut self, excerpts: Excerpts) -> Result<(), Stop<E>> {
        let worker = self.worker.clone();
        let assumptions = self.sequencer.assumptions(excerpts.source_info.id);
        self.submit((0, 0), move || {
            let made = excerpts.work(&worker, assumptions).map(Box::new);
            TaskResult::Excerpts(excerpts, assumptions, made)
        })
    }

    fn feed(&mut self, Source { name, content, framing, is_shard }: Source<'_>) -> Result<(), Stop<E>> {
        let plain_file = match &content {
            Content::Part(part) if self.sources < MAX_FILES_KEPT_OPEN => Some(part.file.clone()),
            _ => None,
        };
        let mut cutter = Cutter::new(content, framing);
        self.sources += 1;
        let source_info = Arc::new(SourceInfo {
            id: self.sources,
            plain_file,
            name,
            framing,
            is_shard,
            has_byte_order_mark: cutter.starts_with_byte_order_mark(),
        });
        self.feed_chunks(cutter, &source_info)
    }

    fn feed_chunks(&mut self, mut cutter: Cutter<'_>, source_info: &Arc<SourceInfo>) -> Result<(), Stop<E>> {
        let mut is_first = true;
        while self.sequencer.wants_more_of(source_info) {
            let chunk = cutter.next(source_info, || self.spare_buffers.pop().unwrap_or_default());
            let is_last = chunk.is_last;
            self.pass_on_doubts(&source_info.name)?;
            self.dispatch(chunk, is_first)?;
            is_first = false;
            if is_last {
                return cutter.failure.map_or(Ok(()), |error| self.fail(source_info.name.clone(), error));
            }
        }
        Ok(())
    }

    fn dispatch(&mut self, chunk: Chunk, is_first: bool) -> Result<(), Stop<E>> {
        let worker = self.worker.clone();
        let source = chunk.source_info.id;
        let mut assumptions = self.sequencer.assumptions(source);
        let mut games = 0;
        if worker.needs.numbering == Numbering::FromFileStart {
            let in_flight: u64 = self.counts.iter().filter(|count| count.0 == source).map(|count| count.1).sum();
            assumptions.games_before = assumptions.games_before.map(|accepted| accepted + in_flight);
            games = with_work_item(&chunk, |work_item| worker.count_games(work_item)).unwrap_or(0);
        } else if !is_first {
            assumptions.games_before = None;
        }
        self.submit((source, games), move || {
            let made = with_work_item(&chunk, |work_item| (assumptions, Box::new(worker.work(work_item, assumptions))));
            TaskResult::Chunk(chunk, made)
        })
    }

    /// Doubts go through the same queue as chunks, so that messages come in the same order with any number of threads.
    fn pass_on_doubts(&mut self, name: &str) -> Result<(), Stop<E>> {
        let doubts = self.doubts.borrow_mut().take_untold();
        if doubts.is_empty() {
            return Ok(());
        }
        let name = name.to_owned();
        self.submit((0, 0), move || TaskResult::Doubts(name, doubts))
    }

    fn fail(&mut self, name: String, error: io::Error) -> Result<(), Stop<E>> {
        self.submit((0, 0), move || TaskResult::Failure(name, error))
    }

    fn submit(&mut self, count: (u32, u64), task: impl FnOnce() -> TaskResult + Send + 'static) -> Result<(), Stop<E>> {
        self.counts.push_back(count);
        self.in_flight.exchange(task).map_or(Ok(()), |done| self.receive(done))
    }

    fn drain(&mut self) -> Result<(), Stop<E>> {
        while let Some(done) = self.in_flight.pop() {
            self.receive(done)?;
        }
        Ok(())
    }

    fn receive(&mut self, done: TaskResult) -> Result<(), Stop<E>> {
        self.counts.pop_front();
        match done {
            TaskResult::Failure(name, error) => self.sequencer.report_failure(&name, &error),
            TaskResult::IgnoredIndex(name, fault) => self.sequencer.report_index(&name, &fault),
            TaskResult::Consulted(source_info, made, stored_bytes) => {
                self.sequencer.receive_consulted(&source_info, *made)?;
                self.sequencer.report_progress(stored_bytes);
            }
            TaskResult::Excerpts(excerpts, assumptions, made) => {
                self.sequencer.receive_excerpts(&excerpts, assumptions, made.map(|made| *made))?;
            }
            TaskResult::Doubts(name, doubts) => {
                doubts.iter().for_each(|doubt| self.sequencer.report_doubt(&name, doubt))
            }
            TaskResult::Chunk(chunk, made) => {
                self.sequencer.receive(&chunk, made.map(|(assumptions, made)| (assumptions, *made)))?;
                match chunk.bytes {
                    Bytes::Held(buffer, _) => self.spare_buffers.push(buffer),
                    Bytes::Stored(_) => _ = self.meter.fetch_add(chunk.own_len as u64, Ordering::Relaxed),
                }
                self.sequencer.report_progress(self.meter.load(Ordering::Relaxed));
            }
        }
        Ok(())
    }
}

/// Loads a chunk and calls `work` with it. Returns `None` if the chunk is unlikely to start at a game or cannot be
/// read. The sequencer handles both cases.
fn with_work_item<T>(chunk: &Chunk, work: impl FnOnce(WorkItem<'_>) -> T) -> Option<T> {
    SCRATCH.with_borrow_mut(|scratch| {
        let text = if chunk.starts_anywhere { None } else { chunk.load(scratch).ok() }?;
        Some(work(WorkItem {
            source_info: &chunk.source_info,
            text,
            own_len: chunk.own_len,
            offset: chunk.offset,
            is_last: chunk.is_last,
        }))
    })
}
