//! From stored bytes to UTF-8 text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use bzip2::bufread::BzDecoder;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use super::background::{Decoder, decode_in_background};
use super::content::{Stream, peek};
use super::frames::{self, FrameReader};

/// How a file is compressed, if it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    Plain,
    Zstd,
    Gzip,
    Bzip2,
    Xz,
    Zip,
}

impl Packing {
    /// Recognises the packing from the first bytes of a file.
    pub(super) fn recognise(start: &[u8]) -> Self {
        match start {
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Xz,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            _ => Self::Plain,
        }
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(Self::recognise(&peek(&mut File::open(path)?)?))
    }

    /// The packing that an output file's name asks for.
    pub fn of_name(path: &Path) -> Self {
        match path.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
            Some("zst") => Self::Zstd,
            Some("gz") => Self::Gzip,
            Some("bz2") => Self::Bzip2,
            Some("xz") => Self::Xz,
            Some("zip") => Self::Zip,
            _ => Self::Plain,
        }
    }
}

/// Decompresses a stream whose first bytes have already been read into `start`.
pub(super) fn unpack<'a>(start: Vec<u8>, rest: impl Read + 'a) -> io::Result<Stream<'a>> {
    let packing = Packing::recognise(&start);
    let is_framed = frames::frame_len(&start).is_some();
    let whole = Cursor::new(start).chain(rest);
    fn buffered(stored: Stream<'_>) -> BufReader<Stream<'_>> {
        BufReader::with_capacity(1 << 17, stored)
    }
    let decoder: Decoder = match packing {
        Packing::Plain => return Ok(Box::new(whole)),
        Packing::Zstd if is_framed => return Ok(Box::new(FrameReader::new(Box::new(whole)))),
        Packing::Zstd => |stored| frames::serial_decoder(stored),
        Packing::Gzip => |stored| Ok(Box::new(Members::new(buffered(stored), GzDecoder::new, GzDecoder::into_inner))),
        Packing::Bzip2 => |stored| Ok(Box::new(Members::new(buffered(stored), BzDecoder::new, BzDecoder::into_inner))),
        Packing::Xz => |stored| Ok(Box::new(lzma_rust2::XzReader::new(buffered(stored), true))),
        Packing::Zip => return Err(io::Error::other("a zip archive inside another is not read")),
    };
    decode_in_background(Box::new(whole), decoder)
}

/// Reads gzip or bzip2 members that follow one another. The crates' own multi-member readers fail at the zeros with
/// which tar and some downloads pad their last block.
struct Members<R, D> {
    decoder: Option<D>,
    open: fn(R) -> D,
    close: fn(D) -> R,
}

impl<R, D> Members<R, D> {
    fn new(stored: R, open: fn(R) -> D, close: fn(D) -> R) -> Self {
        Self { decoder: Some(open(stored)), open, close }
    }
}

impl<R: BufRead, D: Read> Read for Members<R, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = self.decoder.as_mut().filter(|_| !buffer.is_empty()) {
            if let read @ 1.. = decoder.read(buffer)? {
                return Ok(read);
            }
            let Some(mut stored) = self.decoder.take().map(self.close) else { break };
            while let zeros @ 1.. = stored.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                stored.consume(zeros);
            }
            self.decoder = (!stored.fill_buf()?.is_empty()).then(|| (self.open)(stored));
        }
        Ok(0)
    }
}

/// UTF-8 passes through untouched, even where it is invalid. A byte-order mark outranks `encoding`.
pub(super) fn to_utf8<'a>(bytes: Stream<'a>, encoding: Option<&'static Encoding>) -> Stream<'a> {
    let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
    Box::new(
        DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(encoding.is_none())
            .bom_override(true)
            .build(bytes),
    )
}

/// Reads a small text file, which is UTF-8 unless a byte-order mark says otherwise.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?))
}

pub(super) const TAR_HEADER_BYTES: usize = 512;

/// Tar archives with a volume label, and those in the V7 format, have no magic word, so the checksum is tested too.
pub(super) fn is_tar(start: &[u8]) -> bool {
    let Some(block) = start.get(..TAR_HEADER_BYTES) else { return false };
    let header = tar::Header::from_byte_slice(block);
    let mut summed = header.clone();
    summed.set_cksum();
    let has_checksum = block.contains(&0) && header.cksum().is_ok_and(|own| summed.cksum().ok() == Some(own));
    has_checksum || matches!(block[257..], [b'u', b's', b't', b'a', b'r', 0, ..]) || header.as_gnu().is_some()
}

/// Whether [`to_utf8`] would leave a file with this start unchanged.
pub(super) fn passes_through(start: &[u8], encoding: Option<&'static Encoding>) -> bool {
    [Encoding::for_bom(start).map(|(marked, _)| marked), encoding]
        .iter()
        .flatten()
        .all(|&encoding| encoding == encoding_rs::UTF_8)
}
