//! Read, check and replay chess games: PGN, FEN, SAN and UCI, in standard chess and Chess960.
//!
//! This is the parser and the rules core of the `chesstool` command. Build it with
//! `default-features = false` to leave the command line out.
//!
//! [`Reader`] turns PGN into [`Game`]s, each with its [`Finding`]s:
//!
//! ```
//! let pgn = "1. d4 e6 2. Nc3 Bb4 3. Ne4 *";
//! for game in chesstool::Reader::new(pgn.as_bytes()) {
//!     assert_eq!(
//!         game?.findings()[0].message(),
//!         "3. Ne4 is illegal: the knight on c3 is pinned to the king by the bishop on b4",
//!     );
//! }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! [`Position`] knows the rules, and converts between notations:
//!
//! ```
//! let position = chesstool::Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K - 0 1")?;
//! assert_eq!(position.uci(position.parse_san("O-O")?), "e1g1");
//! # Ok::<(), chesstool::Error>(())
//! ```

// Much of the core is there for the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each layer imports only from those above it.
mod finding;

mod rules;

mod notation;

mod pgn;

mod game;

#[cfg(feature = "cli")]
mod query;

#[cfg(feature = "cli")]
mod diagram;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod play;
#[cfg(feature = "cli")]
mod repair;
#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
mod io;

#[cfg(feature = "cli")]
mod cli;

#[cfg(test)]
mod testing;

pub use finding::{Finding, Severity};
pub use game::{Game, Reader, Status};
pub use notation::{Error, ErrorKind};
pub use rules::{Color, Ending, Move, Position, Role, Square};

/// The entry point of the `chesstool` binary, and no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;

/// What must hold for any input, for the targets in `fuzz/`.
#[cfg(fuzzing)]
#[doc(hidden)]
pub use game::invariants::check_reading;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use repair::invariants::check_rewriting;
