//! Any words as moves: what is accepted is legal, and reads back from its SAN and its UCI.
#![no_main]

use chesstool::Position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    const START: &str = "r3k2r/pPppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q2/PPPBBPpP/R3K2R w KQkq - 0 1";
    chesstool::check_variants(START, text);
    let mut position = Position::from_fen(START).unwrap();
    for word in text.split(' ') {
        if let Ok(played) = position.parse_san(word) {
            assert!(played.is_null() || position.legal_moves().contains(&played));
            assert_eq!(position.parse_san(&position.san(played).unwrap()), Ok(played));
            assert_eq!(position.parse_uci(&position.uci(played)), Ok(played));
            position = position.play(played).unwrap();
        }
    }
});
