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
//! A [`Game`] is a tree of [`Node`]s, with their comments, NAGs, clocks and evaluations. It can be edited,
//! merged with another, and written:
//!
//! ```
//! let pgn = "1. e4 {[%clk 0:02:59]} e5 (1... c5) *";
//! let mut game = chesstool::Reader::new(pgn.as_bytes()).next().unwrap()?;
//! let sicilian = game.nodes().find(|node| node.san().as_deref() == Some("c5")).unwrap().id();
//! game.promote(sicilian)?;
//! assert!(game.to_pgn()?.contains("1... c5 (1... e5) *"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For a large file, see [`Reader::visit`], [`Reader::filter_tags`] and [`Reader::map_in_parallel`].
//!
//! [`Position`] knows the rules, and converts between notations:
//!
//! ```
//! let position = chesstool::Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K - 0 1")?;
//! assert_eq!(position.uci(position.parse_san("O-O")?), "e1g1");
//! # Ok::<(), chesstool::Error>(())
//! ```

// The library's folders also hold what only the commands use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The layers, lowest first. Each imports only from those before it, and `tests/layers.rs` holds them to that.
mod processor;
mod sorting;

mod finding;

mod chess;

mod pgn;

mod game;

#[cfg(feature = "cli")]
mod query;

#[cfg(feature = "cli")]
mod formats;

#[cfg(feature = "browser")]
mod presentation;

#[cfg(feature = "cli")]
mod tasks;

#[cfg(feature = "browser")]
mod ui;

#[cfg(feature = "cli")]
mod runtime;

#[cfg(feature = "cli")]
mod cli;

#[cfg(test)]
mod testing;

pub use chess::notation::{Error, ErrorKind, Language, PositionBuilder};
pub use chess::rules::{
    Bitboard, BitboardIter, Color, Ending, Mating, Move, MoveList, Piece, Position, Role, Square, Wing,
};
pub use finding::{Code, Finding, Severity};
pub use game::{BorrowedGame, Game, Node, NodeId, Opening, ParallelMap, Place, Reader, Tags};
pub use pgn::replay::Status;
pub use pgn::syntax::{Evaluation, GameResult, Marking, MarkingColor};

/// The entry point of the `chesstool` binary, and no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;

/// The entry points of the modules that web pages carry, and no part of the library's interface.
#[cfg(feature = "browser")]
#[doc(hidden)]
pub use ui::browser::{BoardRules, TableRules};

#[cfg(fuzzing)]
#[doc(hidden)]
pub use chess::notation::invariants::check_variants;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use formats::import::invariants::check_table;
/// What must hold for any input, for the targets in `fuzz/`.
#[cfg(fuzzing)]
#[doc(hidden)]
pub use pgn::replay::invariants::check_reading;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use query::conditions::invariants::check_condition;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use runtime::engine::invariants::check_engine_output;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use runtime::index::invariants::check_index;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use tasks::repair::invariants::check_rewriting;
