//! What a page's script asks of the rules. This runs in the browser, compiled to WebAssembly by `web/build-rules`.
//! `web/scripts/rules.js` has the types of the questions and answers as the script sees them.

mod legal_moves;
mod pgn_file;
mod questions;
mod steps;
mod table;

pub(crate) use pgn_file::starting_pgn;
pub use questions::{BoardRules, TableRules};
pub(crate) use steps::{ParagraphData, StepData, paragraphs};
