//! Chess engines, as programs that speak UCI.

mod analyst;
mod client;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod limit;
mod pool;
mod process;
mod protocol;
mod search_report;

pub(crate) use analyst::Task;
pub(crate) use client::{Engine, Purpose, SearchResult, Settings};
pub(crate) use limit::Limit;
pub(crate) use pool::{EnginePool, PoolEvent};
