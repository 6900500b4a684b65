//! Running a job over every game of the input, in parallel and in order.

mod any_job;
mod dedupe;
mod excerpts;
mod feeder;
mod indexed_segment;
mod indexed_source;
mod indexing;
mod job;
mod not_pgn;
mod notice;
mod pass;
mod rows;
mod sequencer;
mod silent_pass;
mod work_item;
mod worker;

pub(crate) use dedupe::{Catalogue, Decided, MakeKeys, SeenKeys};
pub(crate) use feeder::run_job;
pub(crate) use indexed_segment::{IndexedSegment, StoredGame};
pub(crate) use indexing::{Indexed, IndexingFailure, build_index};
pub(crate) use job::{
    Copies, Delivery, IndexUse, InputGame, Job, Needs, Numbering, OnSkip, OtherEncodings, Places, Plan, Tags, Takes,
    VariantUse,
};
pub(crate) use notice::{GameTrouble, Listener, Notice, SkipReason, Totals};
pub(crate) use silent_pass::{count_selected, is_each_line_a_game};
