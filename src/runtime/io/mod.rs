//! Bytes in and out: sources, compression, chunks, spools, and output that appears whole.

mod access;
mod archive;
#[cfg(feature = "parquet")]
mod arrow_writer;
mod background;
mod chunk;
mod compress;
mod content;
mod decode;
mod frames;
mod game_writer;
mod in_order;
mod inputs;
mod interruption;
mod kind;
mod members;
mod new_file;
mod output;
#[cfg(feature = "parquet")]
mod parquet_writer;
mod picture_folder;
mod record_writer;
mod seekable;
mod shard;
mod sorter;
mod source;
#[cfg(feature = "viewer")]
mod spool;
mod store;
mod table_stream;
mod target;

pub(crate) use access::share_access;
pub(crate) use chunk::{Bytes, Chunk, Cutter, Framing, SourceInfo};
pub(crate) use content::{Content, FilePart};
pub(crate) use decode::{Packing, read_text};
pub(crate) use game_writer::GameWriter;
pub(crate) use in_order::{InOrder, set_threads, threads};
pub(crate) use inputs::{INDEX_EXTENSION, Input, Inputs};
pub(crate) use interruption::{defer_interruption, is_interrupted};
pub(crate) use output::Output;
pub(crate) use picture_folder::PictureFolder;
pub(crate) use record_writer::RecordWriter;
pub(crate) use seekable::{NotSeekable, SeekableText, TextLayout, TextSurvey};
pub(crate) use shard::Shard;
pub(crate) use sorter::{KeyedGames, Sorter};
pub(crate) use source::{Opener, Source, SourceOptions, framing_of};
#[cfg(feature = "viewer")]
pub(crate) use spool::{Spool, SpooledGame};
pub(crate) use store::Store;
pub(crate) use target::{FileState, is_replaceable, is_same_output};
