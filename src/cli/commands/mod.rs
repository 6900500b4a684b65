//! One module for each command, with its options and the code that connects them to the lower layers.

mod analyse;
mod board;
mod completions;
mod convert;
mod dedupe;
mod explain;
mod explore;
mod fen;
mod filter;
mod fix;
mod index;
mod judge;
mod merge;
mod names;
mod perft;
mod play;
mod positions;
mod review;
mod sort;
mod split;
mod standings;
mod stats;
mod validate;
#[cfg(feature = "viewer")]
mod view;

use clap::Subcommand;

use super::console::Console;
use super::exit::CommandResult;

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    Validate(validate::Arguments),
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    Board(board::Arguments),
    Play(play::Arguments),
    Fen(fen::Arguments),
    Judge(judge::Arguments),
    Review(review::Arguments),
    Analyse(analyse::Arguments),
    Convert(convert::Arguments),
    Positions(positions::Arguments),
    Stats(stats::Arguments),
    Standings(standings::Arguments),
    Explore(explore::Arguments),
    Merge(merge::Arguments),
    Filter(filter::Arguments),
    Index(index::Arguments),
    Dedupe(dedupe::Arguments),
    Names(names::Arguments),
    Sort(sort::Arguments),
    Split(split::Arguments),
    Fix(fix::Arguments),
    Perft(perft::Arguments),
    Explain(explain::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    /// Runs the command. `whole` builds clap's description of the whole command line, which `completions` needs.
    pub fn run(self, console: &Console, whole: fn() -> clap::Command) -> CommandResult {
        match self {
            Self::Validate(arguments) => validate::run(&arguments, console),
            #[cfg(feature = "viewer")]
            Self::View(arguments) => view::run(&arguments, console),
            Self::Merge(arguments) => merge::run(&arguments, console),
            Self::Board(arguments) => board::run(&arguments, console),
            Self::Play(arguments) => play::run(&arguments, console),
            Self::Fen(arguments) => fen::run(&arguments, console),
            Self::Judge(arguments) => judge::run(&arguments, console),
            Self::Review(arguments) => review::run(&arguments, console),
            Self::Analyse(arguments) => analyse::run(&arguments, console),
            Self::Convert(arguments) => convert::run(&arguments, console),
            Self::Positions(arguments) => positions::run(&arguments, console),
            Self::Stats(arguments) => stats::run(&arguments, console),
            Self::Standings(arguments) => standings::run(&arguments, console),
            Self::Explore(arguments) => explore::run(&arguments, console),
            Self::Filter(arguments) => filter::run(&arguments, console),
            Self::Index(arguments) => index::run(&arguments, console),
            Self::Dedupe(arguments) => dedupe::run(&arguments, console),
            Self::Names(arguments) => names::run(&arguments, console),
            Self::Sort(arguments) => sort::run(&arguments, console),
            Self::Split(arguments) => split::run(&arguments, console),
            Self::Fix(arguments) => fix::run(&arguments, console),
            Self::Completions(arguments) => completions::run(&arguments, console, whole()),
            Self::Perft(arguments) => perft::run(&arguments, console),
            Self::Explain(arguments) => explain::run(&arguments, console),
        }
    }
}
