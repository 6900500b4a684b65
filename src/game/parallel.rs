//! Working on the games of one stream with several threads. The caller's thread finds where each game ends, which is
//! many times faster than replaying it, so the workers never have to guess where a game starts.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, panic, vec};

use super::Game;
use super::source::{GameLabel, GameSource, LabelledGame};
use crate::finding::Span;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::{LOOKAHEAD, is_line_end};

/// Batches start at one game, and grow until each takes about this long, which makes the cost of starting a thread
/// small. Sizing batches by time means that slow work on a few games is shared out too.
const BATCH_TIME: Duration = Duration::from_millis(10);
const MAX_BATCH_BYTES: usize = 1 << 20;

/// An iterator over the results of [`Reader::map_in_parallel`](crate::Reader::map_in_parallel). The iterator fails
/// where the reader would, and panics if the work panics.
#[must_use = "iterators are lazy"]
pub struct ParallelMap<R, T> {
    /// The source of games, or `None` once it has ended.
    source: Option<GameSource<R>>,
    work: Arc<dyn Fn(Game) -> T + Send + Sync>,
    threads: NonZeroUsize,
    /// The threads, oldest first. Each returns its results, and the number of bytes that it could handle in
    /// [`BATCH_TIME`].
    running: VecDeque<JoinHandle<(Vec<T>, usize)>>,
    batch_bytes: usize,
    is_dropped: Arc<AtomicBool>,
    ready: vec::IntoIter<T>,
    /// An error that is returned after the results of all the running threads.
    error: Option<io::Error>,
}

/// Games for one thread.
#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    games: Vec<Pending>,
}

enum Pending {
    /// The game's span in the batch's text, and the end of the text after it that the parser may look ahead at.
    Text(Span, usize, GameLabel),
    TooLarge(Box<Game>),
}

impl Batch {
    fn add(&mut self, LabelledGame { view, label }: LabelledGame<'_>) {
        if view.summary.is_some() {
            return self.games.push(Pending::TooLarge(Box::new(label.game(&view))));
        }
        // The parser looks ahead to decide where a game ends, so some of the text after the game is copied too. After a
        // result marker, one line is enough.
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
        let mut parser = Parser::new(options);
        let started = Instant::now();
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
        Self {
            source: Some(source),
            work: Arc::new(work),
            threads: NonZeroUsize::MIN,
            running: VecDeque::new(),
            batch_bytes: 1,
            is_dropped: Arc::default(),
            ready: vec::IntoIter::default(),
            error: None,
        }
    }

    /// Uses this number of threads, instead of one for each core.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = threads;
        self
    }

    /// The next batch and the parser's options for it, or `None` if there are no more games.
    fn next_batch(&mut self) -> Option<(Batch, Options)> {
        let source = self.source.as_mut()?;
        let mut batch = Batch::default();
        let options = source.parser.options;
        while batch.text.len() < self.batch_bytes {
            let added = source.next(Depth::Skim, |game| batch.add(game));
            if !matches!(added, Ok(Some(()))) {
                self.source = None;
                self.error = added.err();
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
                self.ready = results.into_iter();
                self.batch_bytes = fitting_bytes.clamp(1, MAX_BATCH_BYTES);
            }
            if let Some((batch, options)) = batch {
                let work = self.work.clone();
                let is_dropped = self.is_dropped.clone();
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
    /// Waits for the games on which work has begun, so that no work goes on after the iterator is dropped.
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
