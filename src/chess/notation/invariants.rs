//! What must hold of any position of a variant. The property tests and the fuzzer share it.

use super::read_fen;
use crate::chess::rules::{Position, Rules};

fn position_of(fen: &str, rules: Rules) -> Option<Position> {
    read_fen(fen.as_bytes(), rules).and_then(|fen| fen.position()).ok()
}

/// Panics unless a position's FEN reads back, and each of its legal moves reads back from SAN and from UCI.
fn check_position(position: &Position) {
    let fen = position.fen();
    // A counter may outgrow the digits that are read, and the pockets their limit.
    if fen.len() < 100 && position.halfmove_clock().max(position.move_number()) < 1_000_000_000 {
        assert_eq!(position_of(&fen, position.rules()).map(|read| read.fen()), Some(fen));
    }
    for played in position.legal_moves() {
        assert_eq!(position.parse_san(&position.san(played).unwrap()), Ok(played));
        assert_eq!(position.parse_uci(&position.uci(played)), Ok(played));
    }
}

/// Under each variant's rules, starts from `fen` or else from the usual position, and plays those of `words` that are
/// accepted. Panics unless each of those is legal, and each position on the way is sound.
pub fn check_variants(fen: &str, words: &str) {
    for &rules in &Rules::ALL[1..] {
        let mut position = position_of(fen, rules).unwrap_or(Position::start_of(rules));
        check_position(&position);
        for word in words.split(' ') {
            let Ok(played) = position.parse_san(word) else { continue };
            assert!(played.is_null() || position.legal_moves().contains(&played));
            position = position.after(played);
            check_position(&position);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use shakmaty::variant::{Variant, VariantPosition};
    use shakmaty::{CastlingMode, EnPassantMode, KnownOutcome, Position as _};

    use super::*;
    use crate::chess::rules::{Color, VariantEnd};
    use crate::testing::seeded;

    /// Each variant's rules, shakmaty's name for them, and a start from which its own rules soon come into play.
    const VARIANTS: [(Rules, Variant, &str); 7] = [
        (Rules::Crazyhouse, Variant::Crazyhouse, "1r2k1r1/P1p3P1/8/3Q~4/3n~4/8/p3P2p/1R2K1R1[BPnp] w KQkq -"),
        (Rules::Atomic, Variant::Atomic, "4n3/2p5/8/3P4/8/8/2k4P/rR4KR w KQ -"),
        (Rules::Antichess, Variant::Antichess, "k7/1P1p3P/8/4P3/2p5/8/1P3p2/K2K4 w - -"),
        (Rules::Horde, Variant::Horde, "r3k3/8/8/8/1p1p4/2p5/8/PPP1P3 w q -"),
        (Rules::ThreeCheck, Variant::ThreeCheck, "r3k2r/1q6/8/8/8/8/6Q1/R3K2R w KQkq - 2+3"),
        (Rules::KingOfTheHill, Variant::KingOfTheHill, "8/8/2k5/6r1/1R6/5K2/8/8 w - -"),
        (Rules::RacingKings, Variant::RacingKings, "8/1k4K1/8/8/8/8/2bnNB2/r6R w - -"),
    ];

    fn sorted(texts: impl Iterator<Item = String>) -> Vec<String> {
        let mut texts = Vec::from_iter(texts);
        texts.sort();
        texts
    }

    fn assert_agrees(ours: &Position, theirs: &VariantPosition) {
        let fen = ours.fen();
        let our_moves = ours.legal_moves().into_iter().map(|played| {
            let san = ours.san(played).unwrap();
            san.trim_end_matches(['+', '#']).replace("P@", "@")
        });
        let their_moves =
            theirs.legal_moves().into_iter().map(|own| shakmaty::san::San::from_move(theirs, own).to_string());
        assert_eq!(sorted(our_moves), sorted(their_moves), "{fen}");
        assert_eq!(ours.is_check(), theirs.is_check(), "{fen}");
        let their_end = theirs.variant_outcome().known().map(|outcome| match outcome {
            KnownOutcome::Decisive { winner } => VariantEnd::Won(winner.fold_wb(Color::White, Color::Black)),
            KnownOutcome::Draw => VariantEnd::Drawn,
        });
        assert_eq!(ours.variant_end(), their_end, "{fen}");
        assert!(!ours.is_drawn_by_material() || theirs.is_insufficient_material(), "{fen}");
        let their_fen = shakmaty::fen::Fen::from_position(theirs, EnPassantMode::Legal).to_string();
        assert_eq!(
            position_of(&their_fen, ours.rules()).map(|own| own.identity()),
            Some(ours.identity()),
            "{their_fen}"
        );
    }

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn random_games_agree_with_shakmaty(choices in prop::collection::vec(any::<Index>(), 120), is_set_up: bool) {
            for (rules, variant, set_up) in VARIANTS {
                let mut ours = if is_set_up { position_of(set_up, rules).unwrap() } else { Position::start_of(rules) };
                let mut theirs = VariantPosition::new(variant);
                if is_set_up {
                    let setup = set_up.parse::<shakmaty::fen::Fen>().unwrap().into_setup();
                    theirs = VariantPosition::from_setup(variant, setup, CastlingMode::Chess960).unwrap();
                }
                for choice in &choices {
                    assert_agrees(&ours, &theirs);
                    check_position(&ours);
                    let moves = ours.legal_moves();
                    let Some(&played) = moves.get(choice.index(moves.len().max(1))) else { break };
                    let uci: shakmaty::uci::UciMove = ours.uci(played).parse().unwrap();
                    theirs.play_unchecked(uci.to_move(&theirs).unwrap());
                    ours = ours.after(played);
                }
            }
        }
    }

    #[test]
    fn null_moves_and_refused_moves_leave_every_variant_sound() {
        check_variants("", "-- e4 d5 -- -- exd5 Qxd5 P@e4 K@e3 O-O Kg3 -- e1e3 Bb5 N@f3");
    }
}
