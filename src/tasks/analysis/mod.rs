//! Asking an engine about single positions, and putting its answers into words, records and EPD.

mod answer;
mod epd;
mod expectation;
mod opcodes;
mod question;
mod records;
mod text;

pub(crate) use answer::{Answer, BestLines};
pub(crate) use expectation::Expectation;
pub(crate) use opcodes::Opcodes;
pub(crate) use question::Question;
pub(crate) use records::{ENGINE_COLUMNS, kept_cells};
