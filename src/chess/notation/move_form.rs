//! The notations in which a list of moves is written.

use super::move_writer::write_uci;
use super::{Language, write_lan, write_san};
use crate::chess::rules::{Move, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    Uci,
    San,
    Lan,
}

impl Notation {
    pub fn write(self, out: &mut Vec<u8>, position: &Position, played: Move, language: &Language) {
        match self {
            Self::Uci => write_uci(out, played, position.chess960),
            Self::San => write_san(out, position, played, language),
            Self::Lan => write_lan(out, position, played, language),
        }
    }
}
