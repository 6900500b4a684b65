//! Chess engines, as programs that speak UCI.

mod analyst;
mod client;
mod pool;
mod process;
mod protocol;

pub(crate) use analyst::Task;
pub(crate) use client::{Engine, Settings};
pub(crate) use pool::{EnginePool, Outcome};
