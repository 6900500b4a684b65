//! The one pipeline: sources are cut into chunks, workers read them, and the sequencer takes their
//! results in order.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::any_job::AnyBatch;
use super::job::Sink;
use super::pass::Worker;
use super::sequencer::{Sequencer, Stop};
use super::work_item::{Assumptions, ChunkResult, WorkItem};
use super::{Job, Listener, Numbering, Plan, Totals};
use crate::formats::import::{TableDoubt, TableDoubts};
use crate::runtime::io::{Bytes, Chunk, Content, Cutter, InOrder, Inputs, Opener, Source, SourceInfo};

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
    run_any_job(inputs, worker, listener, &mut |delivery| sink(delivery.typed()))
}

fn run_any_job<E: From<io::Error>>(
    inputs: &Inputs,
    worker: Worker,
    listener: &mut dyn Listener,
    sink: &mut Sink<'_, AnyBatch, E>,
) -> Result<Totals, E> {
    let worker = Arc::new(worker);
    let meter = AtomicU64::new(0);
    let doubts = RefCell::default();
    let mut feeder = Feeder {
        worker: &worker,
        sequencer: Sequencer::new(&worker, listener, sink),
        in_flight: InOrder::new(CHUNKS_PER_THREAD),
        counts: VecDeque::new(),
        spare_buffers: Vec::new(),
        sources: 0,
        meter: &meter,
        doubts: &doubts,
    };
    let columns = worker.plan.columns_for(&worker.needs);
    let opener = Opener { options: worker.plan.source, columns: &columns, doubts: &doubts, meter: &meter, nesting: 0 };
    let fed = inputs.0.iter().try_for_each(|input| {
        opener.open(input, &mut |opened| match opened {
            Ok(source) => feeder.feed(source),
            Err((name, error)) => feeder.fail(name, error),
        })
    });
    match fed.and_then(|()| feeder.drain()) {
        Ok(()) | Err(Stop::LimitReached) => Ok(feeder.sequencer.totals),
        Err(Stop::Output(error)) => Err(error),
    }
}

enum TaskResult {
    /// A chunk, with a worker's result and the assumptions behind it, if a worker read the chunk.
    Chunk(Chunk, Option<(Assumptions, Box<ChunkResult>)>),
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
        let mut is_first = true;
        while self.sequencer.wants_more_of(&source_info) {
            let chunk = cutter.next(&source_info, || self.spare_buffers.pop().unwrap_or_default());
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
