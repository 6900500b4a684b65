//! Positions to solve on paper, with their solutions at the end.

use std::io;

use serde::Serialize;

use super::runs::{Moves, ParagraphData, paragraphs};
use super::templates::render;
use crate::diagram::{Diagram, draw_in_page};
use crate::game::{Game, Node};
use crate::notation::Language;
use crate::show::{Heading, ShownGame, words_of};

/// A longer comment is no task but a lesson, and may give the answer away.
const LONGEST_TASK: usize = 90;

#[derive(Serialize)]
pub(crate) struct Exercise {
    svg: String,
    turn: Option<String>,
    task: Option<String>,
    heading: Heading,
    solution: Vec<ParagraphData>,
}

impl Exercise {
    /// `origin` is the game that has this position, and its node there.
    pub fn new(diagram: &Diagram, origin: Option<(&Game, Node<'_>)>) -> Self {
        let following = origin.map(|(game, node)| ShownGame::following(game, node, &Language::ENGLISH));
        let following = following.unwrap_or_default();
        let opening_words = origin.filter(|(_, node)| node.ply() == 0).map(|(_, node)| words_of(node));
        Self {
            svg: draw_in_page(diagram),
            turn: diagram.turn.map(|turn| turn.to_string()),
            task: opening_words.filter(|words| (1..=LONGEST_TASK).contains(&words.chars().count())),
            solution: paragraphs(&following, Moves::Printed, diagram.viewer),
            heading: following.heading,
        }
    }
}

#[derive(Serialize)]
struct SheetData<'a> {
    title: &'a str,
    exercises: &'a [Exercise],
}

/// `name` is the title, unless the games are of one event.
pub(crate) fn worksheet(exercises: &[Exercise], name: &str) -> io::Result<String> {
    let event = exercises.first().and_then(|first| first.heading.event.as_deref());
    let shared = event.filter(|_| exercises.iter().all(|exercise| exercise.heading.event.as_deref() == event));
    render("worksheet.html", SheetData { title: shared.unwrap_or(name), exercises })
}
