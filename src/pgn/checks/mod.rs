//! What can be wrong with a game, with the advice and the repair for each. The replay calls these.

mod advice;
mod bad_moves;
mod bare_line;
mod checker;
mod diagnosis;
mod fault;
mod fault_summary;
mod layout;
mod move_number;
mod moves;
mod number_run;
mod numbering;
mod position_line;
mod result;
mod slips;
mod start;
mod tags;
mod text;
mod variant_tag;
mod words;
mod written_line;

pub(crate) use advice::{beginners_move, near_move};
pub(crate) use bare_line::{line_prefix, start_from_bare_fen};
pub(crate) use checker::{Advice, Checker, DrawState, OpenLine, PreviousToken, Suspended};
pub(crate) use fault::{Fault, Faults};
pub(crate) use fault_summary::FaultSummary;
pub(crate) use layout::{check_layout, check_line_lengths, check_roster};
pub(crate) use move_number::MoveNumber;
pub(crate) use number_run::RunEnd;
pub(crate) use position_line::{PositionLine, moves_of, variant_named_in};
pub(crate) use result::{check_result, why_unwinnable};
pub(crate) use start::{
    Start, Usual, Variants, report_missing_variant, start_from_line, start_from_tags, starts_as_chess960,
};
pub(crate) use tags::{check_repeats, check_tags};
pub(crate) use text::{check_leading_text, is_wordless};
pub(crate) use variant_tag::{VariantTag, names_its_variant};
