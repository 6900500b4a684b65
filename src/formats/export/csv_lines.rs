//! Putting many rows of CSV together from finished columns.
//!
//! Most cells of a position's row take under eight bytes with their comma. Those are held as words, each of which
//! is written with one store.

use std::borrow::Cow;

use super::column::Texts;
use crate::chess::notation::number_word;

/// A cell as a little-endian word, and its length with the comma after it.
type Word = (u64, usize);

/// The cells of one column.
pub(super) enum CsvCells<'a> {
    Empty,
    Short(Vec<Word>),
    Long(Cow<'a, Texts>),
}

fn word_of(text: &[u8]) -> Word {
    (text.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)), text.len() + 1)
}

impl<'a> CsvCells<'a> {
    pub fn of_truths(items: &[bool], is_present: &[bool]) -> Self {
        let words = [&b""[..], b"", b"false", b"true"].map(word_of);
        let cells = items.iter().zip(is_present);
        Self::Short(
            cells.map(|(&truth, &is_present)| words[2 * usize::from(is_present) + usize::from(truth)]).collect(),
        )
    }

    /// Gives `None` if a number may not fit in a word.
    pub fn of_integers(items: &[i64], is_present: &[bool]) -> Option<Self> {
        if !items.iter().all(|number| (-9_999_999..=99_999_999).contains(number)) {
            return None;
        }
        // A game's own numbers come again in each of its rows.
        let mut last_large = (0, (0, 0));
        let mut word = |number: i64| {
            if let 0..1000 = number {
                let (digits, len) = number_word(number as u32);
                return (digits, len + 1);
            }
            if last_large.0 != number {
                last_large = (number, word_of(itoa::Buffer::new().format(number).as_bytes()));
            }
            last_large.1
        };
        let cells = items.iter().zip(is_present);
        Some(Self::Short(cells.map(|(&number, &is_present)| if is_present { word(number) } else { (0, 1) }).collect()))
    }

    pub fn of_texts(texts: Cow<'a, Texts>) -> Self {
        let ranges = texts.offsets.iter().zip(&texts.offsets[1..]);
        if ranges.clone().fold(0, |all, (start, end)| all | (end - start)) >= 8 {
            return Self::Long(texts);
        }
        let word = |(&start, &end): (&usize, &usize)| match texts.bytes[start..].first_chunk() {
            Some(&bytes) => (u64::from_le_bytes(bytes), end - start + 1),
            None => word_of(&texts.bytes[start..end]),
        };
        Self::Short(ranges.map(word).collect())
    }
}

pub(super) fn write_csv_lines(out: &mut Vec<u8>, columns: &[CsvCells<'_>], rows: usize) {
    let bytes = |column: &CsvCells<'_>| match column {
        CsvCells::Empty => rows,
        CsvCells::Short(words) => words.iter().map(|word| word.1).sum(),
        CsvCells::Long(texts) => texts.offsets[rows] + rows,
    };
    let mut at = out.len();
    out.resize(at + columns.iter().map(bytes).sum::<usize>() + 8, 0);
    let room = &mut out[..];
    for row in 0..rows {
        for column in columns {
            match column {
                CsvCells::Empty => at += 1,
                CsvCells::Short(words) => {
                    let (word, len) = words[row];
                    room[at..at + 8].copy_from_slice(&word.to_le_bytes());
                    at += len;
                }
                CsvCells::Long(texts) => {
                    let text = &texts.bytes[texts.range(row)];
                    room[at..at + text.len()].copy_from_slice(text);
                    at += text.len() + 1;
                }
            }
            room[at - 1] = b',';
        }
        room[at - 1] = b'\n';
    }
    out.truncate(at);
}
