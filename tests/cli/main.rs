//! The binary, end to end.

mod boards;
mod collections;
mod conversion;
mod harness;
mod pipeline;
mod reading;
mod repair;
mod reports;
mod selection;
mod validate;
mod writing;
