//! Finding the position to draw, or to rule on.

use super::console::Console;
use super::exit::{Exit, Failure};
use super::option_values;
use crate::chess::notation::{Language, read_epd};
use crate::chess::rules::{History, Setup};
use crate::finding::Location;
use crate::game::Game;
use crate::pgn::replay::{Depth, GameView};
use crate::pgn::syntax::{KnownTag, Marking, markings};
use crate::presentation::game_display::game_of_position;
use crate::query::{ADVICE, GameFacts, PlaceInGame, PlyChoice};
use crate::runtime::io::Framing;
use crate::runtime::pipeline::{Delivery, InputGame, Job, Needs};

pub(super) struct Scene {
    /// The moves that lead to the position, or the pieces if that is impossible.
    pub history: Result<History, Setup>,
    pub markings: Vec<Marking>,
    /// The game that it is from, if that was asked for.
    pub game: Option<Box<Game>>,
}

impl Scene {
    pub fn of_fen(fen: &str, console: &Console) -> Result<Self, Failure> {
        let history = match option_values::position("FEN", Some(fen), console.paint_aside()) {
            Ok(position) => Ok(History::from(position)),
            Err(_) => {
                let fen = option_values::fen("FEN", fen, console.paint_aside())?;
                fen.position()
                    .err()
                    .inspect(|fault| console.warning(&format!("this position is impossible: {}", fault.message)));
                Err(fen.setup)
            }
        };
        let game = game_of_position(fen.as_bytes(), &Language::ENGLISH).map(|(game, _)| Box::new(game));
        Ok(Self { history, markings: Vec::new(), game })
    }
}

pub(super) struct Snapshot {
    pub ply: Option<PlyChoice>,
    pub framing: Framing,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Purpose {
    Position,
    /// It needs its game too, and of a set-up game is the start. EPD's moves are in this language.
    Exercise(&'static Language),
}

pub(super) struct Shot {
    pub number: u64,
    pub location: Location,
    pub scene: Option<Scene>,
    players: Option<String>,
    trouble: Option<String>,
}

impl Shot {
    /// Tells of any trouble, and gives the status for it.
    pub fn warn<B>(&self, delivery: &Delivery<'_, B>, console: &Console) -> Exit {
        let (line, number) = (delivery.origin.plus(self.location).line, delivery.number_base + self.number);
        self.trouble
            .as_ref()
            .inspect(|trouble| console.warning(&format!("{}:{line}: game {number}: {trouble}", delivery.file)));
        Exit::errors_if(self.trouble.is_some())
    }

    pub fn title<B>(&self, delivery: &Delivery<'_, B>) -> String {
        let players = self.players.as_ref().map_or(String::new(), |players| format!(": {players}"));
        format!("Game {}{players}", delivery.number_base + self.number)
    }
}

/// `history`, and then what `--moves` gives.
pub(super) fn with_moves(
    history: History,
    moves: Option<&str>,
    language: &'static Language,
    console: &Console,
) -> Result<History, Failure> {
    let Some(moves) = moves else { return Ok(history) };
    let more = option_values::moves("--moves", moves, history.last_position(), language, console.paint_aside())?;
    Ok(History::of(*history.start(), history.moves().chain(more.moves())).0)
}

impl Snapshot {
    /// Where an exercise in EPD has an error, and which.
    fn bad_solution(&self, game: &GameView<'_>) -> Option<(usize, String)> {
        let (Purpose::Exercise(language), Framing::Lines) = (self.purpose, self.framing) else { return None };
        let (_, faults) = game_of_position(game.span.of(game.text), language)?;
        faults.into_iter().find(|fault| fault.is_error()).map(|fault| (game.start(), fault.message))
    }

    fn scene(&self, facts: &GameFacts<'_>) -> Option<Scene> {
        let game = &facts.game;
        if game.last().is_none() {
            let fen = if self.framing == Framing::Lines {
                game.span
            } else {
                game.header.get(KnownTag::Fen).filter(|_| !game.faults.is_empty())?.value
            };
            let history = Err(read_epd(fen.of(game.text)).ok()?.fen.setup);
            return Some(Scene { history, markings: Vec::new(), game: None });
        }
        let whole = match self.purpose {
            Purpose::Position => None,
            Purpose::Exercise(language) => {
                let line =
                    (self.framing == Framing::Lines).then(|| game_of_position(game.span.of(game.text), language));
                facts.to_be_shown(game.span.of(game.text));
                Some(Box::new(line.flatten().map_or_else(|| Game::of(game), |(game, _)| game)))
            }
        };
        let usual_ply = if whole.is_some() && game.custom_start().is_some() { 0 } else { game.history.len() };
        let place = self.ply.unwrap_or(PlyChoice::Ply(usual_ply)).in_game(facts)?;
        let comments = game.movetext.main_comments().filter(|&(ply, _)| place == PlaceInGame { ply, line: 0 });
        let markings = comments.flat_map(|(_, span)| markings(span.of(game.text))).collect();
        Some(Scene { history: Ok(History::of(*game.history.start(), facts.moves_to(place)).0), markings, game: whole })
    }
}

impl Job for Snapshot {
    type Batch = Vec<Shot>;

    fn needs(&self) -> Needs {
        Needs { advice: ADVICE, ..Needs::new(Depth::Annotations) }
    }

    fn game(&self, batch: &mut Vec<Shot>, input: &InputGame<'_>) {
        let game = &input.facts.game;
        if input.bytes().trim_ascii().is_empty() {
            return;
        }
        let scene = self.scene(&input.facts);
        let (at, trouble) = match game.obstacle().or_else(|| self.bad_solution(game)) {
            Some((at, obstacle)) => (at, Some(obstacle)),
            None => (
                game.start(),
                scene.is_none().then(|| format!("it has {} plies, and does not reach that --ply", game.history.len())),
            ),
        };
        batch.push(Shot {
            number: input.number(),
            location: input.locate(at),
            scene,
            players: input.facts.pairing(),
            trouble,
        });
    }
}
