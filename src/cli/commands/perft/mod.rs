//! The `perft` command, which counts legal move sequences.

mod suite;

use std::io::Write;
use std::path::PathBuf;

use crate::chess::notation::Language;
use crate::chess::rules::perft;
use crate::cli::arguments::{OutputArgs, PositionArgs, RulesArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::check_extension;
use crate::cli::help::examples;
use crate::cli::option_values;
use crate::runtime::io::InOrder;
use crate::sorting::SharedSort;

/// Count the legal move sequences of a given length, to test a move generator
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "perft 5",
    "perft 3 \"4k3/8/8/8/8/8/8/4K2R w K\" --divide",
    "perft 4 --suite counts.epd",
]))]
pub(crate) struct Arguments {
    /// The length in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=32))]
    depth: u32,

    /// The position, or - for standard input [default: the usual start]
    #[arg(value_name = "FEN")]
    source: Vec<String>,

    #[command(flatten)]
    position: PositionArgs,

    #[command(flatten)]
    rules: RulesArgs,

    /// First give the count for each legal move
    #[arg(long)]
    divide: bool,

    /// Check the counts of each line of this file, such as `FEN ;D1 20 ;D2 400`, up to the length
    #[arg(long, value_name = "FILE", conflicts_with_all = ["source", "fen", "moves", "divide"])]
    suite: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    if let Some(file) = &arguments.suite {
        return suite::run(file, arguments, console);
    }
    let fen = match &arguments.position.fen {
        Some(fen) => fen.clone(),
        None if arguments.source == ["-"] => std::io::read_to_string(std::io::stdin())?,
        None => arguments.source.join(" "),
    };
    if fen.lines().filter(|line| line.contains('/')).count() > 1 {
        return Err(Failure::new("perft counts from one position; --suite FILE checks the counts of many"));
    }
    let rules = option_values::rules_of(&fen, arguments.rules.usual);
    let position = arguments.position.play_from(&fen, rules, &Language::ENGLISH, console)?.last_position();
    check_extension(arguments.output.path(), "text", console);
    let mut out = console.output(arguments.output.path())?;
    let mut total = u64::from(arguments.depth == 0);
    if let Some(depth) = arguments.depth.checked_sub(1) {
        let mut moves = position.legal_moves();
        moves.shared_sort_by_key(|&played| position.uci(played));
        let mut counting = InOrder::new(moves.len());
        for &played in &moves {
            counting.push(move || perft(&position.after(played), depth));
        }
        for (&played, count) in moves.iter().zip(std::iter::from_fn(|| counting.pop())) {
            total += count;
            if arguments.divide {
                writeln!(out, "{}: {count}", position.uci(played))?;
            }
        }
    }
    writeln!(out, "{total}")?;
    out.commit()?;
    Ok(Exit::Success)
}
