//! Whole numbers in the values of tags, such as ratings.

/// Reads digits with an optional sign. A final `?` is allowed, since that is how Lichess marks a provisional rating.
#[inline]
pub(crate) fn integer(text: &[u8]) -> Option<i64> {
    let text = text.strip_suffix(b"?").unwrap_or(text);
    let (sign, digits) = match text {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let is_number = (1..=18).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    is_number.then(|| sign * digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')))
}
