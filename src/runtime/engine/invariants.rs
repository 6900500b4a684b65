//! What must hold for anything that an engine writes.

use super::protocol::{Message, read};
use super::search_report::SearchReport;
use crate::chess::rules::Position;

/// Reads the text as an engine's answer in the starting position, and checks that the lines which are kept are legal.
pub fn check_engine_output(text: &str) {
    let start = Position::new();
    let mut report = SearchReport::new(start);
    for line in text.lines() {
        match read(line) {
            Some(Message::Info(info)) => report.add(&info),
            Some(Message::Offer(option)) => _ = option.accepted(line),
            _ => {}
        }
    }
    let lines = report.into_lines(start.legal_moves()[0]).lines;
    assert!(!lines.is_empty());
    for evaluated in lines {
        assert!(!evaluated.line.is_empty());
        assert!(evaluated.line.into_iter().try_fold(start, |position, played| position.play(played)).is_ok());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    const WORDS: [&str; 21] = [
        "multipv",
        "\ninfo",
        "\ninfo score cp 5 pv",
        "depth",
        "nodes",
        "score",
        "cp",
        "mate",
        "lowerbound",
        "pv",
        "e2e4",
        "e7e5",
        "0000",
        "-2147483648",
        "4294967295",
        "3",
        "\noption name",
        "type",
        "combo",
        "var",
        "spin",
    ];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_words_leave_a_legal_line(words in prop::collection::vec(prop::sample::select(&WORDS[..]), 0..40)) {
            super::check_engine_output(&words.join(" "));
        }
    }
}
