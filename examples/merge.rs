//! Merges the first two games on standard input into one tree, and prints it.
//!
//!     cargo run --example merge < testdata/games.pgn

use chesstool::Reader;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut games = Reader::new(std::io::stdin().lock());
    let (Some(first), Some(second)) = (games.next(), games.next()) else { return Err("two games are needed".into()) };
    let mut merged = first?;
    merged.merge(&second?)?;
    Ok(merged.write_pgn(std::io::stdout().lock())?)
}
