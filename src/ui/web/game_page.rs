//! The web page of games. Its markup is a printable bulletin, which its script turns into a list and a board.

use std::io;

use serde::Serialize;

use super::templates::{render, script_data};
use crate::chess::notation::{Language, text_of};
use crate::finding::{counted, grouped};
use crate::game::Game;
use crate::pgn::replay::{GameView, Item};
use crate::presentation::diagram::draw_in_page;
use crate::presentation::game_display::{Heading, Run, ShownGame};
use crate::query::GameFacts;
use crate::ui::browser::{ParagraphData, StepData, paragraphs};

/// A page with more positions than this takes a browser minutes and gigabytes.
const MAX_POSITIONS: usize = 500_000;

/// The games after so many are written as text that a browser with scripts skips until it is needed.
const MAX_EAGER_GAMES: usize = 100;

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
#[derive(Serialize)]
pub(crate) struct Article {
    heading: Heading,
    opening: Option<String>,
    viewer: &'static str,
    is_forfeit: bool,
    /// The markup of all that follows the heading.
    body: String,
    #[serde(skip)]
    positions: usize,
}

#[derive(Serialize)]
struct BodyData {
    review: Option<String>,
    first_diagram: Option<Figure>,
    paragraphs: Vec<ParagraphData<Figure>>,
    last_diagram: Option<Figure>,
    data: String,
}

#[derive(Serialize)]
struct Figure {
    svg: String,
    caption: String,
}

/// What the page's script is told about a game.
#[derive(Serialize)]
struct GameData {
    steps: Vec<StepData>,
    /// The game as it is saved with the reader's own lines.
    pgn: Option<String>,
    /// Whether that is only the legal part of the game.
    is_partial: bool,
    /// The page's rules are those of chess, so no moves can be tried in a variant.
    is_variant: bool,
}

impl GameData {
    fn of(shown: &ShownGame, game: Option<Game>) -> Self {
        let mut steps = StepData::of_game(shown);
        for (data, step) in steps.iter_mut().zip(&shown.steps) {
            data.share = step.whites_share().map(|share| (100.0 * share).round() as u8);
        }
        let is_partial = game.as_ref().is_some_and(|game| !game.is_whole());
        let is_variant = shown.steps.first().is_some_and(|start| start.position.is_variant());
        let legal_part = game.filter(|_| !is_variant).and_then(|mut game| game.keep_legal_part().ok().map(|()| game));
        Self { steps, pgn: legal_part.map(|game| text_of(|out| game.export(out))), is_partial, is_variant }
    }
}

impl Article {
    /// `shown` was made from `game`, and that from `facts`. `review` is markup to put under the heading.
    pub fn of(
        facts: &GameFacts<'_>,
        (shown, game): (&ShownGame, Option<Game>),
        language: &Language,
        review: Option<String>,
    ) -> io::Result<Self> {
        let viewer = shown.heading.viewer(facts.side());
        let figure = |step: usize| {
            let own = shown.steps.get(step)?;
            let to_move = || format!("{} to move", own.position.turn());
            let moment = shown.move_to(step, language).map_or_else(to_move, |played| format!("after {played}"));
            let caption =
                format!("{}: {moment}", if shown.heading.title.is_empty() { "Position" } else { &shown.heading.title });
            Some(Figure { svg: draw_in_page(&own.diagram(viewer)), caption })
        };
        let is_asked_for = |step| shown.paragraphs.iter().any(|own| own.runs.contains(&Run::Diagram { step }));
        let is_set_up = shown.steps.first().is_some_and(|start| !start.position.is_usual_start());
        let body = BodyData {
            review,
            first_diagram: Some(0).filter(|&first| is_set_up && !is_asked_for(first)).and_then(figure),
            paragraphs: paragraphs(shown, figure),
            last_diagram: Some(shown.end_of_line(0)).filter(|&last| last > 0 && !is_asked_for(last)).and_then(figure),
            data: script_data(&GameData::of(shown, game))?,
        };
        Ok(Self {
            heading: shown.heading.clone(),
            opening: shown.opening().map(|opening| opening.to_string()),
            viewer: viewer.key(),
            is_forfeit: facts.is_forfeit(),
            body: render("article.html", body)?,
            positions: shown.steps.len().max(1),
        })
    }
}

pub(crate) struct GamePage {
    language: &'static Language,
    articles: Vec<Article>,
    positions: usize,
    /// The event's name, as long as all the games are from one event.
    event: Option<String>,
}

#[derive(Serialize)]
struct PageData {
    title: String,
    count: String,
    summary: Option<String>,
    articles: Vec<Article>,
    eager_games: usize,
    language: &'static str,
    why_empty: Option<String>,
}

impl GamePage {
    pub fn new(language: &'static Language) -> Self {
        Self { language, articles: Vec::new(), positions: 0, event: None }
    }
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
        let event = article.heading.event.clone();
        self.event = event.filter(|event| self.articles.is_empty() || self.event.as_ref() == Some(event));
        self.articles.push(article);
        Ok(())
    }

    /// Renders the page. Its title is the event if all the games share one, and otherwise `name`. `why_empty` is shown
    /// if there is no game.
    pub fn finish(mut self, name: &str, why_empty: &str) -> io::Result<String> {
        let title = self.event.take().unwrap_or_else(|| name.to_owned());
        let why_empty = self.articles.is_empty().then(|| why_empty.to_owned());
        render("games.html", PageData { why_empty, ..self.into_data(title) })
    }

    /// The page opens with `summary`, which is markup.
    pub fn finish_with_summary(self, title: String, summary: String) -> io::Result<String> {
        render("games.html", PageData { summary: Some(summary), ..self.into_data(title) })
    }

    fn into_data(self, title: String) -> PageData {
        PageData {
            title,
            count: counted(self.articles.len() as u64, "game"),
            summary: None,
            articles: self.articles,
            eager_games: MAX_EAGER_GAMES,
            language: self.language.code,
            why_empty: None,
        }
    }
}
