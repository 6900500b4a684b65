//! Finding the position to draw, or to rule on.

use super::console::Console;
use super::exit::{Exit, Failure};
use super::findings::Diagnostic;
use super::listener::common_problem;
use super::option_values;
use crate::chess::notation::{Language, read_epd};
use crate::chess::rules::{History, Rules, Setup};
use crate::finding::{Location, Span, printable};
use crate::game::Game;
use crate::pgn::checks::{Fault, PositionLine};
use crate::pgn::replay::{Depth, GameView};
use crate::pgn::syntax::{KnownTag, Marking, markings};
use crate::presentation::game_display::game_of_position;
use crate::query::{ADVICE, Effect, GameFacts, Lines, PlaceInGame, PlyChoice, Search, Theme};
use crate::runtime::io::Framing;
use crate::runtime::pipeline::{Delivery, GameTrouble, InputGame, Job, Needs, SkipReason, VariantUse};
use crate::ui::web::Origin;

/// A position to draw or to rule on, with what is known about it from its game.
pub(super) struct Scene {
    /// The moves that lead to the position. An impossible position has only its setup, as `Err`.
    pub history: Result<History, Setup>,
    pub markings: Vec<Marking>,
    /// The game that the position comes from, which a worksheet needs for the solution.
    pub origin: Option<Box<Origin>>,
}

impl Scene {
    pub fn of_fen(fen: &str, rules: Rules, console: &Console) -> Result<Self, Failure> {
        let rules = option_values::rules_of(fen, rules);
        let history = match option_values::position("FEN", Some(fen), rules, console.stderr_paint()) {
            Ok(position) => Ok(History::from(position)),
            Err(_) => {
                let fen = option_values::fen("FEN", fen, rules, console.stderr_paint())?;
                fen.position()
                    .err()
                    .inspect(|fault| console.warning(&format!("this position is impossible: {}", fault.message)));
                Err(fen.setup)
            }
        };
        let line = PositionLine::read(fen.as_bytes(), Span::new(0, fen.len()), rules);
        let game = game_of_position(&line, fen.as_bytes(), &Language::ENGLISH);
        let origin = game.map(|game| Box::new(Origin { game, has_equal_lines: true, last_ply: None, obstacle: None }));
        Ok(Self { history, markings: Vec::new(), origin })
    }
}

/// The job that picks one position from each game.
pub(super) struct PickScenes {
    pub ply: Option<PlyChoice>,
    pub purpose: SceneUse,
}

pub(super) enum SceneUse {
    Position,
    /// A position to rule on by FIDE's laws, which know no variants.
    Ruling,
    /// An exercise on a worksheet, which needs its game too.
    Exercise {
        /// The language of the moves in EPD operations.
        language: &'static Language,
        /// The theme that is posed, and the search that finds it.
        theme: Option<(Theme, Box<Search>)>,
    },
}

impl SceneUse {
    pub fn exercise(language: &'static Language, theme: Option<Theme>) -> Self {
        let search = |theme: Theme| Box::new(Search::new(theme.condition(), Effect::SelectsGames, Lines::Main));
        Self::Exercise { language, theme: theme.map(|theme| (theme, search(theme))) }
    }
}

/// Lichess's puzzles start with the opponent's move, and are posed after it.
fn puzzle_ply(game: &GameView<'_>) -> usize {
    let is_from_lichess = game.header.find(game.text, b"PuzzleId").is_some();
    // The solver has the last move, so a line of odd length has no move of the opponent before the solver's first.
    let starts_with_opponent = game.history.len() > 0 && (game.history.len().is_multiple_of(2) || !game.is_legal());
    if is_from_lichess && starts_with_opponent && game.custom_start().is_some() { 1 } else { game.own_ply() }
}

/// The position that was picked from one game, if any, and what is needed to name that game in a title or a warning.
pub(super) struct PickedScene {
    pub number: u64,
    pub location: Location,
    pub scene: Option<Scene>,
    /// Whether the record is a line of a file, and so has no title.
    pub is_line: bool,
    /// The faults of a line of FEN or EPD.
    findings: Vec<Diagnostic>,
    players: Option<String>,
    trouble: Option<Trouble>,
}

/// What is wrong with a game from which a position was to be picked.
struct Trouble {
    /// Why the game is not legal, or `None` if it only lacks what was asked for.
    reason: Option<SkipReason>,
    message: String,
}

impl PickedScene {
    /// Prints a warning if the game had a problem, and returns the matching exit status.
    pub fn warn<B>(&self, delivery: &Delivery<'_, B>, console: &Console) -> Exit {
        let line = delivery.origin.plus(self.location).line;
        let number = delivery.number_base + self.number;
        if let Some(Trouble { reason, message }) = &self.trouble {
            let problem = reason.map(GameTrouble::Skipped).map(common_problem);
            if console.should_name_game(problem.as_deref().unwrap_or("without that position or move")) {
                console.warning(&format!("{}:{line}: game {number}: {message}", delivery.file));
            }
        }
        Exit::errors_if(self.trouble.is_some())
    }

    /// Like [`Self::warn`], but shows the faults of a line of FEN or EPD in full.
    pub fn explain<B>(&mut self, delivery: &Delivery<'_, B>, console: &Console) -> Exit {
        if self.findings.is_empty() {
            return self.warn(delivery, console);
        }
        for found in &mut self.findings {
            found.finding.location = delivery.origin.plus(found.finding.location);
            console.print_to_stderr(&found.render(delivery.file, console.stderr_paint()));
        }
        Exit::InputHasErrors
    }

    pub fn title<B>(&self, delivery: &Delivery<'_, B>) -> String {
        let players = self.players.as_ref().map_or(String::new(), |players| format!(": {players}"));
        format!("Game {}{players}", delivery.number_base + self.number)
    }
}

/// Extends `history` with the moves of `--moves`.
pub(super) fn with_moves(
    history: History,
    moves: Option<&str>,
    language: &'static Language,
    console: &Console,
) -> Result<History, Failure> {
    let Some(moves) = moves else { return Ok(history) };
    let more = option_values::moves("--moves", moves, history.last_position(), language, console.stderr_paint())?;
    Ok(History::of(*history.start(), history.moves().chain(more.moves())).0)
}

impl PickScenes {
    fn scene(&self, facts: &GameFacts<'_>) -> Option<Scene> {
        let game = &facts.game;
        if game.last().is_none() {
            let fen = match game.position_line {
                Some(line) => line.span,
                None => game.header.get(KnownTag::Fen).filter(|_| !game.faults.is_empty())?.value,
            };
            let history = Err(read_epd(fen.of(game.text), game.rules()?).ok()?.fen.setup);
            return Some(Scene { history, markings: Vec::new(), origin: None });
        }
        let (origin, usual_ply) = match &self.purpose {
            SceneUse::Position | SceneUse::Ruling => (None, game.history.len()),
            SceneUse::Exercise { language, theme } => {
                let of_line = game.position_line.and_then(|line| game_of_position(line, game.text, language));
                facts.to_be_shown(game.span.of(game.text));
                let mate = game.last().filter(|last| last.is_checkmate()).map(|_| game.history.len());
                // A game that is set up is a puzzle already, of which the theme may be only the end.
                let theme = theme.as_ref().filter(|_| game.custom_start().is_none());
                let plies = theme.and_then(|(theme, search)| Some(theme.plies(search.first_match(facts)?.ply, mate)));
                let error = game.faults.iter().find(|fault| fault.is_error()).filter(|_| !game.is_legal());
                let origin = Origin {
                    has_equal_lines: of_line.is_some(),
                    game: of_line.unwrap_or_else(|| Game::of(game)),
                    last_ply: plies.as_ref().map(|plies| plies.end),
                    obstacle: error.map(|error| printable(&error.message)),
                };
                (Some(Box::new(origin)), plies.map_or_else(|| puzzle_ply(game), |plies| plies.start))
            }
        };
        let place = self.ply.unwrap_or(PlyChoice::Ply(usual_ply)).in_game(facts)?;
        let comments = game.movetext.main_comments().filter(|&(ply, _)| place == PlaceInGame { ply, line: 0 });
        let markings = comments.flat_map(|(_, span)| markings(span.of(game.text))).collect();
        Some(Scene { history: Ok(History::of(*game.history.start(), facts.moves_to(place)).0), markings, origin })
    }
}

impl Job for PickScenes {
    type Batch = Vec<PickedScene>;

    fn needs(&self) -> Needs {
        let is_ruling = matches!(self.purpose, SceneUse::Ruling);
        let variant_use = if is_ruling { VariantUse::None } else { VariantUse::All };
        // A ruling counts moves and repetitions, so it must not hide that a move may be missing.
        Needs { advice: ADVICE, variant_use, rewrites_moves: is_ruling, ..Needs::new(Depth::Annotations) }
    }

    fn game(&self, batch: &mut Vec<PickedScene>, input: &InputGame<'_>) {
        let game = &input.facts.game;
        if input.bytes().trim_ascii().is_empty() {
            return;
        }
        let scene = self.scene(&input.facts);
        let (at, trouble) = match game.obstacle() {
            Some((at, obstacle)) => (at, Some(obstacle)),
            None => (
                game.start(),
                scene.is_none().then(|| format!("it has {} plies, and does not reach that --ply", game.history.len())),
            ),
        };
        let diagnostic = |fault: &Fault| Diagnostic::new(fault, game.text, game.span, input.locate(fault.span.start));
        let faults = game.faults.iter().filter(|_| game.position_line.is_some() && !game.is_legal());
        batch.push(PickedScene {
            is_line: matches!(input.framing(), Framing::Lines | Framing::Positions),
            findings: faults.map(diagnostic).collect(),
            number: input.number(),
            location: input.locate(at),
            scene,
            players: input.facts.pairing(),
            trouble: trouble
                .map(|message| Trouble { reason: (!game.is_legal()).then(|| SkipReason::of(game)), message }),
        });
    }
}
