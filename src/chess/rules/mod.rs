//! The rules of chess and Chess960. Nothing here reads or writes text.

mod attacks;
mod bitboard;
mod board;
mod castling;
mod ending;
#[cfg(feature = "cli")]
mod features;
mod generate;
mod history;
mod illegal;
mod key;
mod key_numbers;
mod mating;
mod moves;
#[cfg(feature = "cli")]
mod perft;
mod piece;
mod position;
mod search;
mod setup;
mod square;
mod wing;

pub(crate) use attacks::Approach;
pub(crate) use bitboard::Bitboard;
pub(crate) use board::Board;
pub(crate) use castling::CastlingFault;
pub use ending::Ending;
pub(crate) use history::{History, Step, Transition, fingerprint};
#[cfg(feature = "cli")]
pub(crate) use history::{boards_along, positions_along};
pub(crate) use illegal::Illegal;
pub use mating::Mating;
#[cfg(feature = "cli")]
pub(crate) use mating::Obstacle;
pub use moves::Move;
pub(crate) use moves::MoveKind;
#[cfg(feature = "cli")]
pub(crate) use perft::perft;
pub(crate) use piece::Piece;
pub use piece::{Color, Role};
#[cfg(feature = "cli")]
pub(crate) use position::Identity;
pub use position::Position;
pub(crate) use search::{Found, Intent, PlainIntent};
pub(crate) use setup::{CastlingClaim, ClaimedRook, Setup, SetupFault};
pub use square::Square;
pub use wing::Wing;
