//! Positions to solve on paper, with their solutions at the end.

use std::io;

use serde::Serialize;

use super::runs::{Moves, ParagraphData, paragraphs};
use super::templates::render;
use crate::chess::notation::Language;
use crate::game::{Game, Node};
use crate::presentation::diagram::{Diagram, draw_in_page};
use crate::presentation::game_display::{Heading, ShownGame, words_of};

/// Two lines under a diagram.
const MAX_TASK_CHARS: usize = 110;

#[derive(Serialize)]
pub(crate) struct Exercise {
    svg: String,
    turn: Option<String>,
    task: Option<String>,
    /// The first comment, if the task is not all of it.
    introduction: Option<String>,
    heading: Heading,
    solution: Vec<ParagraphData>,
}

impl Exercise {
    /// `origin` is the game that has this position, and its node there.
    pub fn new(diagram: &Diagram, origin: Option<(&Game, Node<'_>)>) -> Self {
        let following = origin.map(|(game, node)| ShownGame::following(game, node, &Language::ENGLISH));
        let following = following.unwrap_or_default();
        let opening_words = origin.filter(|(_, node)| node.ply() == 0).map(|(_, node)| words_of(node));
        let task = opening_words.as_deref().and_then(task_in).map(str::to_owned);
        Self {
            svg: draw_in_page(diagram),
            turn: diagram.turn.map(|turn| turn.to_string()),
            introduction: opening_words.filter(|words| Some(words) != task.as_ref()),
            task,
            solution: paragraphs(&following, Moves::Printed, diagram.viewer),
            heading: following.heading,
        }
    }
}

/// A longer comment is a lesson, which ends with its question.
fn task_in(words: &str) -> Option<&str> {
    let last_sentence = [". ", "! ", "? "].iter().filter_map(|stop| words.rfind(stop)).max().map(|at| &words[at + 2..]);
    let last_sentence =
        last_sentence.filter(|sentence| sentence.starts_with(char::is_uppercase) && sentence.contains(' '));
    [words].into_iter().chain(last_sentence).find(|task| (1..=MAX_TASK_CHARS).contains(&task.chars().count()))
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
