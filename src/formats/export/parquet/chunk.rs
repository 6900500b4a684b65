//! One column of a row group, as Parquet's pages.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use zstd::bulk::Compressor;

use super::dictionary::{Dictionary, write_plain_text};
use super::hybrid::{pack_bits, write_indices, write_levels};
use super::statistics::statistics;
use crate::formats::export::column::{Column, Items};

/// A page ends after the batch that takes it past either of these.
const PAGE_ITEMS: usize = 1 << 16;
const PAGE_BYTES: usize = 1 << 20;
/// Once a dictionary is larger, the rest of its chunk is written without one.
const MAX_DICTIONARY_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
pub(super) struct ChunkStyle {
    pub has_dictionary: bool,
    pub has_statistics: bool,
}

/// The contents of the data page that is being filled.
#[derive(Default)]
struct OpenPage {
    /// For a single value, 1 if it is present. In a list: 0 for no list, 1 for an empty one, 2 for a null, 3 for an
    /// item.
    definitions: Vec<u8>,
    /// In a column of lists: 0 where a row starts, and otherwise 1.
    repetitions: Vec<u8>,
    /// The values that are present, in whichever of these three forms the page has.
    indices: Vec<u32>,
    plain: Vec<u8>,
    truths: Vec<u8>,
}

struct ChunkEncoder<'a> {
    dictionary: Dictionary<'a>,
    uses_dictionary: bool,
    page: OpenPage,
    /// Scratch space for a page before it is compressed.
    body: Vec<u8>,
    compressor: Compressor<'static>,
    pages: Vec<CompressedPage>,
}

/// Gives the bytes of a column chunk, and its description for the file's footer.
pub(super) fn encode_chunk(
    descriptor: ColumnDescPtr,
    style: ChunkStyle,
    parts: &[&Column],
) -> Result<(Bytes, ColumnCloseResult)> {
    let mut encoder = ChunkEncoder {
        dictionary: Dictionary::new(),
        uses_dictionary: style.has_dictionary,
        page: OpenPage::default(),
        body: Vec::new(),
        compressor: Compressor::new(1)?,
        pages: Vec::new(),
    };
    parts.iter().try_for_each(|column| encoder.add(column))?;
    encoder.end_page()?;
    let values = encoder.pages.iter().map(|page| i64::from(page.num_values())).sum();
    let mut encodings = vec![Encoding::PLAIN, Encoding::RLE];
    if style.has_dictionary {
        encoder.put_dictionary_first()?;
        encodings.push(Encoding::RLE_DICTIONARY);
    }

    let mut sink = TrackedWrite::new(Vec::new());
    let mut writer = SerializedPageWriter::new(&mut sink);
    let written = encoder.pages.into_iter().map(|page| writer.write_page(page)).collect::<Result<Vec<_>>>()?;
    let bytes = Bytes::from(sink.into_inner()?);
    let first_data_page = written.get(usize::from(style.has_dictionary));
    let mut metadata = ColumnChunkMetaData::builder(descriptor)
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_encodings(encodings)
        .set_num_values(values)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(written.iter().map(|page| page.uncompressed_size as i64).sum())
        .set_dictionary_page_offset(style.has_dictionary.then_some(0))
        .set_data_page_offset(first_data_page.map_or(0, |page| page.offset as i64));
    if let Some(statistics) = style.has_statistics.then(|| statistics(parts)).flatten() {
        metadata = metadata.set_statistics(statistics);
    }
    let closed = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: parts.iter().map(|column| column.rows() as u64).sum(),
        metadata: metadata.build()?,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok((bytes, closed))
}

/// Adds what `value` gives for each item of a column that is present.
#[inline(always)]
fn extend_with_present<T>(out: &mut Vec<T>, column: &Column, value: impl FnMut(usize) -> T) {
    let items = 0..column.is_present.len();
    if column.is_present.contains(&false) {
        out.extend(items.filter(|&item| column.is_present[item]).map(value));
    } else {
        out.extend(items.map(value));
    }
}

impl<'a> ChunkEncoder<'a> {
    fn add(&mut self, column: &'a Column) -> Result<()> {
        self.page.add_levels(column);
        match &column.items {
            Items::Bools(items) => extend_with_present(&mut self.page.truths, column, |item| items[item].into()),
            Items::Integers(items) => self.add_numbers(column, |item| items[item].cast_unsigned()),
            Items::Unsigned(items) => self.add_numbers(column, |item| items[item]),
            Items::Decimals(items) => self.add_numbers(column, |item| items[item].to_bits()),
            Items::Texts(texts) if self.uses_dictionary => {
                extend_with_present(&mut self.page.indices, column, |item| self.dictionary.index_of_text(texts, item));
            }
            Items::Texts(texts) => {
                for item in (0..column.is_present.len()).filter(|&item| column.is_present[item]) {
                    write_plain_text(&mut self.page.plain, &texts.bytes[texts.range(item)]);
                }
            }
        }
        let has_outgrown_dictionary = self.uses_dictionary && self.dictionary.page.len() > MAX_DICTIONARY_BYTES;
        if has_outgrown_dictionary || self.page.definitions.len() >= PAGE_ITEMS || self.page.plain.len() >= PAGE_BYTES {
            self.end_page()?;
        }
        self.uses_dictionary &= !has_outgrown_dictionary;
        Ok(())
    }

    #[inline(always)]
    fn add_numbers(&mut self, column: &Column, bits: impl Fn(usize) -> u64) {
        if self.uses_dictionary {
            extend_with_present(&mut self.page.indices, column, |item| self.dictionary.index_of_number(bits(item)));
        } else {
            let present = (0..column.is_present.len()).filter(|&item| column.is_present[item]);
            self.page.plain.extend(present.flat_map(|item| bits(item).to_le_bytes()));
        }
    }

    fn end_page(&mut self) -> Result<()> {
        let OpenPage { definitions, repetitions, indices, plain, truths } = &mut self.page;
        if definitions.is_empty() {
            return Ok(());
        }
        self.body.clear();
        if repetitions.is_empty() {
            write_levels::<1>(&mut self.body, definitions);
        } else {
            write_levels::<1>(&mut self.body, repetitions);
            write_levels::<2>(&mut self.body, definitions);
        }
        if self.uses_dictionary {
            write_indices(&mut self.body, indices, self.dictionary.len());
        }
        pack_bits::<1>(&mut self.body, truths);
        self.body.append(plain);
        let page = Page::DataPage {
            buf: self.compressor.compress(&self.body)?.into(),
            num_values: definitions.len().try_into()?,
            encoding: if self.uses_dictionary { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN },
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        self.pages.push(CompressedPage::new(page, self.body.len()));
        definitions.clear();
        repetitions.clear();
        indices.clear();
        truths.clear();
        Ok(())
    }

    fn put_dictionary_first(&mut self) -> Result<()> {
        let page = Page::DictionaryPage {
            buf: self.compressor.compress(&self.dictionary.page)?.into(),
            num_values: self.dictionary.len().try_into()?,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        self.pages.insert(0, CompressedPage::new(page, self.dictionary.page.len()));
        Ok(())
    }
}

impl OpenPage {
    fn add_levels(&mut self, column: &Column) {
        if column.lists.is_none() {
            return self.definitions.extend(column.is_present.iter().map(|&is_present| u8::from(is_present)));
        }
        for row in 0..column.rows() {
            let items = &column.is_present[column.items_of(row)];
            self.definitions.extend(items.is_empty().then(|| u8::from(column.has_cell(row))));
            self.definitions.extend(items.iter().map(|&is_present| 2 + u8::from(is_present)));
            self.repetitions.push(0);
            self.repetitions.resize(self.definitions.len(), 1);
        }
    }
}
