//! Compressed output, packed in parallel as independent blocks of a fixed size.

use std::io::{self, Write};

use super::{InOrder, frames};

const BLOCK_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy)]
pub(super) enum Codec {
    /// zstd with pzstd's frame headers, so that the file can be read in parallel and sharded.
    Pzstd,
    /// zstd without those headers, because Polars cannot read a file that starts with one.
    Zstd,
    Gzip,
}

impl Codec {
    fn pack(self, block: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Pzstd => {
                let frame = Self::Zstd.pack(block)?;
                Ok([frames::header(frame.len() as u32), frame].concat())
            }
            Self::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                compressor.include_checksum(true)?;
                compressor.compress(block)
            }
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
                encoder.write_all(block)?;
                encoder.finish()
            }
        }
    }
}

pub(super) struct Compressor {
    codec: Codec,
    block: Vec<u8>,
    packing: InOrder<io::Result<Vec<u8>>>,
}

impl Compressor {
    pub fn new(codec: Codec) -> Self {
        Self { codec, block: Vec::new(), packing: InOrder::new(2) }
    }

    pub fn omit_frame_headers(&mut self) {
        if let Codec::Pzstd = self.codec {
            self.codec = Codec::Zstd;
        }
    }

    /// Takes as much of `bytes` as the current block has room for.
    pub fn write(&mut self, bytes: &[u8], out: &mut dyn Write) -> io::Result<usize> {
        if self.block.len() == BLOCK_BYTES {
            self.hand_out(out)?;
        }
        let taken = bytes.len().min(BLOCK_BYTES - self.block.len());
        self.block.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    /// The last block is compressed even if it is empty, since an empty file is not valid zstd or gzip.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.hand_out(out)?;
        std::iter::from_fn(|| self.packing.pop()).try_for_each(|packed| out.write_all(&packed?))
    }

    fn hand_out(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let codec = self.codec;
        let block = std::mem::take(&mut self.block);
        self.packing.exchange(move || codec.pack(&block)).map_or(Ok(()), |packed| out.write_all(&packed?))
    }
}
