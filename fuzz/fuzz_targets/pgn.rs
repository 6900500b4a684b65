//! Any bytes as a file of games.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    chesstool::check_reading(text);
    // The vector searches, and certainty about a game's end, need text ahead.
    chesstool::check_reading(&[text, b"\n\n[Event \"Next\"]\n\n*\n;", &[b'.'; 1100]].concat());
    chesstool::Reader::new(text).for_each(drop);
});
