//! A game between two people at one page.

use std::error::Error;

use serde::{Deserialize, Serialize};

use super::legal_moves::Choices;
use super::pgn_file::{parser, starting_pgn};
use super::steps::{ParagraphData, StepData, paragraphs};
use crate::chess::notation::{self, Language};
use crate::chess::rules::{Color, Ending, Position};
use crate::finding::printable;
use crate::game::Game;
use crate::game::arbiter::{Arbiter, PlayRules, Reply, Request, Scoresheet, situation};
use crate::pgn::checks::Fault;
use crate::pgn::replay::Depth;
use crate::pgn::syntax::{GameResult, KnownTag, means_unknown};
use crate::presentation::game_display::ShownGame;

/// Something that the players do. The page keeps the list of them, so that a reload loses nothing.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Act {
    Touch(String),
    /// A legal move, in UCI.
    Move(String),
    /// Moving the piece on one square to another, to which it cannot go.
    Attempt(String, String),
    Undo,
    Offer,
    Accept,
    Claim,
    Resign,
    Tournament(bool),
    /// Gives a tag a value.
    Tag(String, String),
}

pub(super) struct Table {
    /// The text that the game was read from.
    pgn: String,
    /// The text that stands before the game's tags.
    leading_text: String,
    faults: Vec<Fault>,
    scoresheet: Scoresheet,
    arbiter: Arbiter,
    /// A game that cannot be continued is only shown, with the reason.
    closed: Option<(ShownGame, String)>,
}

#[derive(Serialize)]
pub(super) struct State {
    steps: Vec<StepData>,
    paragraphs: Vec<ParagraphData<()>>,
    /// White's name and Black's, each empty if it is unknown.
    names: [String; 2],
    opening: Option<String>,
    /// What may be played, unless the game is over.
    choices: Option<Choices>,
    /// The square of the piece that has been picked up.
    selected: Option<String>,
    /// The arbiter's reply to the last act.
    said: Option<String>,
    situation: String,
    is_closed: bool,
    is_tournament: bool,
    can_undo: bool,
    can_claim: bool,
    has_offer: bool,
    pgn: String,
}

impl Table {
    /// The PGN of a game that starts from a FEN, or from the usual position if that is empty.
    pub fn new_game(fen: &str) -> Result<String, notation::Error> {
        let mut game =
            Game::from(if fen.trim().is_empty() { Position::new() } else { Position::from_fen(fen.trim())? });
        game.set_tag(KnownTag::Event.name(), "Casual game")?;
        starting_pgn(&game)
    }

    pub fn new(pgn: String, language: &'static Language) -> Self {
        let mut parser = parser();
        let view = parser.read(pgn.as_bytes(), 0, Depth::Annotations);
        let scoresheet = Scoresheet { game: Game::of(&view) };
        // The findings stand in the text, so they need not be repeated here.
        let reason = match view.outcome() {
            _ if !view.is_legal() => Some("This game cannot be continued. Its moves below say why.".to_owned()),
            GameResult::Unknown => None,
            result => Some(format!("This game is already over: {result}.")),
        };
        Self {
            leading_text: String::from_utf8_lossy(view.leading_text.span.of(view.text)).into_owned(),
            faults: view.faults.to_vec(),
            arbiter: Arbiter::new(scoresheet.history(), PlayRules::Friendly, language).leaving_claims_to_players(),
            closed: reason.map(|reason| (ShownGame::of_view(&view, language), reason)),
            scoresheet,
            pgn,
        }
    }

    /// Returns what the arbiter says, if anything.
    pub fn act(&mut self, act: &Act) -> Result<Option<String>, Box<dyn Error>> {
        let arbiter = &mut self.arbiter;
        let reply = match act {
            Act::Tournament(is_on) => {
                arbiter.change_rules(if *is_on { PlayRules::Tournament } else { PlayRules::Friendly })
            }
            _ if self.closed.is_some() => Reply::Changed,
            Act::Tag(name, value) => self.scoresheet.game.set_tag(name, &printable(value)).map(|()| Reply::Changed)?,
            Act::Undo => arbiter.answer(Request::Undo),
            _ if arbiter.conclusion.is_some() => Reply::Changed,
            Act::Touch(square) => {
                arbiter.deselect();
                arbiter.select(square.parse()?)
            }
            Act::Move(uci) => arbiter.play(arbiter.position.parse_uci(uci)?),
            Act::Attempt(from, to) => arbiter.attempt(from.parse()?, to.parse()?),
            Act::Offer => {
                arbiter.answer(Request::OfferDraw);
                let words =
                    |side: Color| format!("{side} offers a draw, which stands until {} accepts or moves.", !side);
                arbiter.offer().map_or(Reply::Changed, |side| Reply::Said(words(side)))
            }
            Act::Accept => arbiter.answer(Request::Accept),
            Act::Claim => arbiter.answer(Request::Claim(None)),
            Act::Resign => arbiter.answer(Request::Resign),
        };
        Ok(if let Reply::Said(said) = reply { Some(said) } else { None })
    }

    pub fn state(&mut self, said: Option<String>) -> Result<State, notation::Error> {
        let arbiter = &mut self.arbiter;
        let ending = arbiter.ending();
        let (shown, situation, pgn) = match &self.closed {
            Some((shown, reason)) => (shown.clone(), reason.clone(), self.pgn.clone()),
            None => {
                let game = self.scoresheet.record(arbiter)?;
                let situation = arbiter.announcement().unwrap_or_else(|| situation(&arbiter.position, ending));
                (
                    ShownGame::of(&game, &self.faults, arbiter.language),
                    situation,
                    self.leading_text.clone() + &game.to_pgn()?,
                )
            }
        };
        let name = |tag: KnownTag| self.scoresheet.game.tag(tag.name()).filter(|name| !means_unknown(name.as_bytes()));
        let is_closed = self.closed.is_some();
        let goes_on = !is_closed && arbiter.conclusion.is_none();
        Ok(State {
            steps: StepData::of_game(&shown),
            paragraphs: paragraphs(&shown, |_| None),
            names: [KnownTag::White, KnownTag::Black].map(|tag| name(tag).map_or(String::new(), printable)),
            opening: shown.opening().map(|opening| opening.to_string()),
            choices: goes_on.then(|| Choices::of(&arbiter.position, arbiter.language)),
            selected: arbiter.selected().map(|square| square.to_string()),
            said,
            situation,
            is_closed,
            is_tournament: arbiter.rules == PlayRules::Tournament,
            can_undo: !is_closed && arbiter.rules == PlayRules::Friendly && arbiter.history.len() > 0,
            can_claim: goes_on && ending.is_some_and(Ending::must_be_claimed),
            has_offer: goes_on && arbiter.offer().is_some(),
            pgn,
        })
    }
}
