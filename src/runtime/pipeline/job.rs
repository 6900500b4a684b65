//! What a command gives the pipeline, and what it gets back.

use std::cell::RefCell;
use std::fs::File;
use std::sync::Arc;

use super::indexed_segment::IndexedSegment;
use crate::chess::notation::Language;
use crate::chess::rules::{Position, Rules};
use crate::finding::{Location, Severity};
use crate::formats::export::{CopiedGames, Provenance, TextEnd};
use crate::formats::import::{Columns, LeastRow, NamedColumn};
use crate::formats::table_cell::TableCell;
use crate::pgn::checks::{Advice, Usual, Variants};
use crate::pgn::replay::{Depth, Options};
use crate::pgn::syntax::{Locator, RowFrame};
use crate::query::{ADVICE, Computed, Field, GameFacts, Selection};
use crate::runtime::index::{Damaged, GameId};
use crate::runtime::io::{Framing, SourceInfo, SourceOptions};

/// A command's work on each game. The job runs on many threads, one chunk of the input at a time. A batch may be thrown
/// away and made again, so the work must change nothing but its batch.
pub(crate) trait Job: Send + Sync + 'static {
    type Batch: Default + Send + 'static;

    fn needs(&self) -> Needs;

    fn game(&self, batch: &mut Self::Batch, game: &InputGame<'_>);

    /// Called for a game that was not selected.
    fn passed_over(&self, _batch: &mut Self::Batch, _game: &InputGame<'_>) {}

    /// Called for text that no game follows.
    fn trailing_text(&self, _batch: &mut Self::Batch, _text: &InputGame<'_>) {}

    /// Called for each segment of an indexed file. Returns the games that must be read, which are then selected and
    /// given to the job as usual. The job may deal with others itself, by what the index knows of them.
    fn consult_index(
        &self,
        _batch: &mut Self::Batch,
        segment: &mut IndexedSegment<'_>,
    ) -> Result<Vec<GameId>, Damaged> {
        segment.search.candidates(None)
    }
}

/// What the pipeline must do for a job.
#[derive(Debug, Clone)]
pub(crate) struct Needs {
    pub depth: Depth,
    /// Findings below this severity are not looked for.
    pub least: Severity,
    /// How many findings of each code a game keeps in full.
    pub max_per_code: usize,
    pub advice: Advice,
    /// Whether the job has use for a note only if it carries a repair.
    pub is_for_repair: bool,
    pub takes: Takes,
    pub variant_use: VariantUse,
    pub numbering: Numbering,
    pub places: Places,
    pub copies: Copies,
    /// The fields that the work reads, so that a misspelt one can be named.
    pub fields: Vec<Field>,
    pub tags: Tags,
    pub least_row: LeastRow,
    /// Whether the job itself reports stray text, bad rows and files without games, so that they need no notice.
    pub shows_findings: bool,
    /// Whether the job writes the moves afresh, which erases signs of a wrong or missing move, such as a false check
    /// mark.
    pub rewrites_moves: bool,
    pub other_encodings: OtherEncodings,
    pub index_use: IndexUse,
    /// Whether to look for names that may be other spellings of `--player`, even if that player is found.
    pub seeks_other_spellings: bool,
}

/// When an index is of use to a job. It never is to one that copies everything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum IndexUse {
    /// The index serves only to rule out games that are not selected.
    ForSelection,
    /// The job has a [`Job::consult_index`] of its own, which saves reading even if every game is selected.
    Always,
}

/// What becomes of a game with text that is not UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OtherEncodings {
    /// The game's file is reported if the job shows or compares that text.
    NamedIfUsed,
    /// The game's file is always reported.
    Named,
    /// The game is skipped if the job would have to replace any of its letters.
    Skipped,
}

/// Which tags bear on a job's work, so that a table's other columns need not be read.
#[derive(Debug, Clone)]
pub(crate) enum Tags {
    All,
    /// All the tags, and also a table's cells as they were, which [`InputGame::table_cells`] gives.
    AllWithCells,
    ReadBy(Vec<Field>),
}

/// Which of the selected games the job is given. The others are skipped and reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    AnyGame,
    LegalGames,
    /// Legal games, and also games of unsupported variants, for a job that needs only their tags.
    LegalGamesAndVariants,
}

/// Which of Lichess's variants a job has a use for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariantUse {
    All,
    /// The output does not say which variant a game is of, so it holds only those of [`Selection::rules`].
    One,
    /// The work has a meaning only in chess. The variants are not replayed, and count as unsupported.
    None,
}

/// Where the numbering of games starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbering {
    /// Games count from the start of their chunk. Adding [`Delivery::number_base`] gives the number in the file.
    FromChunkStart,
    /// Games count from the start of their file. This costs an extra pass over each chunk on a single thread.
    FromFileStart,
}

/// How precisely a job reports where a game is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Places {
    /// The job uses only byte offsets, so lines need not be counted.
    Offsets,
    Lines,
}

impl Needs {
    pub fn new(depth: Depth) -> Self {
        Self {
            depth,
            least: Severity::Error,
            max_per_code: usize::MAX,
            advice: Advice::Omitted,
            takes: Takes::AnyGame,
            variant_use: VariantUse::All,
            numbering: Numbering::FromChunkStart,
            places: Places::Lines,
            copies: Copies::Nothing,
            fields: Vec::new(),
            tags: Tags::All,
            least_row: LeastRow::Record,
            shows_findings: false,
            rewrites_moves: false,
            other_encodings: OtherEncodings::NamedIfUsed,
            is_for_repair: false,
            index_use: IndexUse::ForSelection,
            seeks_other_spellings: false,
        }
    }

    /// Adds fields that the job reads, and raises the depth as far as they need.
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

/// The user's options for reading the input, which all commands share. A plan never changes once it is made.
#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub source: SourceOptions,
    /// Where games without a FEN tag start, if not from the usual position.
    pub start: Option<Position>,
    /// The rules of games that name none.
    pub rules: Rules,
    pub moves_column: Option<String>,
    pub named_columns: Vec<NamedColumn>,
    pub selection: Selection,
    pub on_skip: OnSkip,
    /// Whether `--no-index` was given.
    pub ignores_indexes: bool,
}

/// What happens when a game is skipped.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct OnSkip {
    /// Whether `--skip-invalid` was given. A skipped game then does not set the exit status, and needs no advice.
    pub is_forgiven: bool,
    /// Whether the game is copied to the `--rejects` file.
    pub is_copied: bool,
}

impl Plan {
    pub fn reading_for(&self, needs: &Needs) -> Options {
        let explains_skips = needs.takes != Takes::AnyGame && !self.on_skip.is_forgiven;
        Options {
            language: self.source.language,
            least: self
                .selection
                .fields()
                .into_iter()
                .chain(&needs.fields)
                .map(Field::least_severity)
                .fold(needs.least, Severity::min),
            finds_traces: needs.rewrites_moves,
            is_for_repair: needs.is_for_repair,
            advice: if explains_skips { ADVICE } else { needs.advice },
            max_per_code: needs.max_per_code,
            usual: Usual {
                rules: self.rules,
                start: self.start,
                variants: if needs.variant_use == VariantUse::None { Variants::Unsupported } else { Variants::Played },
            },
            layout: self.source.framing.layout(),
        }
    }

    pub(super) fn columns_for(&self, needs: &Needs) -> Columns {
        let tags = || {
            // A sample is chosen from each game's whole text, so it needs every column, as copying a game does.
            let is_whole = self.on_skip.is_copied || self.selection.sample.is_some();
            let (Tags::ReadBy(fields), false) = (&needs.tags, is_whole) else { return None };
            let names = (!self.selection.players.is_empty()).then_some(&Field::Computed(Computed::Player));
            let read = fields.iter().chain(self.selection.fields()).chain(names).map(Field::tags_read);
            Some(read.collect::<Option<Vec<_>>>()?.concat().into_iter().map(str::to_owned).collect())
        };
        Columns {
            moves: self.moves_column.clone(),
            named: self.named_columns.clone(),
            tags: tags(),
            fields: needs.fields.iter().chain(self.selection.fields()).cloned().collect(),
            language: self.source.language,
            rules: self.rules,
            partitions: Vec::new(),
            least_row: needs.least_row,
            keeps_cells: matches!(needs.tags, Tags::AllWithCells),
        }
    }

    /// Whether games are read as they were when an index was built. Otherwise it would not describe them.
    pub(super) fn suits_indexes(&self) -> bool {
        let SourceOptions { framing, encoding, language, shard } = self.source;
        !self.ignores_indexes
            && matches!(framing, Framing::Pgn | Framing::Positions)
            && (encoding.is_none() || self.accepts_replacement())
            && language.code == Language::ENGLISH.code
            && shard.is_none()
            && self.start.is_none()
            && self.rules == Rules::Chess
            && self.moves_column.is_none()
    }

    /// With `--encoding utf-8`, the user has asked for U+FFFD in place of any other bytes.
    pub fn accepts_replacement(&self) -> bool {
        self.source.encoding == Some(encoding_rs::UTF_8)
    }

    /// K of `--shard K/N`.
    pub fn shard_index(&self) -> Option<u64> {
        self.source.shard.map(|shard| shard.index)
    }
}

/// A game as a job sees it.
pub(crate) struct InputGame<'a> {
    pub facts: GameFacts<'a>,
    pub selection: &'a Selection,
    /// Whether the game is too large, so that this is only its start. The rest is in [`Delivery::overflow`].
    pub is_truncated: bool,
    pub(super) source_info: &'a SourceInfo,
    pub(super) locate: &'a dyn Fn(usize) -> Location,
}

impl InputGame<'_> {
    /// The game's number, counted as [`Needs::numbering`] says.
    pub fn number(&self) -> u64 {
        self.facts.place_in_file.number
    }

    /// The location of an offset, relative to the start of the chunk. [`Delivery::origin`] makes it absolute.
    pub fn locate(&self, offset: usize) -> Location {
        (self.locate)(offset)
    }

    /// The number of bytes in the source before `offset`.
    fn absolute(&self, offset: usize) -> u64 {
        self.facts.place_in_file.text_offset + offset as u64
    }

    /// Which of the sources holds the game, counted from 1 in the order of the input.
    pub fn source(&self) -> u32 {
        self.source_info.id
    }

    pub fn bytes(&self) -> &[u8] {
        self.facts.game.span.of(self.facts.game.text)
    }

    pub fn provenance(&self) -> Provenance {
        let game = &self.facts.game;
        let start = self.absolute(game.span.start);
        let end = self.absolute(game.span.end);
        Provenance {
            source: self.source_info.id,
            start,
            end,
            finish: match self.framing() {
                Framing::Lines => TextEnd::Line,
                Framing::Positions => TextEnd::Position,
                Framing::Pgn | Framing::Rows => TextEnd::of(game),
            },
            is_marked: self.source_info.has_byte_order_mark,
            is_rewritten: false,
        }
    }

    pub fn framing(&self) -> Framing {
        self.source_info.framing
    }

    /// The cells of the row that the game was made from. Only a job that asks for [`Tags::AllWithCells`] gets them.
    pub fn table_cells(&self) -> Option<Vec<TableCell>> {
        let game = &self.facts.game;
        let row = (self.framing() == Framing::Rows).then(|| RowFrame::around(game.text, game.start()))?;
        self.facts.to_be_shown(self.bytes());
        serde_json::from_slice(row.cells.of(game.text)).ok()
    }

    /// Whether the delivery will have a [file](Delivery::plain_file).
    pub fn can_be_reread(&self) -> bool {
        self.source_info.plain_file.is_some()
    }

    pub fn copy_to(&self, excerpts: &mut CopiedGames) {
        excerpts.push(self.bytes(), self.provenance());
    }
}

pub(super) fn locating(text: &[u8]) -> impl Fn(usize) -> Location {
    let locator = RefCell::new(Locator::new(text));
    move |offset| locator.borrow_mut().locate(offset)
}

/// A job's batch, as it is handed to the command in the order of the input.
pub(crate) struct Delivery<'a, B> {
    pub batch: B,
    pub file: &'a str,
    /// The source's file, if the games can be read again from it at their offsets.
    pub plain_file: Option<&'a Arc<File>>,
    /// What to add to a [`InputGame::number`] to count from the start of the file.
    pub number_base: u64,
    pub origin: Location,
    /// The rest of the batch's one game, if that is too large and the job copies it.
    pub overflow: Option<File>,
}

/// The callback that receives each batch, in the order of the input.
pub(crate) type Sink<'a, B, E> = dyn FnMut(Delivery<'_, B>) -> Result<(), E> + 'a;
