//! Running a job over every game of the input, in parallel and in order.

mod any_job;
mod dedupe;
mod feeder;
mod job;
mod line_check;
mod not_pgn;
mod notice;
mod pass;
mod rows;
mod sequencer;
mod work_item;
mod worker;

pub(crate) use dedupe::{Catalogue, Decided};
pub(crate) use feeder::run_job;
pub(crate) use job::{
    Copies, Delivery, InputGame, Job, Needs, Numbering, OnSkip, OtherEncodings, Places, Plan, Tags, Takes,
};
pub(crate) use line_check::is_each_line_a_game;
pub(crate) use notice::{GameTrouble, Listener, Notice, SkipReason, Totals};
