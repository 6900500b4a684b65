//! The binary, end to end.

mod asking;
mod boards;
mod collections;
mod conversion;
mod dialects;
mod harness;
mod pipeline;
mod reading;
mod repair;
mod reports;
mod reviewing;
mod rulings;
mod seeing;
mod selection;
mod standings;
mod tables;
mod validate;
mod values;
mod writing;
