//! The typed buffers from which every format of rows is written. They are laid out as Arrow's arrays are.

use std::ops::Range;

use crate::query::{FieldType, Shape, Value};

/// Many strings, stored end to end in one buffer.
#[derive(Debug, Clone)]
pub(super) struct Texts {
    /// The strings, in UTF-8.
    pub bytes: Vec<u8>,
    /// The offset at which each string starts, followed by the end of the last.
    pub offsets: Vec<usize>,
}

/// Adds texts of up to eight bytes to room that has been made for them all at once.
pub(super) struct ShortTexts<'a> {
    texts: &'a mut Texts,
    end: usize,
}

impl ShortTexts<'_> {
    /// Adds the first `len` bytes of a little-endian word.
    #[inline(always)]
    pub fn put(&mut self, word: u64, len: usize) {
        self.texts.bytes[self.end..self.end + 8].copy_from_slice(&word.to_le_bytes());
        self.end += len;
        self.texts.offsets.push(self.end);
    }

    pub fn finish(self) {
        self.texts.bytes.truncate(self.end);
    }
}

impl Texts {
    /// Makes room for so many short texts.
    #[inline(always)]
    pub fn short_words(&mut self, count: usize) -> ShortTexts<'_> {
        let end = self.bytes.len();
        self.bytes.resize(end + 8 * count, 0);
        ShortTexts { texts: self, end }
    }

    #[inline(always)]
    pub fn push(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        self.offsets.push(self.bytes.len());
    }

    #[inline(always)]
    pub fn range(&self, index: usize) -> Range<usize> {
        self.offsets[index]..self.offsets[index + 1]
    }
}

/// The values of a column. A missing value has a placeholder here, so that the indices stay in step.
#[derive(Debug, Clone)]
pub(super) enum Items {
    Bools(Vec<bool>),
    Integers(Vec<i64>),
    Unsigned(Vec<u64>),
    Decimals(Vec<f64>),
    Texts(Texts),
}

/// How the items of a column are grouped into lists, one for each row.
#[derive(Debug, Clone)]
pub(super) struct Lists {
    /// The index of each list's first item, followed by the end of the last list.
    pub offsets: Vec<usize>,
    pub is_present: Vec<bool>,
}

/// One field's cells. A cell is an item, or a list of them.
#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub(super) shape: Shape,
    pub(super) items: Items,
    /// Whether each item has a value.
    pub(super) is_present: Vec<bool>,
    pub(super) lists: Option<Lists>,
}

impl Column {
    pub(super) fn new(shape: Shape) -> Self {
        let items = match shape.kind() {
            FieldType::Bool => Items::Bools(Vec::new()),
            FieldType::Integer => Items::Integers(Vec::new()),
            FieldType::Unsigned => Items::Unsigned(Vec::new()),
            FieldType::Decimal => Items::Decimals(Vec::new()),
            FieldType::Text | FieldType::Date | FieldType::Round => {
                Items::Texts(Texts { bytes: Vec::new(), offsets: vec![0] })
            }
        };
        let lists = matches!(shape, Shape::Many(_)).then(|| Lists { offsets: vec![0], is_present: Vec::new() });
        Self { shape, items, is_present: Vec::new(), lists }
    }

    pub(super) fn rows(&self) -> usize {
        self.lists.as_ref().map_or(&self.is_present, |lists| &lists.is_present).len()
    }

    #[inline(always)]
    pub(super) fn has_cell(&self, row: usize) -> bool {
        self.lists.as_ref().map_or(&self.is_present, |lists| &lists.is_present)[row]
    }

    /// About how much memory is in use.
    #[cfg(feature = "parquet")]
    pub fn bytes(&self) -> usize {
        9 * self.is_present.len() + if let Items::Texts(texts) = &self.items { texts.bytes.len() } else { 0 }
    }

    /// Removes all the cells, but keeps the allocated memory.
    pub(super) fn clear(&mut self) {
        self.is_present.clear();
        match &mut self.items {
            Items::Bools(items) => items.clear(),
            Items::Integers(items) => items.clear(),
            Items::Unsigned(items) => items.clear(),
            Items::Decimals(items) => items.clear(),
            Items::Texts(texts) => {
                texts.bytes.clear();
                texts.offsets.truncate(1);
            }
        }
        if let Some(lists) = &mut self.lists {
            lists.offsets.truncate(1);
            lists.is_present.clear();
        }
    }

    /// Adds a cell. `as_utf8` must append a text of the input to the buffer, converted to UTF-8.
    #[inline]
    pub(super) fn push(&mut self, value: &Value<'_>, as_utf8: impl Fn(&mut Vec<u8>, &[u8]) + Copy) {
        if self.lists.is_none() {
            return self.push_item(value, as_utf8);
        }
        if let Value::List(items) = value {
            items.iter().for_each(|item| self.push_item(item, as_utf8));
        }
        self.end_list(*value != Value::Missing);
    }

    #[inline(always)]
    fn push_item(&mut self, value: &Value<'_>, as_utf8: impl Fn(&mut Vec<u8>, &[u8])) {
        self.is_present.push(!matches!(value, Value::Missing));
        match &mut self.items {
            Items::Bools(items) => items.push(matches!(value, Value::Bool(true))),
            Items::Integers(items) => items.push(if let Value::Integer(number) = value { *number } else { 0 }),
            Items::Unsigned(items) => items.push(if let Value::Unsigned(number) = value { *number } else { 0 }),
            Items::Decimals(items) => {
                items.push(if let Value::Decimal(number) = value { *number } else { value.as_number().unwrap_or(0.0) })
            }
            Items::Texts(texts) => {
                if let Value::Text(text) = value {
                    as_utf8(&mut texts.bytes, text);
                }
                texts.offsets.push(texts.bytes.len());
            }
        }
    }

    /// Adds an item that is not text.
    #[inline(always)]
    pub(super) fn push_number(&mut self, value: Value<'_>) {
        self.push_item(&value, |_, _| {});
    }

    /// Adds an item of text, which `write` gives as UTF-8.
    #[inline(always)]
    pub(super) fn push_text(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let Items::Texts(texts) = &mut self.items else { return self.push_number(Value::Missing) };
        texts.push(write);
        self.is_present.push(true);
    }

    /// Adds the items of text that `write` pushes.
    #[inline(always)]
    pub(super) fn extend_texts(&mut self, write: impl FnOnce(&mut Texts)) {
        if let Items::Texts(texts) = &mut self.items {
            write(texts);
            self.is_present.resize(texts.offsets.len() - 1, true);
        }
    }

    pub(super) fn extend_integers(&mut self, numbers: impl Iterator<Item = i64>) {
        if let Items::Integers(items) = &mut self.items {
            items.extend(numbers);
            self.is_present.resize(items.len(), true);
        }
    }

    pub(super) fn extend_bools(&mut self, truths: impl Iterator<Item = Option<bool>> + Clone) {
        if let Items::Bools(items) = &mut self.items {
            items.extend(truths.clone().map(|truth| truth == Some(true)));
            self.is_present.extend(truths.map(|truth| truth.is_some()));
        }
    }

    pub(super) fn push_missing(&mut self) {
        self.push(&Value::Missing, |_, _| {});
    }

    /// Ends a list cell, which holds the items that were added since the previous cell.
    pub(super) fn end_list(&mut self, is_present: bool) {
        if let Some(lists) = &mut self.lists {
            lists.offsets.push(self.is_present.len());
            lists.is_present.push(is_present);
        }
    }

    /// Appends `times` copies of the last cell.
    pub(super) fn repeat_last(&mut self, times: usize) {
        fn repeat<T: Copy>(items: &mut Vec<T>, times: usize) {
            items.resize(items.len() + times, items[items.len() - 1]);
        }
        if self.lists.is_some() {
            let mut last = Self::new(self.shape);
            last.copy_cell(self, self.rows() - 1);
            return (0..times).for_each(|_| self.copy_cell(&last, 0));
        }
        repeat(&mut self.is_present, times);
        match &mut self.items {
            Items::Bools(items) => repeat(items, times),
            Items::Integers(items) => repeat(items, times),
            Items::Unsigned(items) => repeat(items, times),
            Items::Decimals(items) => repeat(items, times),
            Items::Texts(Texts { bytes, offsets }) => {
                let start = offsets[offsets.len() - 2];
                let end = bytes.len();
                offsets.extend((1..=times).map(|copies| end + copies * (end - start)));
                // Each copy doubles what there is to copy from.
                while let lacking @ 1.. = offsets[offsets.len() - 1] - bytes.len() {
                    bytes.extend_from_within(start..bytes.len().min(start + lacking));
                }
            }
        }
    }

    /// The indices of a cell's items.
    #[inline(always)]
    pub(super) fn items_of(&self, row: usize) -> Range<usize> {
        self.lists.as_ref().map_or(row..row + 1, |lists| lists.offsets[row]..lists.offsets[row + 1])
    }

    fn copy_cell(&mut self, source: &Self, row: usize) {
        for index in source.items_of(row) {
            let item = match &source.items {
                _ if !source.is_present[index] => Value::Missing,
                Items::Bools(items) => Value::Bool(items[index]),
                Items::Integers(items) => Value::Integer(items[index]),
                Items::Unsigned(items) => Value::Unsigned(items[index]),
                Items::Decimals(items) => Value::Decimal(items[index]),
                Items::Texts(texts) => Value::Text(texts.bytes[texts.range(index)].into()),
            };
            self.push_item(&item, Vec::extend_from_slice);
        }
        self.end_list(source.has_cell(row));
    }

    pub(super) fn keep_rows(&mut self, is_kept: &[bool]) {
        let all = std::mem::replace(self, Self::new(self.shape));
        (0..all.rows()).filter(|&row| is_kept[row]).for_each(|row| self.copy_cell(&all, row));
    }
}
