//! Running a job over every game of the input, in parallel and in order.

mod any_job;
mod dedupe;
mod feeder;
mod job;
mod not_pgn;
mod notice;
mod pass;
mod rows;
mod sequencer;
mod stretch;
mod worker;

pub(crate) use dedupe::{Catalogue, Survey};
pub(crate) use feeder::run_job;
pub(crate) use job::{Copies, Delivery, InputGame, Job, Needs, Numbering, OnSkip, Places, Plan, Tags, Takes};
pub(crate) use notice::{Listener, Notice, Totals};
