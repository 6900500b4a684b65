//! The binary, end to end.

mod analysing;
mod asking;
mod boards;
mod collections;
mod conservation;
mod conversion;
mod defaults;
mod dialects;
mod duplicates;
mod engine_events;
mod engines;
mod foreign_tables;
mod guesses;
mod harness;
mod indexing;
mod names;
mod novelties;
mod pipeline;
mod position_records;
mod preparing;
mod reading;
mod repair;
mod reports;
mod reviewing;
mod rulings;
mod seeing;
mod selection;
mod standings;
mod tables;
mod templates;
#[cfg(target_os = "linux")]
mod terminal;
mod themes;
mod validate;
mod values;
mod writing;
