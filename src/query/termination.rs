//! How a game ended off the board, however its Termination tag words it.

use crate::pgn::GameResult;

pub(super) const OFF_THE_BOARD: [&str; 6] = ["time", "resignation", "agreement", "abandoned", "adjudication", "other"];

pub(super) fn classify(tag: &[u8], outcome: GameResult) -> &'static str {
    if tag.eq_ignore_ascii_case(b"normal") {
        return match outcome {
            GameResult::Win(_) => "resignation",
            GameResult::Draw => "agreement",
            GameResult::Unknown | GameResult::BothLose => "other",
        };
    }
    if tag.eq_ignore_ascii_case(b"time forfeit") {
        return "time";
    }
    let words = String::from_utf8_lossy(tag).to_lowercase();
    // chess.com starts with the winner's name, which may hold any of these words.
    let words = words.rsplit_once(" won ").map_or(&words[..], |(_, how)| how);
    let clues = [
        ("abandon", "abandoned"),
        ("adjudicat", "adjudication"),
        ("resign", "resignation"),
        ("agree", "agreement"),
        ("time", "time"),
    ];
    clues.iter().find(|(clue, _)| words.contains(clue)).map_or("other", |(_, class)| class)
}

/// Whether a Termination tag says that the game was not played.
pub(crate) fn is_forfeit(tag: &[u8]) -> bool {
    let words = String::from_utf8_lossy(tag).to_lowercase();
    !words.contains("time")
        && ["forfeit", "unplayed", "default", "no show", "walkover"].iter().any(|clue| words.contains(clue))
}
