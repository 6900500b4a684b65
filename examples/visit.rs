//! Counts a file's games, plies and mates with the visitor, which reads as fast as `chesstool validate -j 1`.
//!
//!     cargo run --release --example visit games.pgn

use std::fs::File;
use std::ops::ControlFlow;
use std::{env, io};

use chesstool::{Ending, Reader, Status};

fn main() -> io::Result<()> {
    let path = env::args().nth(1).ok_or_else(|| io::Error::other("give the name of a PGN file"))?;
    let mut valid = 0;
    let mut plies = 0;
    let mut mates = 0;
    Reader::new(File::open(path)?).visit(|game| {
        valid += usize::from(game.status() == Status::Valid);
        plies += game.moves().len();
        mates += usize::from(game.ending() == Some(Ending::Checkmate));
        ControlFlow::<()>::Continue(())
    })?;
    println!("{valid} valid games, {plies} plies, {mates} mates");
    Ok(())
}
