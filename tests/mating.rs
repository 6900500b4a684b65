//! Who can still mate: no verdict may be one that play disproves.

use chesstool::{Color, Ending, Mating, Move, Position};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

const NODES: u32 = 1_000_000;
const SIDES: [Color; 2] = [Color::White, Color::Black];

/// These have flawed walls, cramped kings or few pieces, where the tests for dead positions have most to say.
const CRAMPED: &[&str] = &[
    "4k3/8/8/p1p1p1p1/P1P1P1P1/8/7P/4K3 w - -",
    "2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/1B2K3 w - -",
    "4k3/1p3p2/8/p1p3pp/P1P3PP/8/1P3P2/4K3 w - -",
    "k7/1p6/1P6/8/8/6p1/6P1/4B2K w - -",
    "7k/6p1/6P1/8/8/1p6/1P6/K7 w - -",
    "7k/5K2/8/8/8/8/6pP/6N1 w - -",
    "k7/2K5/8/8/8/8/1r6/2Q5 w - -",
    "5rkr/5ppp/8/8/8/8/PPP5/RKR5 w CAhf -",
];

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

fn winner(last: &Position) -> Option<Color> {
    (last.ending() == Some(Ending::Checkmate)).then(|| !last.turn())
}

fn after(start: Position, line: &[Move]) -> Position {
    line.iter().fold(start, |position, &played| position.play(played).unwrap())
}

/// The moves are random, except that a mate is always given.
fn random_game(start: Position, choices: &[Index]) -> Vec<Position> {
    let mut game = vec![start];
    for choice in choices {
        let last = game[game.len() - 1];
        let next = Vec::from_iter(last.legal_moves().into_iter().map(|played| after(last, &[played])));
        if next.is_empty() {
            break;
        }
        game.push(*next.iter().find(|next| next.is_check() && winner(next).is_some()).unwrap_or(choice.get(&next)));
    }
    game
}

#[test]
fn no_position_that_went_on_to_mate_is_called_dead() {
    let config = Config { cases: 600, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
    let mates = std::cell::Cell::new(0);
    proptest!(config, |(start in select(CRAMPED), choices in prop::collection::vec(any::<Index>(), 300))| {
        let game = random_game(position(start), &choices);
        if let Some(winner) = winner(&game[game.len() - 1]) {
            mates.set(mates.get() + 1);
            for earlier in &game {
                prop_assert!(!earlier.cannot_mate(winner), "{earlier}");
                prop_assert_ne!(earlier.ending(), Some(Ending::DeadPosition));
                prop_assert_ne!(earlier.search_for_mate(winner, 40), Mating::Impossible, "{}", earlier);
            }
        }
    });
    assert!(mates.get() > 100, "only {} games ended in mate", mates.get());
}

#[test]
fn each_side_gets_a_line_that_mates_or_a_proof_that_none_does() {
    for (fen, can_mate, is_seen_at_once) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", [true, true], false),
        ("7k/6Q1/8/8/8/8/8/K7 b - -", [false, false], true),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/2B1K3 w - -", [true, true], false),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w - -", [false, false], true),
        // No move of Black's leaves White one.
        ("8/8/8/8/8/1p6/pP1k4/K7 b - -", [false, false], true),
        // The wall holds only if the pawn cannot be taken en passant.
        ("4k3/8/4p3/p1p1Pp1p/P1P2P1P/8/8/4K3 w - f6", [true, true], false),
        ("4k3/8/4p3/p1p1Pp1p/P1P2P1P/8/8/4K3 w - -", [false, false], true),
        // A knight mates only with the help of a blocker, which the pawn must first become.
        ("4k3/7p/8/8/8/8/8/1N2K3 w - -", [true, true], false),
        ("4k3/8/8/8/8/8/r7/2B1K3 w - -", [false, true], true),
        // The wall is not yet closed.
        ("4k3/8/p5p1/2p1p3/P1P1P1P1/8/8/4K3 b - -", [true, true], false),
    ] {
        let start = position(fen);
        for (side, can_mate) in SIDES.into_iter().zip(can_mate) {
            match start.search_for_mate(side, NODES) {
                Mating::Possible(line) => {
                    assert_eq!((can_mate, winner(&after(start, &line))), (true, Some(side)), "{fen}")
                }
                verdict => assert_eq!((can_mate, verdict), (false, Mating::Impossible), "{fen}"),
            }
            assert_eq!(start.cannot_mate(side), is_seen_at_once && !can_mate, "{fen}");
        }
    }
}

#[test]
fn a_search_that_runs_out_says_so() {
    assert_eq!(Position::new().search_for_mate(Color::White, 10), Mating::Unknown);
}
