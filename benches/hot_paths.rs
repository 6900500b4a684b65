//! The hot paths, on games generated from a fixed seed.

mod random_games;

use std::hint::black_box;

use chesstool::{Position, Reader};
use criterion::{Criterion, Throughput};
use random_games::{pgn, random_games};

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
