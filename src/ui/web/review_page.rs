//! The parts that a review adds to a page of games.

use std::io;

use serde::Serialize;

use super::table::table_data;
use super::templates::render;
use crate::chess::rules::Color;
use crate::presentation::diagram::draw_in_page;
use crate::presentation::game_display::ShownGame;

use crate::tasks::review::{GameReview, PlayerReview};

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
struct GameData<T> {
    /// For each position of the main line: how far below the top of the graph White's area begins, in per cent.
    heights: Vec<u8>,
    /// The step of each position of the main line.
    steps: Vec<usize>,
    tables: Vec<T>,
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
    let tables = Vec::from_iter(review.eval_graph.iter().flat_map(|_| review.tables(&game.heading.names)));
    let data = GameData {
        points: points.collect(),
        tables: tables.iter().map(table_data).collect(),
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
    /// The game's number in the page and the move's ply, joined by a full stop.
    address: String,
}

#[derive(Serialize)]
struct PlayerData<T> {
    facts: Vec<String>,
    advice: Vec<(String, String)>,
    tables: Vec<T>,
    worst: Vec<MoveData>,
}

/// The summary of a player's review. Its links assume that the page has all the player's games, in their order.
pub(crate) fn review_of_player(review: &PlayerReview) -> io::Result<String> {
    let worst = review.worst.iter().map(|(citation, fault)| MoveData {
        svg: draw_in_page(&fault.diagram()),
        label: fault.label(),
        description: fault.description(fault.swing.mover),
        game: citation.text.clone(),
        address: format!("{}.{}", citation.index + 1, fault.ply),
    });
    let tables = review.tables();
    let tables = tables.iter().map(table_data).collect();
    render(
        "player_review.html",
        PlayerData { facts: review.facts(), advice: review.advice(), tables, worst: worst.collect() },
    )
}
