//! Prints what is wrong with the games on standard input.
//!
//!     cargo run --example findings < testdata/faults.pgn

fn main() -> std::io::Result<()> {
    for game in chesstool::Reader::new(std::io::stdin().lock()) {
        let game = game?;
        for finding in game.findings() {
            println!("{}: {finding}", game.tag("Event").unwrap_or("?").escape_debug());
        }
    }
    Ok(())
}
