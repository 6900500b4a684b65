//! Several engines that analyse a list of games in parallel. The results come back in the order of the list.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::{Engine, Settings, Task};
use crate::tasks::review::PositionAnalysis;

pub(crate) struct EnginePool {
    settings: Settings,
    engines: Vec<Engine>,
    max_engines: usize,
    is_cancelled: Arc<AtomicBool>,
}

/// What the pool reports while it works.
pub(crate) enum PoolEvent {
    /// The number of positions that have been analysed so far.
    Progress(u64),
    /// The task with this index is done, as are all before it. There are no insights if the task was `None`, or if the
    /// engine cannot play that game.
    Done(usize, Option<Vec<PositionAnalysis>>),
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

    /// If `take` fails, the engines stop where they are.
    pub fn analyse<E: From<io::Error>>(
        &mut self,
        tasks: &[Option<Task>],
        mut take: impl FnMut(PoolEvent) -> Result<(), E>,
    ) -> Result<(), E> {
        while self.engines.len() < self.max_engines.min(tasks.iter().flatten().count()) {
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
                        let playable = task.as_ref().filter(|task| engine.can_play(&task.start));
                        let analysis = playable.map(|task| engine.analyse(task, count)).transpose();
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
