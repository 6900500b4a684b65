//! The options of `play`.

use std::path::PathBuf;

use crate::chess::rules::Color;
use crate::cli::arguments::{PositionArgs, TextArgs, parse_game_numbers};
use crate::cli::engine_options::EngineArgs;
use crate::cli::help::examples;
use crate::cli::option_values;
use crate::query::Ranges;

/// Play a game: two people at one terminal or web page, or one against an engine
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "play -o game.pgn",
    "play game.pgn -o game.pgn",
    "play --tournament",
    "play -o board.html",
    "play --engine stockfish --elo 1500 --as black",
]))]
pub(crate) struct Arguments {
    /// A FEN to start from, or a saved game to go on with [default: the usual start]
    #[arg(value_name = "FEN|FILE")]
    pub(super) source: Vec<String>,

    #[command(flatten)]
    pub(super) position: PositionArgs,

    /// FIDE's rules: touch-move, no undo, a second illegal move loses, and draws are claimed
    #[arg(long)]
    pub(super) tournament: bool,

    /// Save the game here after every change; a .html file is a board for a browser instead
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,

    /// Which game of the file to go on with
    #[arg(long, value_name = "N", value_parser = parse_game_numbers)]
    pub(super) games: Option<Ranges>,

    /// The name of the player with White
    #[arg(long, value_name = "NAME")]
    pub(super) white: Option<String>,

    /// The name of the player with Black
    #[arg(long, value_name = "NAME")]
    pub(super) black: Option<String>,

    /// Print a board after each move, instead of filling the terminal
    #[arg(long)]
    pub(super) plain: bool,

    /// Draw figurines instead of letters, with --plain
    #[arg(long)]
    pub(super) unicode: bool,

    #[command(flatten)]
    pub(super) engine: EngineArgs,

    /// The rating at which the engine plays
    #[arg(long, value_name = "N", requires = "engine", help_heading = "Engine")]
    pub(super) elo: Option<u32>,

    /// Your side against the engine [default: the one that a saved game leaves you, or white]
    #[arg(long = "as", value_name = "SIDE", requires = "engine", help_heading = "Engine")]
    #[arg(value_parser = option_values::color(), ignore_case = true)]
    pub(super) side: Option<Color>,

    #[command(flatten)]
    pub(super) text: TextArgs,
}

impl Arguments {
    /// The FEN that a new game starts from, which is empty for the usual start. `None` if the game comes from a file.
    pub(super) fn typed_start(&self) -> Option<String> {
        self.position.typed_fen(&self.source).or(self.source.is_empty().then(String::new))
    }
}
