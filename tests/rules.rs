//! The library against shakmaty, on seeded random games of standard chess and Chess960.

use chesstool::{Ending, ErrorKind, Position, Reader, Status};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use shakmaty::fen::Fen;
use shakmaty::san::{San, SanError, SanPlus};
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

const STARTS: &[(&str, CastlingMode)] = &[
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", CastlingMode::Standard),
    ("r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 0 9", CastlingMode::Standard),
    ("4k3/PPP3PP/8/8/8/8/ppp3pp/4K3 w - - 0 1", CastlingMode::Standard),
    ("8/2p1p3/8/KP1P3r/1R2p2k/8/3P1PP1/8 w - - 0 1", CastlingMode::Standard),
    ("1n2k1n1/8/8/8/8/8/8/4KB2 w - - 80 60", CastlingMode::Standard),
    ("1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w KQkq - 0 1", CastlingMode::Chess960),
    ("rkrbbnnq/pppppppp/8/8/8/8/PPPPPPPP/RKRBBNNQ w KQkq - 0 1", CastlingMode::Chess960),
    ("qr4kr/8/8/8/8/8/8/QR4KR w KQkq - 0 1", CastlingMode::Chess960),
];

fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

/// Each position of a random game, with the move played from it, and the last position.
fn random_game(start: &str, mode: CastlingMode, choices: &[Index]) -> (Vec<(Chess, shakmaty::Move)>, Chess) {
    let mut position: Chess = start.parse::<Fen>().unwrap().into_position(mode).unwrap();
    let mut steps = Vec::new();
    for choice in choices {
        let moves = position.legal_moves();
        if moves.is_empty() {
            break;
        }
        let rare = moves.iter().find(|played| played.is_castle() || played.is_en_passant());
        let played = *rare.filter(|_| choice.index(2) == 0).unwrap_or(choice.get(&moves));
        steps.push((position.clone(), played));
        position.play_unchecked(played);
    }
    (steps, position)
}

fn ending(steps: &[(Chess, shakmaty::Move)], last: &Chess) -> Option<Ending> {
    let identity = |position: &Chess| fen(position).rsplitn(3, ' ').last().map(str::to_owned);
    let occurrences = 1 + steps.iter().filter(|(position, _)| identity(position) == identity(last)).count();
    let endings = [
        (last.is_checkmate(), Ending::Checkmate),
        (last.is_stalemate(), Ending::Stalemate),
        (last.is_insufficient_material(), Ending::InsufficientMaterial),
        (occurrences >= 5, Ending::FivefoldRepetition),
        (last.halfmoves() >= 150, Ending::SeventyFiveMoves),
        (occurrences >= 3, Ending::ThreefoldRepetition),
        (last.halfmoves() >= 100, Ending::FiftyMoves),
    ];
    endings.iter().find(|(holds, _)| *holds).map(|(_, ending)| *ending)
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn moves_and_their_names_agree((start, mode) in select(STARTS), choices in prop::collection::vec(any::<Index>(), 0..120)) {
        for (theirs, _) in random_game(start, mode, &choices).0 {
            let ours = Position::from_fen(&fen(&theirs)).unwrap();
            let ours = if mode == CastlingMode::Chess960 { ours.into_chess960() } else { ours };
            let mut expected: Vec<_> = theirs.legal_moves().iter().map(|&played| (SanPlus::from_move(theirs.clone(), played).to_string(), played.to_uci(mode).to_string())).collect();
            let mut found: Vec<_> = ours.legal_moves().iter().map(|&played| (ours.san(played).unwrap(), ours.uci(played))).collect();
            expected.sort();
            found.sort();
            prop_assert_eq!(&found, &expected);
            for (san, uci) in found {
                prop_assert_eq!(ours.parse_san(&san).unwrap(), ours.parse_uci(&uci).unwrap());
            }
        }
    }

    #[test]
    fn keys_and_attackers_agree((start, mode) in select(STARTS), choices in prop::collection::vec(any::<Index>(), 99)) {
        for (theirs, played) in random_game(start, mode, &choices).0 {
            // The FEN names the en passant square of every double step, since the key counts it even under a pin.
            let ours: Position = Fen::from_position(&theirs, EnPassantMode::Always).to_string().parse().unwrap();
            if mode == CastlingMode::Standard {
                prop_assert_eq!(ours.key(), theirs.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0);
            }
            let expected = theirs.board().attacks_to(played.to(), theirs.turn(), theirs.board().occupied());
            let found = ours.attackers(played.to().to_string().parse().unwrap(), ours.turn());
            let names = expected.into_iter().map(|square| square.to_string());
            prop_assert!(found.map(|square| square.to_string()).eq(names), "{}", ours);
        }
    }

    #[test]
    fn games_replay_to_the_same_end((start, mode) in select(STARTS), choices in prop::collection::vec(any::<Index>(), 0..300)) {
        let (steps, last) = random_game(start, mode, &choices);
        let moves: Vec<String> = steps.iter().map(|(position, played)| SanPlus::from_move(position.clone(), *played).to_string()).collect();
        let pgn = format!("[Variant \"{mode:?}\"]\n[FEN \"{start}\"]\n\n{} *\n", moves.join(" "));
        let game = Reader::new(pgn.as_bytes()).next().unwrap().unwrap();
        prop_assert_eq!((game.status(), game.final_position().unwrap().fen(), game.ending()), (Status::Valid, fen(&last), ending(&steps, &last)));
        prop_assert!(game.findings().iter().all(|finding| finding.code() == "played-after-end"));
    }

    #[test]
    fn the_same_moves_are_refused((start, mode) in select(STARTS), choices in prop::collection::vec(any::<Index>(), 0..80), tries in prop::collection::vec("[NBRQ][a-h][1-8]", 40)) {
        let theirs = random_game(start, mode, &choices).1;
        let ours = Position::from_fen(&fen(&theirs)).unwrap();
        for written in tries {
            // shakmaty holds a move to its capture mark, and we do not.
            let verdicts = [written.clone(), format!("{}x{}", &written[..1], &written[1..])].map(|san| san.parse::<San>().unwrap().to_move(&theirs));
            let expected = match verdicts {
                [Ok(_), _] | [_, Ok(_)] => None,
                [Err(SanError::IllegalSan), Err(SanError::IllegalSan)] => Some(ErrorKind::IllegalMove),
                _ => Some(ErrorKind::AmbiguousMove),
            };
            prop_assert_eq!(ours.parse_san(&written).err().map(|error| error.kind()), expected, "{}", written);
            let pgn = format!("[Variant \"{mode:?}\"]\n[FEN \"{}\"]\n\n{written} *          \n", fen(&theirs));
            prop_assert_eq!(Reader::new(pgn.as_bytes()).next().unwrap().unwrap().moves().len(), usize::from(expected.is_none()));
        }
    }
}

#[test]
fn a_move_of_another_position_is_refused() {
    let start = Position::new();
    let e4 = start.parse_san("e4").unwrap();
    assert_eq!(start.play(e4).unwrap().play(e4).unwrap_err().kind(), ErrorKind::IllegalMove);
}

#[test]
fn the_reader_counts_lines_across_reads_and_past_a_huge_game() {
    let many = "1. e4 e5 *\r\n".repeat(20_000);
    let pgn = format!("{many}[Event \"Huge\"]\n\n{{{}}} *\n\n[Event \"Last\"]\n\n1. e5 *", "x".repeat(70 << 20));
    let games: Vec<_> = Reader::new(pgn.as_bytes()).map(Result::unwrap).collect();
    let findings: Vec<_> = games
        .iter()
        .flat_map(|game| game.findings())
        .map(|finding| (finding.code(), finding.line(), finding.column()))
        .collect();
    assert_eq!((games.len(), findings), (20_002, vec![("too-large", 20_001, 1), ("illegal-move", 20_007, 4)]));
}

#[test]
fn the_reader_gives_an_error_for_text_that_is_not_pgn() {
    assert!(Reader::new("<html>".as_bytes()).next().unwrap().is_err());
}
