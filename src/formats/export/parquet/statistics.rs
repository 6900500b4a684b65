//! The least and the greatest value of a column chunk, by which readers skip row groups.

use parquet::data_type::ByteArray;
use parquet::file::statistics::Statistics;

use crate::formats::export::column::{Column, Items};

/// Longer texts would swell the file's footer, so their chunk gets no range.
const MAX_TEXT_BYTES: usize = 128;

/// `parts` are a column without lists. `item` gives the value at an index of one of them.
fn range<'a, T: PartialOrd + Copy>(
    parts: &[&'a Column],
    item: impl Fn(&'a Items, usize) -> Option<T>,
) -> (Option<T>, Option<T>) {
    let mut range: Option<(T, T)> = None;
    for column in parts {
        let present = column.is_present.iter().enumerate().filter(|(_, is_present)| **is_present);
        for value in present.filter_map(|(index, _)| item(&column.items, index)) {
            let (least, greatest) = range.get_or_insert((value, value));
            if value < *least {
                *least = value;
            } else if value > *greatest {
                *greatest = value;
            }
        }
    }
    range.unzip()
}

pub(super) fn statistics(parts: &[&Column]) -> Option<Statistics> {
    let missing = parts.iter().map(|column| column.is_present.iter().filter(|is_present| !**is_present).count());
    let nulls = Some(missing.sum::<usize>() as u64);
    match parts.first()?.items {
        Items::Integers(_) => {
            let (least, greatest) =
                range(parts, |items, index| if let Items::Integers(all) = items { Some(all[index]) } else { None });
            Some(Statistics::int64(least, greatest, None, nulls, false))
        }
        Items::Decimals(_) => {
            let (least, greatest) =
                range(parts, |items, index| if let Items::Decimals(all) = items { Some(all[index]) } else { None });
            Some(Statistics::double(least, greatest, None, nulls, false))
        }
        Items::Texts(_) => {
            let (least, greatest) = range(parts, |items, index| match items {
                Items::Texts(texts) => Some(&texts.bytes[texts.range(index)]),
                _ => None,
            });
            let [least, greatest] = [least, greatest].map(|text| text.map(|text| ByteArray::from(text.to_vec())));
            let is_short = least.iter().chain(&greatest).all(|text| text.len() <= MAX_TEXT_BYTES);
            is_short.then(|| Statistics::byte_array(least, greatest, None, nulls, false))
        }
        Items::Bools(_) | Items::Unsigned(_) => None,
    }
}
