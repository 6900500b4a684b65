//! The command line: the only layer that prints, or chooses an exit status.

mod arguments;
mod books;
mod commands;
mod console;
mod engine_options;
mod exit;
mod file_names;
mod findings;
mod guesses;
mod help;
mod hints;
mod listener;
mod option_values;
mod outputs;
mod plan;
mod records;
mod reference;
mod report_text;
mod reports;
mod scene;
mod session;
#[cfg(feature = "viewer")]
mod terminal;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::finding::printable;
use commands::Command;
use console::Console;
use exit::Failure;
use guesses::Correction;

/// Check, repair, search, see, review and convert chess games in PGN, and positions in FEN
///
/// Commands read files, folders or standard input: PGN or tables, plain or compressed. They use every core, and
/// their output follows the order of the input. `chesstool COMMAND --help` lists a command's options.
///
/// The exit status is 0 if all is well, 1 if the input has errors, and 2 if the job could not be done.
#[derive(Debug, Parser)]
#[command(name = "chesstool", version, max_term_width = 100, after_help = help::examples(&[
    "validate games.pgn",
    "view games.pgn --theme greek-gift",
    "review mine.pgn --player NAME --engine stockfish",
    "convert --to uci --moves \"e4 e5 Nf3\"",
    "stats lichess_db.pgn.zst",
]))]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Worker threads [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", global = true, help_heading = "General", display_order = 900)]
    threads: Option<NonZeroUsize>,

    /// When to use colour; auto respects NO_COLOR
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        global = true,
        help_heading = "General",
        display_order = 901
    )]
    color: clap::ColorChoice,

    /// Show no progress, summary or counts
    #[arg(short, long, global = true, help_heading = "General", display_order = 902)]
    quiet: bool,
}

/// More threads than this could only waste memory.
const MAX_THREADS: usize = 1024;

/// Runs the command that the process's arguments give.
pub fn run_command_line() -> ExitCode {
    let Cli { command, threads, color, quiet } = match parse_arguments() {
        Ok(cli) => cli,
        Err(Correction { mistake, lines }) => {
            let console = Console::new(clap::ColorChoice::Auto, false);
            console.error(&format!("{mistake}; you may have meant:"));
            lines.iter().for_each(|line| console.print_to_stderr(&format!("  {}", printable(line))));
            return exit::Exit::JobNotDone.into();
        }
    };
    let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    crate::runtime::io::set_threads(threads.min(MAX_THREADS));
    let console = Console::new(color, quiet);
    #[cfg(feature = "parquet")]
    blame_damaged_parquet(Console::new(color, quiet));
    let outcome = command.run(&console, command_line);
    console.hide_progress();
    outcome.unwrap_or_else(|failure: Failure| failure.report(&console, usage)).into()
}

/// Parses the process's arguments. A well-known mistake gives its correction, and any other ends the process with
/// clap's own message.
fn parse_arguments() -> Result<Cli, Correction> {
    let typed = Vec::from_iter(std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()));
    // An option that the short help hides is still parsed, so it does no harm if this `-h` is only a value.
    let asks_short_help = typed.iter().any(|word| word == "-h");
    let mut whole = if asks_short_help { help::shortened(command_line()) } else { command_line() };
    let parsed =
        whole.try_get_matches_from_mut(std::env::args_os()).and_then(|matches| Cli::from_arg_matches(&matches));
    match parsed {
        Ok(cli) => guesses::for_moves_as_files(&typed, &whole).map_or(Ok(cli), Err),
        Err(error) if error.use_stderr() => {
            Err(guesses::for_refused(&typed, &command_line()).unwrap_or_else(|| error.exit()))
        }
        Err(help) => help.exit(),
    }
}

/// The Parquet decoder may panic on a damaged file, and a panic aborts the process, so it cannot be caught. This
/// installs a panic hook that reports the damaged file and exits.
#[cfg(feature = "parquet")]
fn blame_damaged_parquet(console: Console) {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let Some(file) = crate::formats::import::file_being_decoded() else { return report(panic) };
        console.error(&format!("cannot read {file}: this Parquet file is damaged"));
        std::process::exit(exit::Exit::JobNotDone as i32);
    }));
}

fn command_line() -> clap::Command {
    help::reworded(Cli::command())
}

fn usage(command: &str) -> String {
    let mut cli = help::shortened(command_line());
    cli.build();
    cli.find_subcommand_mut(command).map(|command| command.render_help().ansi().to_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_pages_are_those_of_the_options() {
        let mut cli = super::command_line().disable_help_subcommand(true);
        cli.build();
        for command in [&cli].into_iter().chain(cli.get_subcommands()) {
            let manual = clap_mangen::Man::new(command.clone()).source("chesstool").manual("chesstool manual");
            let mut page = Vec::new();
            manual.render(&mut page).unwrap();
            // clap_mangen files the end of the help under EXTRA, as one paragraph.
            let page = String::from_utf8(page)
                .unwrap()
                .replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n.nf\n")
                .replace("\n.SH VERSION", "\n.fi\n.SH VERSION");
            crate::testing::assert_generated(&format!("man/{}", manual.get_filename()), &page);
        }
    }
}
