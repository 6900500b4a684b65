//! Any bytes as CSV, JSON and lists of moves.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| chesstool::check_table(bytes));
