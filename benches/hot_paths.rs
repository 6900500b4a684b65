//! The hot paths, on games generated from a fixed seed.

use std::hint::black_box;

use chesstool::{Color, Position, Reader};
use criterion::{Criterion, Throughput};

/// Each position of a game, with the move played from it in SAN.
type Game = Vec<(Position, String)>;

fn random_games() -> Vec<Game> {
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
fn pgn(games: &[Game], after: impl Fn(&str, &str) -> String) -> String {
    let step = |(position, san): &(Position, String)| {
        let number = format!("{}{}", position.move_number(), if position.turn() == Color::White { "." } else { "..." });
        format!("{number} {san} {}", after(&number, san))
    };
    let tags = "[Event \"Benchmark\"]\n[Date \"2024.01.01\"]\n[White \"A\"]\n[Black \"B\"]\n[Result \"*\"]\n\n";
    games.iter().map(|game| format!("{tags}{}*\n\n", game.iter().map(step).collect::<String>())).collect()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let games = random_games();

    let mut reading = criterion.benchmark_group("read");
    for (name, text) in [
        ("bare", pgn(&games, |_, _| String::new())),
        ("clocks", pgn(&games, |_, _| "{ [%clk 0:03:00] } ".to_owned())),
        ("variations", pgn(&games, |number, san| format!("$1 ({number} {san}) "))),
    ] {
        reading.throughput(Throughput::Bytes(text.len() as u64));
        reading.bench_function(name, |bencher| bencher.iter(|| Reader::new(black_box(text.as_bytes())).count()));
    }
    reading.finish();

    let steps = games[..50].concat();
    let mut positions = criterion.benchmark_group("position");
    positions.throughput(Throughput::Elements(steps.len() as u64));
    let mut each = |name: &str, work: fn(&Position, &str) -> usize| {
        positions.bench_function(name, |bencher| {
            bencher.iter(|| steps.iter().map(|(position, san)| work(black_box(position), san)).sum::<usize>())
        });
    };
    each("legal_moves", |position, _| position.legal_moves().len());
    each("parse_san", |position, san| usize::from(position.parse_san(san).is_ok()));
    each("fen", |position, _| position.fen().len());
    positions.finish();
    criterion.final_summary();
}
