//! Games of random legal moves, generated from a fixed seed, which the benchmarks share.

use chesstool::{Color, Position};

/// Each position of a game, with the move played from it in SAN.
pub type Game = Vec<(Position, String)>;

pub fn random_games() -> Vec<Game> {
    let mut state = 1_u64;
    let mut game = || {
        let mut position = Position::new();
        let mut steps = Vec::new();
        while steps.len() < 80 && position.ending().is_none() {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let moves = position.legal_moves();
            let played = moves[(state >> 33) as usize % moves.len()];
            steps.push((position, position.san(played).unwrap()));
            position = position.play(played).unwrap();
        }
        steps
    };
    (0..2000).map(|_| game()).collect()
}

/// Writes the games as PGN. `after` returns the text that follows a move, given the move's number and its SAN.
pub fn pgn(games: &[Game], after: impl Fn(&str, &str) -> String) -> String {
    let step = |(position, san): &(Position, String)| {
        let number = format!("{}{}", position.move_number(), if position.turn() == Color::White { "." } else { "..." });
        format!("{number} {san} {}", after(&number, san))
    };
    let tags = "[Event \"Benchmark\"]\n[Date \"2024.01.01\"]\n[White \"A\"]\n[Black \"B\"]\n[Result \"*\"]\n\n";
    games.iter().map(|game| format!("{tags}{}*\n\n", game.iter().map(step).collect::<String>())).collect()
}
