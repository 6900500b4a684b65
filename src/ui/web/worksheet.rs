//! Positions to solve on paper, with their solutions at the end.

use std::io;

use serde::Serialize;

use super::runs::{MoveStyle, ParagraphData, paragraphs};
use super::templates::render;
use crate::chess::notation::Language;
use crate::game::{Game, Node};
use crate::presentation::diagram::{Diagram, draw_in_page};
use crate::presentation::game_display::{Heading, ShownGame, words_of};

/// The length of text that fits on two lines under a diagram.
const MAX_TASK_CHARS: usize = 110;

#[derive(Serialize)]
pub(crate) struct Exercise {
    svg: String,
    turn: Option<String>,
    task: Option<String>,
    /// The first comment, unless the task is the whole of it.
    introduction: Option<String>,
    heading: Heading,
    solution: Vec<ParagraphData>,
}

impl Exercise {
    /// `origin` is the game that the position comes from, and the position's node in that game.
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
            solution: paragraphs(&following, MoveStyle::Printed, diagram.viewer),
            heading: following.heading,
        }
    }
}

/// Finds the task in a comment. A short comment is the task itself. A longer one is taken for a lesson whose last
/// sentence sets the task.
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

/// Renders the worksheet. Its title is the event if all the games share one, and otherwise `name`.
pub(crate) fn worksheet(exercises: &[Exercise], name: &str) -> io::Result<String> {
    let event = exercises.first().and_then(|first| first.heading.event.as_deref());
    let shared = event.filter(|_| exercises.iter().all(|exercise| exercise.heading.event.as_deref() == event));
    render("worksheet.html", SheetData { title: shared.unwrap_or(name), exercises })
}
