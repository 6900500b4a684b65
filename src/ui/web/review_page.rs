//! The parts that a review adds to a page of games.

use std::io;

use serde::Serialize;

use super::templates::render;
use crate::chess::rules::Color;
use crate::presentation::diagram::draw_in_page;
use crate::presentation::game_display::ShownGame;
use crate::tasks::report::Table;
use crate::tasks::review::{GameReview, PlayerReview};

#[derive(Serialize)]
struct TableData {
    headings: Vec<String>,
    is_text: Vec<bool>,
    rows: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl TableData {
    fn of(table: &Table<'_>) -> Self {
        let rows = table.rows().map(|row| row.cells.iter().map(|cell| cell.shown().into_owned()).collect()).collect();
        Self { headings: table.headings.clone(), is_text: table.text_columns(), rows, notes: table.notes.clone() }
    }
}

#[derive(Serialize)]
struct PointData {
    step: usize,
    ply: usize,
    height: u8,
    verdict: &'static str,
    label: String,
    description: String,
}

#[derive(Serialize)]
struct GameData {
    /// For each position of the main line: how far below the top of the graph White's area begins, in per cent.
    heights: Vec<u8>,
    /// The step of each position of the main line.
    steps: Vec<usize>,
    tables: Vec<TableData>,
    points: Vec<PointData>,
    opening_remarks: Vec<String>,
}

/// The graph, the figures and the turning points of a game.
pub(crate) fn review_of_game(review: &GameReview, game: &ShownGame) -> io::Result<String> {
    let steps = Vec::from_iter(std::iter::successors(Some(0), |&step| game.steps[step].next));
    let heights = Vec::from_iter(review.curve().into_iter().map(|percent| (100.0 - percent).round() as u8));
    let points = review.turning_points().into_iter().map(|fault| PointData {
        step: steps[fault.ply],
        ply: fault.ply,
        height: heights[fault.ply],
        verdict: fault.verdict.name(),
        label: fault.label(),
        description: fault.description(Color::White),
    });
    let data = GameData {
        points: points.collect(),
        tables: review
            .eval_graph
            .iter()
            .flat_map(|_| review.tables(&game.heading.names))
            .map(|table| TableData::of(&table))
            .collect(),
        opening_remarks: review.opening_remarks(),
        heights,
        steps,
    };
    render("game_review.html", data)
}

#[derive(Serialize)]
struct MoveData {
    svg: String,
    label: String,
    description: String,
    game: String,
    /// The game's number in the page and the number of plies before the move, joined by a full stop.
    address: String,
}

#[derive(Serialize)]
struct PlayerData {
    facts: Vec<String>,
    advice: Vec<(String, String)>,
    tables: Vec<TableData>,
    worst: Vec<MoveData>,
}

/// The summary of a player's review. Its links assume that the page has all the player's games, in their order.
pub(crate) fn review_of_player(review: &PlayerReview) -> io::Result<String> {
    let worst = review.worst.iter().map(|(citation, fault)| MoveData {
        svg: draw_in_page(&fault.diagram()),
        label: fault.label(),
        description: fault.description(fault.swing.mover),
        game: citation.text.clone(),
        address: format!("{}.{}", citation.index + 1, fault.ply - 1),
    });
    let tables = review.tables().iter().map(TableData::of).collect();
    render(
        "player_review.html",
        PlayerData { facts: review.facts(), advice: review.advice(), tables, worst: worst.collect() },
    )
}
