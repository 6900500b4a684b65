//! Games: the one replay loop, its checks, and what it leaves for the commands to use.

mod advice;
mod bad_moves;
mod diagnosis;
mod fault;
mod hurry;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod layout_checks;
mod lines_of_play;
mod move_checks;
mod numbering;
mod owned;
mod position_line;
mod reader;
mod record;
mod replay;
mod result_checks;
mod slips;
mod start;
mod tag_checks;
mod text_checks;
mod tree;
mod view;
mod written_line;

pub(crate) use advice::near_move;
pub(crate) use fault::{Fault, FaultSummary};
pub(crate) use layout_checks::{LONGEST_LINE, export_rank};
pub(crate) use lines_of_play::LineOfPlay;
pub use owned::Game;
pub(crate) use position_line::PositionLine;
pub use reader::Reader;
pub(crate) use record::{Depth, Opened, Options, Parser};
pub(crate) use start::{Variant, starts_as_chess960};
pub(crate) use text_checks::{hidden_lines, line_ending};
pub(crate) use tree::{Node, Tree};
pub use view::Status;
pub(crate) use view::{GameView, Verdict};
