//! What the unit tests share.

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

/// A proptest configuration with a fixed seed, so that every run tries the same cases.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Fails if a generated file is stale. With `REGENERATE=1`, rewrites it instead.
pub(crate) fn assert_generated(path: &str, fresh: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("REGENERATE").is_some() {
        std::fs::write(&path, fresh).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(stored.lines().eq(fresh.lines()), "{} is stale: run `REGENERATE=1 cargo test`", path.display());
}

/// Generates an excerpt of the sample games, with fragments of PGN spliced in and bytes cut out.
pub(crate) fn damaged_pgn() -> impl Strategy<Value = Vec<u8>> {
    const SAMPLES: &str = concat!(
        include_str!("../testdata/games.pgn"),
        include_str!("../testdata/annotated.pgn"),
        include_str!("../testdata/variants.pgn"),
        include_str!("../testdata/faults.pgn")
    );
    const PIECES: &[&str] = &[
        "",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "\"",
        "\\",
        ";",
        "\n%",
        "*",
        " 1-0 ",
        "1/2 - 1/2",
        "0-0",
        "O-O-O",
        "--",
        "+",
        "#",
        "!?",
        " +/- ",
        "$",
        "$7",
        "e.p.",
        "=Q",
        "12.",
        "...",
        "…",
        "–",
        "\u{a0}",
        "\u{feff}",
        "\0",
        "é",
        "x",
        "Nd2 ",
        "P@e4 ",
        "\n\n[Event \"?\"]\n",
        "Site \"?\"]\n",
        "\n\nRound two\n\n",
        "(=)",
        " { [%clk 0:03:00] } ",
        ",",
    ];
    let splices = proptest::collection::vec((any::<Index>(), 0..6_usize, proptest::sample::select(PIECES)), 0..12);
    (any::<Index>(), splices).prop_map(|(start, splices)| {
        let starts: Vec<usize> = SAMPLES.match_indices("[Event ").map(|(at, _)| at).collect();
        let mut text: Vec<u8> = SAMPLES.bytes().skip(*start.get(&starts)).take(2500).collect();
        for (place, cut, piece) in splices {
            let at = place.index(text.len());
            text.splice(at..(at + cut.saturating_sub(3)).min(text.len()), piece.bytes());
        }
        text
    })
}
