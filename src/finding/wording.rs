//! Putting text from the input, and lists of things, into a message.

use std::borrow::Cow;
use std::fmt;

/// Whether a character could move the cursor, recolour a terminal or reorder a line.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes text from the input safe to show. Each unsafe character is replaced by one other, so columns do not move.
pub(crate) fn printable(text: &str) -> String {
    shown(text).into_owned()
}

/// Like [`printable`], but borrows the text if it is all printable ASCII.
pub(crate) fn shown(text: &str) -> Cow<'_, str> {
    let safe = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        c if is_unprintable(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) { text.into() } else { text.chars().map(safe).collect() }
}

/// A short, printable piece of the input, for quoting in a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const MAX_LEN: usize = 40;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * MAX_LEN + 4)]);
    match text.char_indices().nth(MAX_LEN) {
        Some((cut, _)) => printable(&text[..cut]) + "...",
        None => printable(&text),
    }
}

/// Joins items as a sentence would: `a`, `a or b`, `a, b or c`.
pub(crate) fn listed<T: fmt::Display>(items: impl IntoIterator<Item = T>, last_word: &str) -> String {
    let mut words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} {last_word} {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Writes a number with commas between the thousands: `1,234`.
pub(crate) fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// Writes a number with its noun in the singular or plural: `1 game`, `1,234 games`, `2 plies`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ies", grouped(number)),
        None if noun.ends_with('s') => format!("{} {noun}es", grouped(number)),
        None => format!("{} {noun}s", grouped(number)),
    }
}
