//! Any text as a FEN: what is accepted reads back, and so does every position a move away.
#![no_main]

use chesstool::Position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    chesstool::check_variants(text, "");
    let Ok(position) = Position::from_fen(text) else { return };
    assert_eq!(Position::from_fen(&position.fen()), Ok(position));
    for played in position.legal_moves() {
        assert_eq!(position.parse_san(&position.san(played).unwrap()), Ok(played));
        let after = position.play(played).unwrap();
        // A counter may outgrow the nine digits that are read.
        if after.halfmove_clock().max(after.move_number()) < 1_000_000_000 {
            assert_eq!(Position::from_fen(&after.fen()).unwrap().fen(), after.fen());
        }
    }
});
