//! Annotations as a chess book prints them.

use std::time::Duration;

use crate::pgn::syntax::Evaluation;

/// The NAG by which an annotator asks for a diagram.
pub(super) const DIAGRAM_NAG: u8 = 201;

/// The text that follows a move for this NAG. Signs that common fonts lack are spelt out.
pub(crate) fn nag_text(nag: u8) -> String {
    let sign = match nag {
        0 | DIAGRAM_NAG => return String::new(),
        1..=6 => return ["!", "?", "!!", "??", "!?", "?!"][usize::from(nag) - 1].to_owned(),
        7 | 8 => "□",
        10..=12 => "=",
        13 => "∞",
        14 => "+=",
        15 => "=+",
        16 => "±",
        17 => "∓",
        18 | 20 => "+−",
        19 | 21 => "−+",
        22 | 23 => "(zugzwang)",
        24..=29 => "(space)",
        30..=35 => "(development)",
        36..=39 => "↑",
        40 | 41 => "→",
        44..=47 => "=/∞",
        130..=135 => "⇄",
        136..=139 => "(time trouble)",
        140 => "(with the idea)",
        141 => "(aimed against)",
        142 => "(better)",
        143 => "(worse)",
        144 => "(equivalent)",
        146 => "N",
        _ => return format!(" ${nag}"),
    };
    format!(" {sign}")
}

/// Formats an evaluation, such as `+0.31`, or `#-3` for a mate.
pub(crate) fn evaluation_text(evaluation: Evaluation) -> String {
    match evaluation {
        Evaluation::Centipawns(0) => "0.00".to_owned(),
        Evaluation::Centipawns(score) => format!("{:+.2}", f64::from(score) / 100.0),
        Evaluation::Mate(0) => "#".to_owned(),
        Evaluation::Mate(moves) => format!("#{moves}"),
    }
}

/// Formats a clock, such as `1:30:00` or `2:59`. Under ten seconds, any tenths are shown too: `0:04.5`.
pub(crate) fn clock_text(left: Duration) -> String {
    match (left.as_secs(), left.subsec_millis() / 100) {
        (seconds @ 3600.., _) => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        (seconds @ ..10, tenths @ 1..) => format!("0:{seconds:02}.{tenths}"),
        (seconds, _) => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}
