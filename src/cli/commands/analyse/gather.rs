//! The job that makes a question for the engine of each record.

use crate::chess::notation::Language;
use crate::cli::option_values;
use crate::finding::Location;
use crate::formats::export::{Records, RowWriter};
use crate::formats::table_cell::TableCell;
use crate::pgn::replay::Depth;
use crate::query::{GameFacts, PlaceInGame, PlyChoice};
use crate::runtime::pipeline::{InputGame, Job, Needs, OtherEncodings, Tags, Takes, VariantUse};
use crate::tasks::analysis::{Expectation, Opcodes, Question, kept_cells};

/// What the output keeps of each record.
pub(super) enum Kept {
    Name,
    /// The record's opcodes, and any that `--fields` names.
    Opcodes(Option<RowWriter>),
    /// A row's own cells, and these fields for a record that is no row.
    OwnColumnsOr(RowWriter),
    Fields(RowWriter),
}

pub(super) struct Gather {
    pub ply: Option<PlyChoice>,
    /// The text of `--moves`.
    pub moves: Option<String>,
    pub language: &'static Language,
    pub kept: Kept,
}

pub(super) struct Gathered {
    pub number: u64,
    pub location: Location,
    /// The size of the record's text.
    pub bytes: usize,
    /// The question, or else why the record has none.
    pub question: Result<Question, String>,
}

impl Job for Gather {
    type Batch = Vec<Gathered>;

    fn needs(&self) -> Needs {
        let needs = Needs { variant_use: VariantUse::None, takes: Takes::LegalGames, ..Needs::new(Depth::Replay) };
        let in_rows = Needs { other_encodings: OtherEncodings::Skipped, ..needs.clone() };
        match &self.kept {
            Kept::Name | Kept::Opcodes(None) => needs,
            Kept::OwnColumnsOr(_) => Needs { tags: Tags::AllWithCells, ..in_rows },
            Kept::Opcodes(Some(rows)) | Kept::Fields(rows) => in_rows.with_fields(rows.fields().cloned()),
        }
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        batch.push(Gathered {
            number: input.number(),
            location: input.locate(input.facts.game.start()),
            bytes: input.bytes().len(),
            question: self.question(input),
        });
    }
}

impl Gather {
    fn question(&self, input: &InputGame<'_>) -> Result<Question, String> {
        let facts = &input.facts;
        let game = &facts.game;
        let place = self.ply.unwrap_or(PlyChoice::Ply(game.own_ply())).in_game(facts);
        let place =
            place.ok_or_else(|| format!("it has {} plies, and does not reach that --ply", game.history.len()))?;
        let mut question =
            Question { start: *game.history.start(), moves: facts.moves_to(place), ..Question::default() };
        if let Some(moves) = &self.moves {
            let more = option_values::read_moves(moves, question.position(), self.language);
            question
                .moves
                .extend(more.map_err(|fault| format!("--moves cannot be played: {}", fault.explanation()))?.moves());
        }
        // Opcodes describe the position that the record starts with.
        let is_at_start = question.moves.is_empty();
        if is_at_start {
            question.expectation = Expectation::of(game, self.language)?;
        }
        let cells = match &self.kept {
            Kept::Name => Vec::new(),
            Kept::Fields(rows) => cells_of(rows, facts, place),
            Kept::OwnColumnsOr(rows) => input.table_cells().unwrap_or_else(|| cells_of(rows, facts, place)),
            Kept::Opcodes(rows) => {
                question.opcodes = Opcodes::of(game);
                if !is_at_start {
                    question.opcodes.move_on();
                }
                rows.iter().for_each(|rows| question.opcodes.set_from(&row_text(rows, facts, place)));
                return Ok(question);
            }
        };
        question.cells = kept_cells(cells, &question.position());
        question.id = game.header.find(game.text, b"id").map(|tag| facts.text(&tag.unescaped(game.text)).into_owned());
        if matches!(self.kept, Kept::Name) {
            question.players = facts.pairing();
        }
        Ok(question)
    }
}

fn row_text(rows: &RowWriter, facts: &GameFacts<'_>, place: PlaceInGame) -> Vec<u8> {
    let mut records = Records::default();
    facts.at_place(place, |line, index| rows.add_positions(&mut records, line, &[index], &Language::ENGLISH));
    records.text
}

/// `rows` must write JSON, which is the form that every kind of column has.
fn cells_of(rows: &RowWriter, facts: &GameFacts<'_>, place: PlaceInGame) -> Vec<TableCell> {
    let mut row: serde_json::Value = serde_json::from_slice(&row_text(rows, facts, place)).unwrap_or_default();
    let cells = rows.headings.iter().map(|heading| TableCell {
        name: heading.name.clone(),
        shape: heading.shape,
        value: row[&heading.name].take(),
    });
    cells.collect()
}
