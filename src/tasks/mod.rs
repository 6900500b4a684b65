//! The work that commands do on games. This layer knows nothing of files, threads or terminals.

pub(crate) mod analysis;
pub(crate) mod repair;
pub(crate) mod report;
pub(crate) mod review;
