//! Several engines that work on a list of tasks in parallel. The results come back in the order of the list.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::{Engine, Settings};

pub(crate) struct EnginePool {
    settings: Settings,
    engines: Vec<Engine>,
    max_engines: usize,
    is_cancelled: Arc<AtomicBool>,
}

/// What the pool reports while it works.
pub(crate) enum PoolEvent<T> {
    /// The number of positions that have been analysed so far.
    Progress(u64),
    /// The task with this index is done, as are all before it.
    Done(usize, T),
    Failed(usize, io::Error),
}

impl EnginePool {
    /// Starts one engine at once, so that a wrong name is reported early. The others start when there is work for them.
    pub fn start(settings: Settings, max_engines: usize) -> io::Result<Self> {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let engines = vec![Engine::start(settings.clone(), is_cancelled.clone())?];
        Ok(Self { settings, engines, max_engines, is_cancelled })
    }

    pub fn engine_name(&self) -> &str {
        &self.engines[0].name
    }

    /// Runs `work` on each task, with a function for it to call after each position. If `take` fails, the engines stop
    /// where they are.
    pub fn run<Task: Sync, T: Send, E: From<io::Error>>(
        &mut self,
        tasks: &[Task],
        work: impl Fn(&mut Engine, &Task, &dyn Fn()) -> io::Result<T> + Sync,
        mut take: impl FnMut(PoolEvent<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = &work;
        while self.engines.len() < self.max_engines.min(tasks.len()) {
            self.engines.push(Engine::start(self.settings.clone(), self.is_cancelled.clone())?);
        }
        let next_task = &AtomicUsize::new(0);
        let positions = &AtomicU64::new(0);
        let (sender, results) = channel();
        let is_cancelled = &self.is_cancelled;
        std::thread::scope(|scope| {
            for engine in &mut self.engines {
                let sender = sender.clone();
                scope.spawn(move || {
                    loop {
                        let index = next_task.fetch_add(1, Ordering::Relaxed);
                        let Some(task) = tasks.get(index).filter(|_| !is_cancelled.load(Ordering::Relaxed)) else {
                            return;
                        };
                        let count = || _ = positions.fetch_add(1, Ordering::Relaxed);
                        let analysis = work(engine, task, &count);
                        let has_failed = analysis.is_err();
                        if sender.send((index, analysis)).is_err() || has_failed {
                            return;
                        }
                    }
                });
            }
            drop(sender);
            let mut waiting = BTreeMap::new();
            let mut due = 0;
            let mut collect = || loop {
                match results.recv_timeout(Duration::from_millis(200)) {
                    Ok((index, Ok(analyses))) => _ = waiting.insert(index, analyses),
                    Ok((index, Err(error))) => return take(PoolEvent::Failed(index, error)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                while let Some(analyses) = waiting.remove(&due) {
                    take(PoolEvent::Done(due, analyses))?;
                    due += 1;
                }
                take(PoolEvent::Progress(positions.load(Ordering::Relaxed)))?;
            };
            collect().inspect_err(|_| is_cancelled.store(true, Ordering::Relaxed))
        })
    }
}
