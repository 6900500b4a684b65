//! The `index` command, which writes an index beside each PGN file.

use std::path::{Path, PathBuf};

use crate::cli::arguments::GameArgs;
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::listener::ConsoleListener;
use crate::cli::plan::Reading;
use crate::finding::{counted, grouped};
use crate::runtime::index::{Index, index_path};
use crate::runtime::io::{Input, Inputs, NotSeekable};
use crate::runtime::pipeline::{Indexed, IndexingFailure, build_index};

/// Index PGN files, so that positions and players are found at once
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["index master.pgn", "index dumps/", "explore master.pgn --moves \"e4 c5\""]))]
pub(crate) struct Arguments {
    /// Files or folders of PGN, plain or packed by pzstd. Each stays as it is, and gets a FILE.ctx beside it that every
    /// command then uses
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Build an index again even if it is fresh
    #[arg(long)]
    force: bool,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let mut exit = Exit::Success;
    let mut fresh = 0;
    for input in Inputs::find(&arguments.files).0 {
        let indexed = match &input {
            Input::File(path) | Input::InFolder(path, _) if !arguments.force && is_fresh(path) => {
                fresh += 1;
                continue;
            }
            Input::File(path) | Input::InFolder(path, _) => index_file(path, console),
            Input::Unreadable(path, error) => Err(Failure::new(format!("cannot read {}: {error}", path.display()))),
            Input::Stdin | Input::Argument { .. } => Err(not_a_file("standard input")),
        };
        exit = exit.max(indexed.unwrap_or_else(|failure| failure.report(console, |_| String::new())));
    }
    if fresh > 0 {
        console.tell(&format!("{} had a fresh index already.", counted(fresh, "file")));
    }
    Ok(exit)
}

fn is_fresh(path: &Path) -> bool {
    matches!(Index::open(path), Ok(Some(_)))
}

fn not_a_file(name: &str) -> Failure {
    Failure::new(format!(
        "{name} cannot be indexed, because it is not a file; save the games with `chesstool filter -o`"
    ))
}

fn index_file(path: &Path, console: &Console) -> CommandResult {
    let name = path.display().to_string();
    let metadata = path.metadata().map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
    if !metadata.is_file() {
        return Err(not_a_file(&name));
    }
    let plan = Reading::from(&GameArgs::default()).resolve(console)?;
    console.start_progress(Some(metadata.len()));
    let built = build_index(path, plan, &mut ConsoleListener::new(console));
    console.hide_progress();
    let index = index_path(path).display().to_string();
    let reason = match built {
        Ok(indexed) => return Ok(report(&name, &index, &indexed, console)),
        Err(IndexingFailure::Reported) => return Ok(Exit::JobNotDone),
        Err(IndexingFailure::NoGames) => {
            console.warning(&format!("{name} has no game to index"));
            return Ok(Exit::Success);
        }
        Err(IndexingFailure::Unreadable(error)) => return Err(Failure::new(format!("cannot read {name}: {error}"))),
        Err(IndexingFailure::Unwritable(error)) => return Err(Failure::new(format!("cannot write {index}: {error}"))),
        Err(IndexingFailure::NameIsTaken) => format!("{index} exists and is no index; move it or delete it first"),
        Err(IndexingFailure::Changed) => "it changed while it was being read; try again once it is complete".to_owned(),
        Err(IndexingFailure::NotSeekable(kind)) => advice_for(kind, &name),
    };
    Err(Failure::new(format!("{name} cannot be indexed, because {reason}")))
}

fn advice_for(kind: NotSeekable, name: &str) -> String {
    let (reason, command, output) = match kind {
        NotSeekable::Packed => ("it can only be unpacked from its start", "filter", "NEW.pgn.zst"),
        NotSeekable::Utf16 => ("it is UTF-16", "filter", "NEW.pgn"),
        NotSeekable::Table => ("it is a table", "convert", "NEW.pgn"),
        NotSeekable::Positions => ("it holds positions and no games", "convert", "NEW.pgn"),
    };
    format!("{reason}; `chesstool {command} {name} -o {output}` writes a file that can be")
}

/// Errors in the games do not set the status, since the index is whole all the same.
fn report(name: &str, index: &str, Indexed { totals, games, bytes }: &Indexed, console: &Console) -> Exit {
    let size = indicatif::DecimalBytes(*bytes);
    console.tell(&format!("Indexed {} of {name} in {index} ({size}).", counted(*games, "game")));
    if *games < totals.games {
        console.warning(&format!(
            "game {} of {name} is too large to read, or follows too much other text, so every search reads the file \
             from there on",
            grouped(games + 1)
        ));
    }
    if totals.invalid > 0 {
        let games = counted(totals.invalid, "game");
        console.tell(&format!("Found errors in {games}; only their legal moves are indexed."));
    }
    Exit::Success
}
