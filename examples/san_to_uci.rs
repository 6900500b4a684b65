//! Plays the moves given as arguments, and prints each in UCI with the position after it.
//!
//!     cargo run --example san_to_uci e4 e5 Nf3

use chesstool::{Error, Position};

fn main() -> Result<(), Error> {
    let mut position = Position::new();
    for san in std::env::args().skip(1) {
        let played = position.parse_san(&san)?;
        let uci = position.uci(played);
        position = position.play(played)?;
        println!("{uci} {}", position.fen());
    }
    Ok(())
}
