//! From stored bytes to UTF-8 text.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::content::{Stream, peek};
use super::frames::{self, FrameReader};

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
    /// By the first bytes of a file.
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

/// The content of a stream of which `start` has been taken.
pub(super) fn unpack<'a>(start: Vec<u8>, rest: impl Read + 'a) -> io::Result<Stream<'a>> {
    let (packing, is_framed) = (Packing::recognise(&start), frames::frame_len(&start).is_some());
    let whole = Cursor::new(start).chain(rest);
    let buffered = |whole| BufReader::with_capacity(1 << 17, whole);
    Ok(match packing {
        Packing::Plain => Box::new(whole),
        Packing::Zstd if is_framed => Box::new(FrameReader::new(Box::new(whole))),
        Packing::Zstd => frames::serial_decoder(whole)?,
        Packing::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(buffered(whole))),
        Packing::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(whole))),
        Packing::Xz => Box::new(lzma_rust2::XzReader::new(buffered(whole), true)),
        Packing::Zip => return Err(io::Error::other("a zip archive inside another is not read")),
    })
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

/// A small file of text, in UTF-8 unless a byte-order mark says otherwise.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?))
}

/// Whether a file is an archive of other files, compressed or not.
pub(crate) fn is_archive(path: &Path) -> io::Result<bool> {
    /// Where a tar header says so.
    const TAR_MAGIC: (usize, &[u8]) = (257, b"ustar");
    let mut file = File::open(path)?;
    let start = peek(&mut file)?;
    if Packing::recognise(&start) == Packing::Zip {
        return Ok(true);
    }
    let mut header = Vec::new();
    // Damage is for the reading of the games to report.
    _ = unpack(start, file)?.take(512).read_to_end(&mut header);
    Ok(header.get(TAR_MAGIC.0..).is_some_and(|rest| rest.starts_with(TAR_MAGIC.1)) && header.contains(&0))
}

/// Whether [`to_utf8`] would leave a file that starts so as it is.
pub(super) fn passes_through(start: &[u8], encoding: Option<&'static Encoding>) -> bool {
    [Encoding::for_bom(start).map(|(marked, _)| marked), encoding]
        .iter()
        .flatten()
        .all(|&encoding| encoding == encoding_rs::UTF_8)
}
