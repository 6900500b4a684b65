//! Positions and moves as text: FEN, EPD, SAN and UCI, read and written.

mod api;
mod builder;
mod common;
mod epd;
mod error;
mod fen;
mod fen_writer;
mod file_capture;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod language;
mod move_form;
mod move_writer;
mod names;
mod numbered;
mod parsing;
mod rank_text;
mod refusal;
mod resolve;
mod variant_fen;
mod variant_names;
mod written;

pub use builder::PositionBuilder;
pub(crate) use common::{common_castling, common_drop, common_move, questioned_move};
pub(crate) use epd::{Operation, is_perft_depth, is_text, names_moves, read_epd, write_operation};
pub use error::{Error, ErrorKind};
pub(crate) use fen::{Fen, FenFault, looks_like_fen, read_fen};
pub(crate) use fen_writer::{FenWriter, PositionForm, write_castling, write_fen, write_position};
pub(crate) use file_capture::FileCapture;
pub use language::Language;
pub(crate) use move_form::Notation;
pub(crate) use move_writer::{each_san_word, uci_word};
pub(crate) use move_writer::{move_label, needed_origin, san, write_as_written, write_lan, write_san, write_uci_list};
pub(crate) use numbered::{numbered, numbered_line};
pub(crate) use parsing::{NO_MATCH, Parsed, byte, counter, number_word, spelling, text_of, write_number, write_word};
pub(crate) use resolve::{Refusal, legal_move, resolve};
pub(crate) use written::{
    Action, Mark, Written, dash, move_action, move_in_capitals, move_mark, whole_move, without_signs,
};
