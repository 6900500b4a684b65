//! A game's paragraphs, as `web/text.html` takes them.

use serde::Serialize;

use crate::chess::rules::Color;
use crate::presentation::diagram::{draw_in_page, draw_markings};
use crate::presentation::game_display::{Paragraph, Run, ShownGame, Step, clock_text, evaluation_text};

#[derive(Serialize)]
pub(super) struct ParagraphData {
    indent: usize,
    opens_line: bool,
    runs: Vec<RunData>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum RunData {
    Move { text: String, step: Option<StepData> },
    Comment { text: String },
    Finding { text: String },
    Diagram { svg: String },
    Open,
    Close,
    Result { text: String },
}

/// What the page's script is told about a step. The script identifies a step by its index among the moves.
#[derive(Serialize)]
pub(super) struct StepData {
    fen: String,
    /// The parent step, or `None` if that is simply the previous step.
    parent: Option<usize>,
    /// The squares that the move leaves and reaches.
    squares: Option<String>,
    check: Option<String>,
    /// The clock of the side that has just moved.
    clock: Option<String>,
    /// The evaluation. If an engine's score has replaced the game's own, a second line gives the game's score.
    evaluation: Option<String>,
    /// White's part of the bar, in per cent.
    share: Option<u8>,
    markings: String,
}

impl StepData {
    pub fn of(index: usize, step: &Step) -> Self {
        let mover = !step.position.turn();
        let played = step.played.filter(|played| !played.is_null());
        Self {
            fen: step.position.fen(),
            parent: step.parent.filter(|parent| parent + 1 != index),
            squares: played.map(|played| format!("{} {}", played.from(), played.to())),
            check: step.position.is_check().then(|| step.position.board.king(!mover).to_string()),
            clock: step.clocks[mover as usize].map(clock_text),
            evaluation: match (step.evaluation.map(evaluation_text), step.own_evaluation.map(evaluation_text)) {
                (engines, Some(own)) => Some(format!("{}\ngame: {own}", engines.unwrap_or_default())),
                (score, None) => score,
            },
            share: step.whites_share().map(|share| (100.0 * share).round() as u8),
            markings: draw_markings(&step.markings, Color::White),
        }
    }
}

/// Whether a page's moves are only printed, or also carry the data with which the board follows them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveStyle {
    Printed,
    FollowedByBoard,
}

pub(super) fn paragraphs(game: &ShownGame, moves: MoveStyle, viewer: Color) -> Vec<ParagraphData> {
    let run = |run: &Run| match run.clone() {
        Run::Move { step, text } => RunData::Move {
            text,
            step: (moves == MoveStyle::FollowedByBoard).then(|| StepData::of(step, &game.steps[step])),
        },
        Run::Comment(text) => RunData::Comment { text },
        Run::Finding(severity, text) => RunData::Finding { text: format!("{severity}: {text}") },
        Run::Diagram { step } => RunData::Diagram { svg: draw_in_page(&game.steps[step].diagram(viewer)) },
        Run::Open => RunData::Open,
        Run::Close => RunData::Close,
        Run::Result(text) => RunData::Result { text },
    };
    let paragraph = |Paragraph { indent, opens_line, runs }: &Paragraph| ParagraphData {
        indent: *indent,
        opens_line: *opens_line,
        runs: runs.iter().map(run).collect(),
    };
    game.paragraphs.iter().map(paragraph).collect()
}
