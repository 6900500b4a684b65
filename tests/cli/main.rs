//! The binary, end to end.

mod harness;
mod pipeline;
mod reading;
mod validate;
