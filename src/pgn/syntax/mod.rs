//! The syntax of PGN, over borrowed bytes: where games start and end, their tags and their tokens.
//! Nothing here knows whether a move is legal.

mod boundary;
mod clocks;
mod commands;
mod comment;
mod cursor;
#[cfg(feature = "cli")]
mod cuts;
mod date;
mod delimiters;
mod export_format;
mod fast;
mod header;
mod known_tag;
mod leading_text;
mod lexer;
mod lines;
#[cfg(feature = "cli")]
mod markings;
mod measures;
mod plain_comment;
mod prose;
mod result;
#[cfg(feature = "cli")]
mod rows;
mod scan;
mod scores;
mod skim;
mod tables;
mod tag;
mod time_control;
mod timing;
mod token;

pub(crate) use boundary::{LOOKAHEAD, MAX_GAME_BYTES, resume_point};
#[cfg(feature = "cli")]
pub(crate) use clocks::{clock, clock_spans};
#[cfg(feature = "cli")]
pub(crate) use commands::commands;
#[cfg(feature = "cli")]
pub(crate) use comment::LONGEST_DOUBTFUL_COMMENT;
#[cfg(feature = "cli")]
pub(crate) use cursor::padding;
pub(crate) use cursor::{BYTE_ORDER_MARK, Cursor, has_blank_line, is_line_end, is_space};
#[cfg(feature = "cli")]
pub(crate) use cuts::{certain_tag, likely_cut, line_cut};
pub(crate) use date::{Date, DateReading, means_unknown, read_date};
pub(crate) use export_format::{LONGEST_LINE, export_rank};
pub(crate) use fast::FastLexer;
pub(crate) use header::Header;
pub(crate) use known_tag::KnownTag;
#[cfg(feature = "cli")]
pub(crate) use known_tag::squeezed;
pub(crate) use leading_text::LeadingText;
pub(crate) use lexer::{Closing, Lexer, starts_movetext};
#[cfg(feature = "cli")]
pub(crate) use lines::hidden_lines;
pub(crate) use lines::{Locator, after_padding, line_around, line_ending, lines};
#[cfg(feature = "cli")]
pub(crate) use markings::{Marking, markings};
pub use measures::Evaluation;
#[cfg(feature = "cli")]
pub(crate) use measures::Views;
pub(crate) use measures::{Measures, WrittenMeasures};
pub(crate) use prose::{is_closing_word, is_descriptive, is_prose, is_small_word};
#[cfg(feature = "cli")]
pub(crate) use result::before_final_result;
pub(crate) use result::{GameResult, is_like_result};
#[cfg(feature = "cli")]
pub(crate) use rows::{ROW_SEPARATOR, RowFrame, row_cut, write_row_start};
#[cfg(feature = "cli")]
pub(crate) use scores::{evaluation_spans, profile_span};
#[cfg(feature = "cli")]
pub(crate) use tables::{MOVES_COLUMNS, TableFormat, TableStart};
pub(crate) use tables::{TABLE_START_BYTES, table_format};
pub(crate) use tag::{Tag, is_tag_name, write_tag};
pub(crate) use time_control::TimeControl;
#[cfg(feature = "cli")]
pub(crate) use time_control::{SPEEDS, USUAL_MOVES};
pub(crate) use timing::TimingTags;
pub(crate) use token::{Kind, Token};
