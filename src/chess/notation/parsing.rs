//! Small parsers and writers that the notations share.

use nom::Parser;

/// The result of a parser. A failure carries no message, so that it costs nothing; the caller explains it.
pub(crate) type Parsed<'a, T> = nom::IResult<&'a [u8], T, ()>;

pub(crate) const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// Parses one byte for which `convert` returns a value.
#[inline]
pub(crate) fn byte<T>(input: &[u8], convert: impl Fn(u8) -> Option<T>) -> Parsed<'_, T> {
    let (&first, rest) = input.split_first().ok_or(NO_MATCH)?;
    Ok((rest, convert(first).ok_or(NO_MATCH)?))
}

/// The value of the first spelling in `table` with which the input starts.
#[inline]
pub(crate) fn spelling<'a, T: Copy>(input: &'a [u8], table: &[(&str, T)]) -> Parsed<'a, T> {
    let matching = table.iter().filter(|(text, _)| text.as_bytes().first() == input.first());
    matching.into_iter().find_map(|(text, value)| Some((input.strip_prefix(text.as_bytes())?, *value))).ok_or(NO_MATCH)
}

/// Parses a move counter. The limit of nine digits means that counting on from it cannot overflow.
pub(crate) fn counter(input: &[u8]) -> Parsed<'_, u32> {
    nom::combinator::verify(nom::character::complete::u32, |&count| count < 1_000_000_000).parse(input)
}

#[inline(always)]
pub(crate) fn write_number(out: &mut Vec<u8>, number: u32) {
    if number >= 1000 {
        return out.extend_from_slice(number.to_string().as_bytes());
    }
    let (word, len) = number_word(number);
    write_word(out, word, len);
}

/// The digits of a number below 1,000 as a little-endian word, and how many they are.
#[inline(always)]
pub(crate) fn number_word(number: u32) -> (u64, usize) {
    /// Each number's digits, with their count in the highest byte.
    static DIGITS: [u32; 1024] = {
        let mut table = [0; 1024];
        let mut number = 0;
        while number < 1000 {
            let digits = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16 | 0x30_3030;
            let len = 1 + (number >= 10) as u32 + (number >= 100) as u32;
            table[number as usize] = digits >> (8 * (3 - len)) | len << 24;
            number += 1;
        }
        table
    };
    let entry = DIGITS[number as usize % DIGITS.len()];
    ((entry & 0xff_ffff).into(), (entry >> 24) as usize)
}

/// Appends the first `len` bytes of a little-endian word. Copying all eight bytes and then truncating avoids both a
/// call to `memcpy` and a branch on the length.
#[inline(always)]
pub(crate) fn write_word(out: &mut Vec<u8>, word: u64, len: usize) {
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(out.len() - 8 + len);
}

/// Runs a function that writes UTF-8, and returns its output as a string.
pub(crate) fn text_of(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes);
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
