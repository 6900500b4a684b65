//! Prints how many instructions each command runs for a ply, counted by valgrind's callgrind. Unlike a time, the count
//! is the same in every run, so it shows a change of one percent.
//!
//!     cargo bench --bench instructions

mod random_games;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use random_games::{pgn, random_games};

const COMMANDS: [&str; 11] = [
    "validate",
    "stats",
    "fix",
    "filter --count --where P@c4,e4=2",
    "convert --to uci",
    "convert --to pgn",
    "convert --to jsonl",
    "convert --to parquet",
    "positions",
    "positions --to csv",
    "positions --to parquet",
];

fn instructions(command: &str, input: &Path) -> io::Result<f64> {
    let profile = input.with_extension("callgrind");
    Command::new("valgrind")
        .args(["--tool=callgrind", &format!("--callgrind-out-file={}", profile.display())])
        .args([env!("CARGO_BIN_EXE_chesstool"), "-j", "1"])
        .args(command.split(' '))
        .arg(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .map_err(|error| io::Error::other(format!("cannot run valgrind: {error}")))?;
    let profile = fs::read_to_string(profile)?;
    let total = profile.lines().find_map(|line| line.strip_prefix("summary: ")?.parse().ok());
    total.ok_or_else(|| io::Error::other("callgrind gave no count"))
}

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let games = random_games();
    let plies = games.iter().map(Vec::len).sum::<usize>() as f64;
    let write = |name: &str, text: String| {
        let path = folder.path().join(name);
        fs::write(&path, text).map(|()| path)
    };
    let bare = write("bare.pgn", pgn(&games, |_, _| String::new()))?;
    let clocks = write("clocks.pgn", pgn(&games, |_, _| "{ [%clk 0:03:00] } ".to_owned()))?;
    let one_game = write("one.pgn", pgn(&games[..1], |_, _| String::new()))?;

    println!("{:36}{:>8}{:>8}", "Instructions a ply", "bare", "clocks");
    for command in COMMANDS {
        // What a run costs whatever its input is left out.
        let start_up = instructions(command, &one_game)?;
        let per_ply = |input| instructions(command, input).map(|total| (total - start_up) / plies);
        println!("{command:36}{:8.0}{:8.0}", per_ply(&bare)?, per_ply(&clocks)?);
    }
    Ok(())
}
