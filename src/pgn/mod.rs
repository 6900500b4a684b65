//! The syntax of PGN, over borrowed bytes: where games start and end, their tags and their tokens.
//! Nothing here knows whether a move is legal.

mod boundary;
mod commands;
mod comment;
mod cursor;
mod date;
mod fast;
mod header;
mod known_tag;
mod lexer;
mod lines;
mod outcome;
mod preface;
mod scan;
mod skim;
mod tag;
mod token;

pub(crate) use boundary::{LOOKAHEAD, MAX_GAME_BYTES, certain_tag, likely_cut, line_cut, resume_point};
pub(crate) use commands::{Evaluation, Marking, clock, commands, evaluation, evaluation_span, markings};
pub(crate) use comment::LONGEST_DOUBTFUL_COMMENT;
pub(crate) use cursor::{BYTE_ORDER_MARK, Cursor, has_blank_line, is_line_end, is_space};
pub(crate) use date::{Date, DateReading, read_date};
pub(crate) use fast::FastLexer;
pub(crate) use header::Header;
pub(crate) use known_tag::KnownTag;
pub(crate) use lexer::{Closing, Lexer};
pub(crate) use lines::{Locator, line_around, lines};
pub(crate) use outcome::Outcome;
pub(crate) use preface::Preface;
pub(crate) use tag::{Tag, write_tag};
pub(crate) use token::{Kind, Token};
