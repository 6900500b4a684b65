//! Working on the games of one stream with several threads. The caller's thread finds where games end,
//! which is many times faster than replaying them, so no game is ever read on a wrong assumption.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, panic, vec};

use super::Game;
use super::source::{Arrival, GameLabel, GameSource};
use crate::finding::Span;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::{LOOKAHEAD, is_line_end};

/// Batches start at one game, and grow until each takes about this long, against which starting its
/// thread costs little. So slow work on a few games is shared out too.
const BATCH_TIME: Duration = Duration::from_millis(10);
const MAX_BATCH_BYTES: usize = 1 << 20;

/// What [`Reader::map_in_parallel`](crate::Reader::map_in_parallel) made of each game. It fails as the
/// reader does; and if the work panics, so does the iterator.
#[must_use = "iterators are lazy"]
pub struct ParallelMap<R, T> {
    /// `None` once it has ended.
    source: Option<GameSource<R>>,
    work: Arc<dyn Fn(Game) -> T + Send + Sync>,
    threads: NonZeroUsize,
    /// Each gives its results, and the bytes that it would have got through in [`BATCH_TIME`].
    running: VecDeque<JoinHandle<(Vec<T>, usize)>>,
    batch_bytes: usize,
    is_dropped: Arc<AtomicBool>,
    ready: vec::IntoIter<T>,
    /// It comes after the results of all that is running.
    error: Option<io::Error>,
}

/// Games for one thread.
#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    games: Vec<Pending>,
}

enum Pending {
    /// In the batch's text: the game, and where what may be looked at after it ends.
    Text(Span, usize, GameLabel),
    TooLarge(Box<Game>),
}

impl Batch {
    fn add(&mut self, Arrival { view, label }: Arrival<'_>) {
        if view.summary.is_some() {
            return self.games.push(Pending::TooLarge(Box::new(label.game(&view))));
        }
        // How a game ends shows in the first line of what follows it.
        let ahead = &view.text[view.span.end..view.text.len().min(view.span.end + LOOKAHEAD)];
        let first_line = ahead.iter().position(|&byte| is_line_end(byte)).map_or(ahead.len(), |end| end + 1);
        let is_closed = view.closing.outcome().is_some();
        let start = self.text.len();
        self.text.extend_from_slice(
            &view.text[view.span.start..view.span.end + if is_closed { first_line } else { ahead.len() }],
        );
        self.games.push(Pending::Text(Span::new(start, start + view.span.len()), self.text.len(), label));
    }

    fn map<T>(self, options: Options, work: &dyn Fn(Game) -> T, is_dropped: &AtomicBool) -> (Vec<T>, usize) {
        let (mut parser, started) = (Parser::new(options), Instant::now());
        let game = |pending| match pending {
            Pending::Text(span, end, label) => {
                label.game(&parser.read(&self.text[span.start..end], 0, Depth::Annotations))
            }
            Pending::TooLarge(game) => *game,
        };
        let wanted = self.games.into_iter().take_while(|_| !is_dropped.load(Ordering::Relaxed));
        let results = wanted.map(game).map(work).collect();
        (results, (self.text.len() as f64 * BATCH_TIME.div_duration_f64(started.elapsed())) as usize)
    }
}

impl<R: Read, T: Send + 'static> ParallelMap<R, T> {
    pub(super) fn new(source: GameSource<R>, work: impl Fn(Game) -> T + Send + Sync + 'static) -> Self {
        let (running, ready, is_dropped) = Default::default();
        Self {
            source: Some(source),
            work: Arc::new(work),
            threads: NonZeroUsize::MIN,
            running,
            batch_bytes: 1,
            is_dropped,
            ready,
            error: None,
        }
    }

    /// Works on so many threads, instead of one for each core.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = threads;
        self
    }

    /// The next batch, with how to read it, unless the games have ended.
    fn next_batch(&mut self) -> Option<(Batch, Options)> {
        let (source, mut batch) = (self.source.as_mut()?, Batch::default());
        let options = source.parser.options;
        while batch.text.len() < self.batch_bytes {
            let added = source.next(Depth::Skim, |arrival| batch.add(arrival));
            if !matches!(added, Ok(Some(()))) {
                (self.source, self.error) = (None, added.err());
                break;
            }
        }
        Some((batch, options))
    }
}

impl<R: Read, T: Send + 'static> Iterator for ParallelMap<R, T> {
    type Item = io::Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            // A batch is made ready while the threads are still busy.
            let batch = self.next_batch();
            if self.running.len() >= self.threads.get() || batch.is_none() {
                let Some(oldest) = self.running.pop_front() else { return self.error.take().map(Err) };
                let (results, fitting_bytes) = oldest.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
                (self.ready, self.batch_bytes) = (results.into_iter(), fitting_bytes.clamp(1, MAX_BATCH_BYTES));
            }
            if let Some((batch, options)) = batch {
                let (work, is_dropped) = (self.work.clone(), self.is_dropped.clone());
                match thread::Builder::new().spawn(move || batch.map(options, &*work, &is_dropped)) {
                    Ok(thread) => self.running.push_back(thread),
                    Err(error) => (self.source, self.error) = (None, Some(error)),
                }
            }
        }
        self.ready.next().map(Ok)
    }
}

impl<R, T> Drop for ParallelMap<R, T> {
    /// Waits for the games on which work has begun, so that none goes on unseen.
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
        self.running.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl<R, T> fmt::Debug for ParallelMap<R, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParallelMap").field("threads", &self.threads).finish_non_exhaustive()
    }
}
