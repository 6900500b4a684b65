//! Any edits to an index, made so that its checksums still pass.
#![no_main]

libfuzzer_sys::fuzz_target!(|edits: &[u8]| chesstool::check_index(edits));
