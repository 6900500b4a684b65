//! Any bytes through `fix` and the export format.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| chesstool::check_rewriting(text));
