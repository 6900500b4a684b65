//! Everything that touches the operating system on behalf of a command: files, threads and engines.

pub(crate) mod engine;
pub(crate) mod index;
pub(crate) mod io;
pub(crate) mod pipeline;
