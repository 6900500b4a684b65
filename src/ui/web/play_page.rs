//! The page on which two people play.

use std::io;

use serde_json::json;

use super::templates::{render, script_data};
use crate::chess::notation::Language;
use crate::game::Game;
use crate::game::arbiter::PlayRules;
use crate::presentation::diagram::draw_in_page;
use crate::presentation::game_display::ShownGame;
use crate::ui::browser::{paragraphs, starting_pgn};

/// A game that has no date gets that of the day on which the page is opened.
pub(crate) fn play_page(game: &Game, rules: PlayRules, language: &Language) -> io::Result<String> {
    let shown = ShownGame::of(game, &[], language);
    let last = shown.steps.get(shown.end_of_line(0));
    let data = json!({
        "pgn": starting_pgn(game).map_err(io::Error::other)?,
        "is_dated": game.tag("Date").is_some(),
        "is_tournament": rules == PlayRules::Tournament,
    });
    let page = json!({
        "title": if shown.heading.has_players { &shown.heading.title } else { "Chess for two" },
        "language": language.code,
        "diagram": last.map(|last| draw_in_page(&last.diagram(shown.heading.viewer(None)))),
        "paragraphs": paragraphs(&shown, |_| None::<()>),
        "data": script_data(&data)?,
    });
    render("play.html", page)
}
