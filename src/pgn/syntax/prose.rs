//! Telling ordinary words from words that might be a move, either mistyped or in another notation.

use super::{has_blank_line, is_space};

const MAX_REMARK_BYTES: usize = 300;
const MAX_TRAILING_VARIATION_BYTES: usize = 1 << 14;

/// Prefixes of the words that people write to say how a game ended.
const CLOSING_WORDS: [&str; 20] = [
    "resign",
    "draw",
    "mate",
    "checkmate",
    "stalemate",
    "win",
    "won",
    "lose",
    "lost",
    "time",
    "forfeit",
    "adjourn",
    "abandon",
    "aufg",
    "remis",
    "tablas",
    "nulle",
    "patta",
    "сдал",
    "ничья",
];

/// Prefixes of the words for castling in several languages.
const CASTLING_WORDS: [&str; 7] = ["castl", "roch", "roque", "enroque", "arrocco", "roka", "рокир"];

/// The length of the words in round or square brackets that start `input`, if they name no move.
#[inline]
pub(super) fn remark_len(input: &[u8]) -> Option<usize> {
    let closing = if input[0] == b'(' { b')' } else { b']' };
    input.get(1).filter(|first| first.is_ascii_alphabetic() || !first.is_ascii())?;
    let ahead = &input[..input.len().min(MAX_REMARK_BYTES)];
    let is_stop = |pair: &[u8]| is_square(pair) || b"()[]{};\"%".contains(&pair[1]);
    let end = 1 + ahead.windows(2).position(is_stop)?;
    let words = || input[1..end].split(|&byte| is_space(byte));
    let is_remark = input[end] == closing
        && !input[1..end].split(|&byte| !is_space(byte)).any(has_blank_line)
        && (words().any(is_prose) || words().filter(|word| is_small_word(word)).count() > 1)
        && !words().any(may_be_castling);
    is_remark.then_some(end + 1)
}

/// The length of the variation at the start of `input`, which follows a game's result. Returns `None` unless the
/// variation closes within its paragraph, and `Err` if the text ends before that is known.
pub(super) fn trailing_variation_len(input: &[u8]) -> Result<Option<usize>, ()> {
    let mut depth = 0_usize;
    let mut gap_start = 0;
    for (at, &byte) in input.iter().enumerate().take(MAX_TRAILING_VARIATION_BYTES) {
        if is_space(byte) {
            continue;
        }
        match byte {
            _ if has_blank_line(&input[gap_start..at]) => return Ok(None),
            b'"' if input[..at].contains(&b'[') => return Ok(None),
            b'(' => depth += 1,
            b')' if depth == 1 => return Ok(Some(at + 1)),
            b')' => depth -= 1,
            _ => {}
        }
        gap_start = at + 1;
    }
    if input.len() < MAX_TRAILING_VARIATION_BYTES { Err(()) } else { Ok(None) }
}

fn is_square(pair: &[u8]) -> bool {
    matches!(pair, [b'a'..=b'h', b'1'..=b'8'])
}

fn may_be_castling(word: &[u8]) -> bool {
    starts_with_any(word, &CASTLING_WORDS) || word.windows(3).any(|part| matches!(part, b"O-O" | b"0-0" | b"o-o"))
}

fn starts_with_any(word: &[u8], starts: &[&str]) -> bool {
    let word = String::from_utf8_lossy(word).to_lowercase();
    starts.iter().any(|start| word.starts_with(start))
}

/// Whether a word is clearly prose: it has no digit, and is more than one typing error away from any move.
pub(crate) fn is_prose(word: &[u8]) -> bool {
    let is_foreign = |byte: &&u8| matches!(byte, b'i'..=b'w' | b'y' | b'z') || !byte.is_ascii();
    let is_shouted = word.len() > 4 && word.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'.');
    let is_far = word.len() > 2 && word[1..].iter().filter(is_foreign).count() > 1 || is_shouted;
    (is_far || is_closing_word(word))
        && !word.iter().any(u8::is_ascii_digit)
        && !may_be_castling(word)
        && !is_descriptive(word)
}

/// Whether a word is in lower case and does not look like the names of files, as with `and` or `on`.
pub(crate) fn is_small_word(word: &[u8]) -> bool {
    let is_small = word.iter().all(|byte| byte.is_ascii_lowercase() || b"'.,!".contains(byte));
    is_small && !may_be_castling(word) && (word == b"a" || word.iter().any(|byte| matches!(byte, b'i'..=b'w' | b'y')))
}

/// Whether a word says how a game ended.
pub(crate) fn is_closing_word(word: &[u8]) -> bool {
    starts_with_any(word, &CLOSING_WORDS)
}

/// Whether a word is a move in descriptive notation, such as `P-K4`, `Kt-KB3` or `QxPch`.
pub(crate) fn is_descriptive(word: &[u8]) -> bool {
    let word = &word[..word.iter().rposition(|byte| !b"ch+#!?.,".contains(byte)).map_or(0, |last| last + 1)];
    let is_piece = |part: &[u8]| {
        part.first().is_some_and(|first| b"KQRBNP".contains(first))
            && part.len() <= 5
            && part.iter().all(|byte| b"KQRBNPt12345678".contains(byte))
    };
    let mut parts = word.split(|byte| b"-x".contains(byte));
    parts.next().is_some_and(is_piece) && parts.next().is_some_and(is_piece) && parts.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_in_brackets_names_no_move() {
        for remark in ["(a rash reply)", "[see game 12]", "(White resigns)", "(ошибка)"] {
            assert_eq!(remark_len(format!("{remark} 2. d4").as_bytes()), Some(remark.len()), "{remark}");
        }
        for other in [
            "(or e4)",
            "(Nf)",
            "(better O-O)",
            "(Castles)",
            "(KtxKt)",
            "(12. Nft)",
            "(never\n\nclosed)",
            "(words {too})",
        ] {
            assert_eq!(remark_len(other.as_bytes()), None, "{other}");
        }
    }
}
