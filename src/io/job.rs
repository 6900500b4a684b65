//! What a command gives the pipeline, and what it gets back.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::Shard;
use super::chunk::Label;
use crate::export::{Excerpts, Finish, Stamp};
use crate::finding::Location;
use crate::game::{Depth, Options, Status};
use crate::pgn::Locator;
use crate::query::{Field, NearNames, Selection, Subject};

/// A command's work on each game. It runs on many threads, a chunk of the input at a time; a batch
/// may be thrown away and made again, so the work must touch nothing else.
pub(crate) trait Job: Send + Sync + 'static {
    type Batch: Default + Send + 'static;

    fn needs(&self) -> Needs;

    fn game(&self, batch: &mut Self::Batch, game: &Seen<'_>);

    /// A game that was not selected.
    fn passed_over(&self, _batch: &mut Self::Batch, _game: &Seen<'_>) {}

    /// Text that no game follows.
    fn trailing_text(&self, _batch: &mut Self::Batch, _text: &Seen<'_>) {}
}

#[derive(Debug, Clone)]
pub(crate) struct Needs {
    pub depth: Depth,
    /// Games that are unsupported or not legal are skipped, and named.
    pub legal_games: bool,
    /// [`Seen::number`] counts from the start of the file, which costs a serial pass.
    pub numbers: bool,
    /// Lines are counted. A job that only copies never names one.
    pub lines: bool,
    pub copies: Copies,
    /// The fields that the work reads, so that a misspelt one can be named.
    pub fields: Vec<Field>,
}

impl Needs {
    pub fn new(depth: Depth) -> Self {
        Self { depth, legal_games: false, numbers: false, lines: true, copies: Copies::Nothing, fields: Vec::new() }
    }

    /// Deep enough for these fields too.
    pub fn with_fields(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.fields.extend(fields);
        self.depth = self.fields.iter().map(Field::depth).fold(self.depth, Depth::max);
        self
    }
}

/// Which games' bytes the command writes out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Copies {
    Nothing,
    Selected,
    Everything,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    Pgn,
    /// Each line is a game.
    Lines,
}

/// How to read, whatever the command.
#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub options: Options,
    pub framing: Framing,
    pub encoding: Option<&'static Encoding>,
    pub selection: Selection,
    pub shard: Option<Shard>,
    pub keeps_rejects: bool,
}

/// A game as a job sees it.
pub(crate) struct Seen<'a> {
    pub subject: Subject<'a>,
    /// Counted from the chunk's start, unless the job needs numbers.
    pub number: u64,
    /// Of a game that is too large, this is only the start; the rest comes with the delivery.
    pub is_truncated: bool,
    pub(super) label: &'a Label,
    pub(super) chunk_offset: u64,
    pub(super) locate: &'a dyn Fn(usize) -> Location,
}

impl Seen<'_> {
    pub fn file(&self) -> &str {
        &self.label.name
    }

    /// From the chunk's start; [`Delivery::origin`] makes it absolute.
    pub fn locate(&self, offset: usize) -> Location {
        (self.locate)(offset)
    }

    /// The number of bytes in the source before `offset`.
    pub fn absolute(&self, offset: usize) -> u64 {
        self.chunk_offset + offset as u64
    }

    pub fn bytes(&self) -> &[u8] {
        self.subject.game.span.of(self.subject.game.text)
    }

    pub fn stamp(&self) -> Stamp {
        let game = &self.subject.game;
        let (start, end) = (self.absolute(game.span.start), self.absolute(game.span.end));
        Stamp {
            source: self.label.id,
            start,
            end,
            finish: Finish::of(game),
            is_marked: self.label.has_byte_order_mark,
            is_rewritten: false,
        }
    }

    /// Whether the delivery will have a [file](Delivery::plain_file).
    pub fn can_be_reread(&self) -> bool {
        self.label.plain_file.is_some()
    }

    pub fn copy_to(&self, excerpts: &mut Excerpts) {
        excerpts.push(self.bytes(), self.stamp());
    }
}

pub(super) fn locating(text: &[u8]) -> impl Fn(usize) -> Location {
    let locator = RefCell::new(Locator::new(text));
    move |offset| locator.borrow_mut().locate(offset)
}

/// A batch, in its turn.
pub(crate) struct Delivery<'a, B> {
    pub batch: B,
    pub file: &'a str,
    /// The source itself, if its offsets are those of an open file.
    pub plain_file: Option<&'a Arc<File>>,
    /// What to add to a [`Seen::number`] to count from the start of the file.
    pub number_base: u64,
    pub origin: Location,
    /// The rest of the batch's one game, if that is too large and the job copies it.
    pub overflow: Option<File>,
}

/// What the user is told on the side.
pub(crate) enum Notice<'a> {
    Unreadable {
        file: &'a str,
        error: &'a io::Error,
    },
    NotPgn {
        file: &'a str,
        help: Option<&'a str>,
    },
    Skipped {
        file: &'a str,
        game: u64,
        location: Location,
        reason: &'a str,
    },
    /// The first of each is reported.
    NotUtf8 {
        file: &'a str,
        line: u64,
    },
    StrayText {
        file: &'a str,
        line: u64,
    },
}

pub(crate) trait Listener {
    fn notice(&mut self, notice: Notice<'_>);
    fn progress(&mut self, stored_bytes: u64, games: u64);
    fn reject(&mut self, games: &Excerpts, overflow: Option<File>) -> io::Result<()>;
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Totals {
    pub games: u64,
    pub selected: u64,
    /// Of the selected games that were replayed.
    pub invalid: u64,
    pub unsupported: u64,
    pub skipped: u64,
    pub unreadable_files: u64,
    pub not_pgn_files: u64,
    /// The games that `--player` had, and until there is one, the names that come near.
    pub player_games: u64,
    pub near_names: NearNames,
    /// The fields that no game has had.
    pub unseen_fields: Vec<Field>,
}

impl Totals {
    pub fn valid(&self) -> u64 {
        self.selected - self.invalid - self.unsupported
    }

    pub(super) fn count(&mut self, status: Option<Status>) {
        self.selected += 1;
        self.invalid += u64::from(status == Some(Status::Invalid));
        self.unsupported += u64::from(status == Some(Status::Unsupported));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.selected += other.selected;
        self.invalid += other.invalid;
        self.unsupported += other.unsupported;
        self.skipped += other.skipped;
        self.not_pgn_files += other.not_pgn_files;
        self.player_games += other.player_games;
        self.near_names.merge(other.near_names);
        self.unseen_fields.retain(|field| other.unseen_fields.contains(field));
    }
}
