//! A game's heading, made from its tags and safe to display.

use std::borrow::Cow;

use serde::Serialize;

use crate::chess::rules::{Color, Rules};
use crate::finding::printable;
use crate::game::Game;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{Date, GameResult, means_unknown, read_date};

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Heading {
    /// The players, or else the chapter or the event; empty if nothing names the game.
    pub title: String,
    /// The names of White and Black.
    #[serde(skip)]
    pub names: [String; 2],
    /// The names of White and Black, each with any title and rating.
    pub players: [String; 2],
    /// The teams of White and Black, if the game names either.
    pub teams: Option<String>,
    /// Whether both players are named, so that the title is made of their names.
    pub has_players: bool,
    /// The chapter of a study, unless that is the title.
    pub chapter: Option<String>,
    pub event: Option<String>,
    /// The variant, event, place, round and date, as far as they are known.
    pub occasion: String,
    pub annotator: Option<String>,
    /// The result, which is empty if it is unknown.
    pub result: String,
    /// The side that a study puts at the bottom.
    #[serde(skip)]
    pub orientation: Option<Color>,
}

impl Heading {
    pub fn of(game: &Game) -> Self {
        let rules = game.start().map(|start| start.rules());
        Self::new(|name| game.tag_bytes(name).map(Cow::Borrowed), game.game_result(), rules)
    }

    pub fn of_view(view: &GameView<'_>) -> Self {
        Self::new(
            |name| Some(view.header.find(view.text, name.as_bytes())?.unescaped(view.text)),
            view.outcome(),
            view.rules(),
        )
    }

    fn new<'a>(value_of: impl Fn(&str) -> Option<Cow<'a, [u8]>>, outcome: GameResult, rules: Option<Rules>) -> Self {
        let tag = |name: &str| {
            let value = value_of(name).filter(|value| !means_unknown(value))?;
            Some(printable(String::from_utf8_lossy(&value).trim()))
        };
        let name = |color: Color| tag(color.pick("White", "Black")).unwrap_or_else(|| color.to_string());
        let player = |color: Color| {
            let rating = tag(color.pick("WhiteElo", "BlackElo")).filter(|rating| rating != "0");
            let parts = [
                tag(color.pick("WhiteTitle", "BlackTitle")),
                Some(name(color)),
                rating.map(|rating| format!("({rating})")),
            ];
            Vec::from_iter(parts.into_iter().flatten()).join(" ")
        };
        // One name is enough for a title, since opening courses put a chapter's name in one of the players' tags.
        let names = Vec::from_iter(["White", "Black"].into_iter().filter_map(tag));
        let title = if names.is_empty() {
            tag("ChapterName").or_else(|| tag("Event")).or_else(|| tag("id"))
        } else {
            Some(names.join(" – "))
        };
        let teams = [tag("WhiteTeam"), tag("BlackTeam")];
        let has_team = teams.iter().any(Option::is_some);
        let event = tag("StudyName").or_else(|| tag("Event"));
        let site = tag("Site").filter(|site| !site.contains("://") && Some(site) != event.as_ref());
        let date = tag("Date").or_else(|| tag("UTCDate")).and_then(|date| match read_date(date.as_bytes()).date() {
            Some(known) => date_text(known),
            None => Some(date),
        });
        let untold_event = event.clone().filter(|event| Some(event) != title.as_ref());
        let variant = rules.filter(|&rules| rules != Rules::Chess).map(|rules| rules.tag_value().to_owned());
        let occasion = [variant, untold_event, site, tag("Round").map(|round| format!("round {round}")), date];
        Self {
            teams: has_team.then(|| teams.map(|team| team.unwrap_or_else(|| "?".to_owned())).join(" – ")),
            has_players: names.len() == 2,
            chapter: tag("ChapterName").filter(|chapter| Some(chapter) != title.as_ref()),
            title: title.unwrap_or_default(),
            names: Color::ALL.map(name),
            players: Color::ALL.map(player),
            event,
            occasion: Vec::from_iter(occasion.into_iter().flatten()).join(", "),
            orientation: tag("Orientation").and_then(|side| Color::ALL.into_iter().find(|color| side == color.key())),
            annotator: tag("Annotator").filter(|annotator| !annotator.contains("://")),
            result: match outcome {
                GameResult::Unknown => String::new(),
                result => result.name().replace("1/2", "½"),
            },
        }
    }

    /// The side to put at the bottom: `player`'s, if that is known.
    pub fn viewer(&self, player: Option<Color>) -> Color {
        player.or(self.orientation).unwrap_or(Color::White)
    }

    /// The title, or else the game's number.
    pub fn title_or(&self, number: u64) -> String {
        if self.title.is_empty() { format!("Game {number}") } else { self.title.clone() }
    }
}

/// Formats as much of a date as is known: `1992-11-04`, `1992-11` or `1992`.
pub(crate) fn date_text(Date { year, month, day }: Date) -> Option<String> {
    let rest = month.into_iter().chain(month.and(day)).map(|part| format!("-{part:02}"));
    Some(year?.to_string() + &String::from_iter(rest))
}
