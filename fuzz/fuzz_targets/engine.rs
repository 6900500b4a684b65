//! Any text as what an engine writes.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| chesstool::check_engine_output(text));
