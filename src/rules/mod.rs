//! The rules of chess and Chess960. Nothing here reads or writes text.

mod attacks;
mod bitboard;
mod board;
mod castling;
mod ending;
mod generate;
mod history;
mod illegal;
mod moves;
mod perft;
mod piece;
mod position;
pub(crate) mod processor;
mod search;
mod setup;
mod square;

pub(crate) use attacks::Approach;
pub(crate) use bitboard::Bitboard;
pub(crate) use board::Board;
pub(crate) use castling::{CastlingFault, Wing};
pub use ending::Ending;
pub(crate) use history::{History, Step, fingerprint};
pub(crate) use illegal::Illegal;
pub use moves::Move;
pub(crate) use moves::MoveKind;
pub(crate) use perft::perft;
pub(crate) use piece::Piece;
pub use piece::{Color, Role};
pub(crate) use position::Identity;
pub use position::Position;
pub(crate) use search::{Found, Intent, PlainIntent};
pub(crate) use setup::{CastlingClaim, ClaimedRook, Setup, SetupFault};
pub use square::Square;
