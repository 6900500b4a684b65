//! A game as a page takes it: the text in runs, and the data with which the board follows each move.

use serde::Serialize;

use crate::chess::rules::{Color, Move, Position};
use crate::presentation::diagram::draw_markings;
use crate::presentation::game_display::{Paragraph, Run, ShownGame, Step, clock_text, evaluation_text};

#[derive(Serialize)]
pub(crate) struct ParagraphData<D> {
    indent: usize,
    opens_line: bool,
    runs: Vec<RunData<D>>,
}

/// `D` is a diagram. The moves come in the order of the game's steps.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum RunData<D> {
    Move { text: String },
    Comment { text: String },
    Finding { text: String },
    Diagram { diagram: D },
    Open,
    Close,
    Result { text: String },
}

/// `draw` gives the diagram of a step, or `None` to leave it out.
pub(crate) fn paragraphs<D>(game: &ShownGame, draw: impl Fn(usize) -> Option<D>) -> Vec<ParagraphData<D>> {
    let run = |run: &Run| {
        Some(match run.clone() {
            Run::Move { text, .. } => RunData::Move { text },
            Run::Comment(text) => RunData::Comment { text },
            Run::Finding(severity, text) => RunData::Finding { text: format!("{severity}: {text}") },
            Run::Diagram { step } => RunData::Diagram { diagram: draw(step)? },
            Run::Open => RunData::Open,
            Run::Close => RunData::Close,
            Run::Result(text) => RunData::Result { text },
        })
    };
    let paragraph = |Paragraph { indent, opens_line, runs }: &Paragraph| ParagraphData {
        indent: *indent,
        opens_line: *opens_line,
        runs: runs.iter().filter_map(run).collect(),
    };
    game.paragraphs.iter().map(paragraph).collect()
}

/// What a page's script is told about a position. A page may have many thousands, so what is missing is left out.
#[derive(Default, Serialize)]
pub(crate) struct StepData {
    /// In a list of a game's steps, each rank or field that is the same as in the parent step is left empty.
    fen: String,
    /// The move that leads here.
    #[serde(skip_serializing_if = "Option::is_none")]
    uci: Option<String>,
    /// The index of the parent step, unless that is simply the previous step.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    /// The square of the king that is in check.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<String>,
    /// The square on which a capture en passant is not legal, and which the FEN therefore lacks. Only with it can such
    /// a capture be explained.
    #[serde(skip_serializing_if = "Option::is_none")]
    passed: Option<String>,
    /// The clock of the side that has just moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    /// The evaluation. If an engine's score has replaced the game's own, a second line gives the game's score.
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<String>,
    /// White's part of the bar, in per cent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<u8>,
    /// Arrows and rings, as SVG.
    #[serde(skip_serializing_if = "String::is_empty")]
    markings: String,
}

impl StepData {
    pub fn at(position: &Position) -> Self {
        let check = position.is_check().then(|| position.board.king(position.turn()).to_string());
        let passed = position.barred_en_passant().map(|square| square.to_string());
        Self { fen: position.fen(), check, passed, ..Self::default() }
    }

    pub fn after(before: &Position, played: Move) -> Self {
        Self { uci: Some(before.uci(played)), ..Self::at(&before.after(played)) }
    }

    pub fn of_game(game: &ShownGame) -> Vec<Self> {
        let fens = Vec::from_iter(game.steps.iter().map(|step| step.position.fen()));
        let data = |(index, step): (usize, &Step)| Self {
            fen: changes(step.parent.map_or("", |parent| &fens[parent]), &fens[index]),
            uci: step.parent.zip(step.played).map(|(parent, played)| game.steps[parent].position.uci(played)),
            parent: step.parent.filter(|parent| parent + 1 != index),
            clock: step.clocks[!step.position.turn() as usize].map(clock_text),
            evaluation: match (step.evaluation.map(evaluation_text), step.own_evaluation.map(evaluation_text)) {
                (engines, Some(own)) => Some(format!("{}\ngame: {own}", engines.unwrap_or_default())),
                (score, None) => score,
            },
            markings: draw_markings(&step.markings, Color::White),
            ..Self::at(&step.position)
        };
        game.steps.iter().enumerate().map(data).collect()
    }
}

/// A FEN with only the separators of the parts that it shares with the one before.
fn changes(before: &str, fen: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', ' '];
    let mut earlier = before.split_inclusive(SEPARATORS);
    let shorten =
        |part| if earlier.next() == Some(part) { part.trim_start_matches(|c| !SEPARATORS.contains(&c)) } else { part };
    fen.split_inclusive(SEPARATORS).map(shorten).collect()
}
