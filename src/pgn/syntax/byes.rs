//! The names that stand for a bye in place of an opponent.

/// What pairing programs and arbiters write as the opponent of a player who has a bye. Words that are also surnames are
/// left out.
const BYES: [&str; 35] = [
    "",
    "n a",
    "half point bye",
    "full point bye",
    "zero point bye",
    "not paired",
    "unpaired",
    "spielfrei",
    "freilos",
    "exempt",
    "exempte",
    "libre",
    "descansa",
    "descanso",
    "descansa bye",
    "riposo",
    "folga",
    "livre",
    "vrij",
    "oneven",
    "vrijloting",
    "frirond",
    "frirunde",
    "oversidder",
    "vapaakierros",
    "pauza",
    "wolny los",
    "volno",
    "voľno",
    "volný los",
    "erőnyerő",
    "свободен",
    "пропуск",
    "вільний",
    "轮空",
];

/// Whether a name stands for a bye. In a game with moves only "bye" itself does, since the other words could be the
/// name of a real player.
pub(crate) fn means_bye(name: &[u8], has_moves: bool) -> bool {
    if has_moves {
        return name.eq_ignore_ascii_case(b"bye");
    }
    let lower = String::from_utf8_lossy(name).to_lowercase();
    let words = Vec::from_iter(lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())).join(" ");
    let is_sign = lower.chars().all(|c| "-*–—".contains(c));
    words == "bye" || BYES.contains(&&*words) && (is_sign || !words.is_empty())
}
