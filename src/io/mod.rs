//! Sources, decompression, the ordered parallel pipeline, and output that appears whole.

mod chunk;
mod compress;
mod decode;
mod frames;
mod in_order;
mod inputs;
mod job;
mod output;
mod pipeline;
mod sequencer;
mod shard;
mod sorter;
mod source;
mod store;
mod target;
mod worker;

pub(crate) use decode::{Packing, is_archive, read_text};
pub(crate) use in_order::{InOrder, set_threads};
pub(crate) use inputs::{Input, Inputs};
pub(crate) use job::{Copies, Delivery, Framing, Job, Listener, Needs, Notice, Plan, Seen, Totals};
pub(crate) use output::Output;
pub(crate) use pipeline::run;
pub(crate) use shard::Shard;
pub(crate) use sorter::{Keyed, Sorter};
pub(crate) use store::Store;
pub(crate) use target::{FileState, is_replaceable, is_same_output};
