//! The web page of games. Its markup is a printable bulletin, which its script turns into a list and a board.

use std::io;

use serde::Serialize;

use super::runs::{MoveStyle, ParagraphData, StepData, paragraphs};
use super::templates::render;
use crate::chess::rules::Color;
use crate::finding::{counted, grouped};
use crate::pgn::replay::{GameView, Item};
use crate::presentation::diagram::draw_in_page;
use crate::presentation::game_display::{Heading, Run, ShownGame};

/// A page with more positions than this takes a browser minutes and gigabytes.
const MAX_POSITIONS: usize = 500_000;

/// Refuses a game that no page has room for, before any memory is spent on showing it.
pub(crate) fn require_room_on_page(game: &GameView<'_>) -> io::Result<()> {
    let moves = game.movetext.items().iter().filter(|item| matches!(item, Item::Move(_)));
    if moves.count() < MAX_POSITIONS {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "a game has over {} plies with its variations, too many for a page",
        grouped(MAX_POSITIONS as u64)
    )))
}

/// One game's part of the page.
pub(crate) struct Article {
    markup: String,
    positions: usize,
    event: Option<String>,
}

#[derive(Serialize)]
struct ArticleData<'a> {
    heading: &'a Heading,
    opening: Option<String>,
    viewer: &'static str,
    review: Option<String>,
    start: Option<StepData>,
    first_diagram: Option<String>,
    paragraphs: Vec<ParagraphData>,
    last_diagram: Option<String>,
}

impl Article {
    /// `player` is the colour of the person whom the page is for. `review` is markup to put under the heading.
    pub fn of(game: &ShownGame, player: Option<Color>, review: Option<String>) -> io::Result<Self> {
        let viewer = game.heading.viewer(player);
        let runs = game.paragraphs.iter().flat_map(|paragraph| &paragraph.runs);
        let asked = Vec::from_iter(runs.filter(|run| matches!(run, Run::Diagram { .. })));
        let diagram = |step: usize| {
            let unasked = game.steps.get(step).filter(|_| !asked.contains(&&Run::Diagram { step }))?;
            Some(draw_in_page(&unasked.diagram(viewer)))
        };
        let data = ArticleData {
            heading: &game.heading,
            opening: game.opening().map(|opening| opening.to_string()),
            viewer: viewer.key(),
            review,
            start: game.steps.first().map(|start| StepData::of(0, start)),
            first_diagram: game.steps.first().filter(|start| !start.position.is_usual_start()).and_then(|_| diagram(0)),
            paragraphs: paragraphs(game, MoveStyle::FollowedByBoard, viewer),
            last_diagram: Some(game.end_of_line(0)).filter(|&last| last > 0).and_then(diagram),
        };
        let positions = game.steps.len().max(1);
        let event = game.heading.event.clone();
        Ok(Self { markup: render("article.html", data)?, positions, event })
    }
}

#[derive(Default)]
pub(crate) struct GamePage {
    articles: Vec<String>,
    positions: usize,
    /// The event's name, as long as all the games are from one event.
    event: Option<String>,
}

#[derive(Serialize)]
struct PageData {
    title: String,
    count: String,
    summary: Option<String>,
    articles: Vec<String>,
}

impl GamePage {
    pub fn add(&mut self, article: Article) -> io::Result<()> {
        self.positions += article.positions;
        if self.positions > MAX_POSITIONS {
            let most = grouped(MAX_POSITIONS as u64);
            let fitting = counted(self.articles.len() as u64, "game");
            return Err(io::Error::other(format!(
                "the page would hold over {most} positions, too many for a browser; \
                 it has room for the first {fitting}, so select fewer"
            )));
        }
        self.event = article.event.filter(|event| self.articles.is_empty() || self.event.as_ref() == Some(event));
        self.articles.push(article.markup);
        Ok(())
    }

    /// Renders the page. Its title is the event if all the games share one, and otherwise `name`.
    pub fn finish(mut self, name: &str) -> io::Result<String> {
        let title = self.event.take().unwrap_or_else(|| name.to_owned());
        self.render(title, None)
    }

    /// The page opens with `summary`, which is markup.
    pub fn finish_with_summary(self, title: String, summary: String) -> io::Result<String> {
        self.render(title, Some(summary))
    }

    fn render(self, title: String, summary: Option<String>) -> io::Result<String> {
        let count = counted(self.articles.len() as u64, "game");
        render("games.html", PageData { title, count, summary, articles: self.articles })
    }
}
