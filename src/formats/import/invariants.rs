//! What must hold for any bytes that are read as a table.

use super::{Columns, GameTexts, TextTable};
use crate::finding::Severity;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::{ROW_SEPARATOR, RowFrame};

/// Reads the bytes as CSV and as JSON. Each row must become text of its own, in the order of the table's lines.
pub fn check_table(bytes: &[u8]) {
    let columns = Columns::default();
    for form in [TextTable::Csv, TextTable::Json, TextTable::MoveLists] {
        let Ok(mut rows) = form.rows(bytes, bytes, &columns) else { continue };
        let mut last_line = 0;
        while let Ok(Some(block)) = rows.next_block() {
            let mut made = GameTexts::of(&*block, &columns);
            let _ = made.check_as_first(&columns);
            for doubt in made.doubts.take_untold() {
                assert!(!doubt.to_string().contains(char::is_control), "a doubt must be safe to print");
            }
            for start in memchr::memchr_iter(ROW_SEPARATOR, &made.text) {
                let frame = RowFrame::around(&made.text, start);
                assert!(frame.line > last_line, "a cell has forged the start of a row");
                last_line = frame.line;
                Parser::new(Options::new(Severity::Warning)).read(frame.pgn.of(&made.text), 0, Depth::Annotations);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    const PIECES: [&str; 28] = [
        "moves",
        "pgn",
        "fen",
        "start",
        "result",
        "winner",
        "Date",
        "tags",
        "games",
        "e4",
        "1-0",
        "white",
        "2024-01-02",
        "[White \"?\"]",
        "8/8/8/8/8/8/8/K1k5 w - -",
        ",",
        ",",
        "\n",
        "\"",
        "\"",
        ":",
        "{",
        "}",
        "[",
        "]",
        "null",
        "\u{1e}",
        "\\",
    ];

    proptest! {
        #![proptest_config(Config {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn any_text_is_read_row_by_row(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40)) {
            for start in ["", "pgn,fen,result,winner,Date,tags\n", "{\"data\":[{\"moves\":\"e4\"},"] {
                super::check_table(format!("{start}{}", pieces.concat()).as_bytes());
            }
        }
    }
}
