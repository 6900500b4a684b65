//! Several engines at work on a list of games, whose results come back in its order.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::{Engine, Settings, Task};
use crate::tasks::review::Insight;

pub(crate) struct EnginePool {
    settings: Settings,
    engines: Vec<Engine>,
    most: usize,
    is_dismissed: Arc<AtomicBool>,
}

/// What the pool tells of its work.
pub(crate) enum Outcome {
    /// So many positions are done.
    Progress(u64),
    /// The task with this index is done, and all before it. It has no insights if it is none, or the engine cannot play it.
    Done(usize, Option<Vec<Insight>>),
    Failed(usize, io::Error),
}

impl EnginePool {
    /// One engine starts now, so that a wrong name is known at once, and the others when there is work for them.
    pub fn start(settings: Settings, most: usize) -> io::Result<Self> {
        let is_dismissed = Arc::new(AtomicBool::new(false));
        let engines = vec![Engine::start(settings.clone(), is_dismissed.clone())?];
        Ok(Self { settings, engines, most, is_dismissed })
    }

    pub fn engine_name(&self) -> &str {
        &self.engines[0].name
    }

    /// If `take` fails, the engines stop where they are.
    pub fn analyse<E: From<io::Error>>(
        &mut self,
        tasks: &[Option<Task>],
        mut take: impl FnMut(Outcome) -> Result<(), E>,
    ) -> Result<(), E> {
        while self.engines.len() < self.most.min(tasks.iter().flatten().count()) {
            self.engines.push(Engine::start(self.settings.clone(), self.is_dismissed.clone())?);
        }
        let (next_task, positions, (sender, results)) = (&AtomicUsize::new(0), &AtomicU64::new(0), channel());
        let is_dismissed = &self.is_dismissed;
        std::thread::scope(|scope| {
            for engine in &mut self.engines {
                let sender = sender.clone();
                scope.spawn(move || {
                    loop {
                        let index = next_task.fetch_add(1, Ordering::Relaxed);
                        let Some(task) = tasks.get(index).filter(|_| !is_dismissed.load(Ordering::Relaxed)) else {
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
            let (mut waiting, mut due) = (BTreeMap::new(), 0);
            let mut collect = || loop {
                match results.recv_timeout(Duration::from_millis(200)) {
                    Ok((index, Ok(insights))) => _ = waiting.insert(index, insights),
                    Ok((index, Err(error))) => return take(Outcome::Failed(index, error)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                while let Some(insights) = waiting.remove(&due) {
                    take(Outcome::Done(due, insights))?;
                    due += 1;
                }
                take(Outcome::Progress(positions.load(Ordering::Relaxed)))?;
            };
            collect().inspect_err(|_| is_dismissed.store(true, Ordering::Relaxed))
        })
    }
}
