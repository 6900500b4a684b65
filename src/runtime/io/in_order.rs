//! Work done on rayon's threads, and taken back in the order in which it was given.

use std::any::Any;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{LazyLock, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

static THREADS: OnceLock<usize> = OnceLock::new();

/// The pool starts on first use, so that a command without parallel work starts no thread.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| (threads() > 1).then(|| ThreadPoolBuilder::new().num_threads(threads()).build().ok())?);

/// Sets the number of workers, once. With one, the caller does all the work.
pub(crate) fn set_threads(count: usize) {
    THREADS.get_or_init(|| count);
}

pub(crate) fn threads() -> usize {
    THREADS.get().copied().unwrap_or(1)
}

type Anything = Box<dyn Any + Send>;

/// A queue of parallel tasks whose results are taken in order. The results are boxed, so that the channel is compiled
/// once and not for each type.
pub(crate) struct InOrder<T> {
    pending: VecDeque<Receiver<Anything>>,
    window: usize,
    results: PhantomData<T>,
}

fn start(task: Box<dyn FnOnce() -> Anything + Send>) -> Receiver<Anything> {
    let (sender, receiver) = sync_channel(1);
    // Sending fails only if nobody waits for the result.
    let task = move || drop(sender.send(task()));
    match &*POOL {
        Some(pool) => pool.spawn_fifo(task),
        None => task(),
    }
    receiver
}

impl<T: Send + 'static> InOrder<T> {
    /// Allows `per_thread` pending tasks for each worker, which bounds the memory that results can take.
    pub fn new(per_thread: usize) -> Self {
        Self::with_window(if threads() == 1 { 1 } else { per_thread * threads() })
    }

    /// Allows this many pending tasks, however many workers there are.
    pub fn with_window(window: usize) -> Self {
        Self { pending: VecDeque::new(), window, results: PhantomData }
    }

    pub fn is_full(&self) -> bool {
        self.pending.len() >= self.window
    }

    pub fn push(&mut self, task: impl FnOnce() -> T + Send + 'static) {
        self.pending.push_back(start(Box::new(|| Box::new(task()))));
    }

    /// Waits for the oldest task.
    pub fn pop(&mut self) -> Option<T> {
        Some(*self.pending.pop_front()?.recv().ok()?.downcast().ok()?)
    }

    /// Adds a task, and takes back the oldest once the window is full.
    pub fn exchange(&mut self, task: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        self.push(task);
        if self.is_full() { self.pop() } else { None }
    }
}
