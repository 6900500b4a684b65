//! Counts the captures in the games on standard input, on every core.
//!
//!     cargo run --release --example count_captures < testdata/games.pgn

use chesstool::{Game, Reader};

fn captures(game: Game) -> usize {
    game.plies().filter(|(position, played)| position.is_capture(*played)).count()
}

fn main() -> std::io::Result<()> {
    let total: std::io::Result<usize> = Reader::new(std::io::stdin().lock()).map_in_parallel(captures).sum();
    println!("{}", total?);
    Ok(())
}
